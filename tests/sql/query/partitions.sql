-- A partitioned table answers as a plain one with the same rows does.
create table flat (a int, b text, d date, n numeric);
insert into flat
select nullif(i % 45 - 5, 33), nullif(chr(97 + i % 7), 'g'), date '2024-01-01' + i % 100, i / 4.0
from generate_series(1, 900) i;
create table by_range (like flat) partition by range (a);
create table range1 partition of by_range for values from (minvalue) to (0);
create table range2 (n numeric, gone int, d date, b text, a int);
alter table range2 drop gone;
alter table by_range attach partition range2 for values from (0) to (10);
create table range3 partition of by_range for values from (10) to (20) partition by list (b);
create table range3a partition of range3 for values in ('a', 'c');
create table range3b partition of range3 for values in ('b', null);
create table range3d partition of range3 default;
create table range4 partition of by_range for values from (25) to (30);
create table range_rest partition of by_range default;
create table by_list (like flat) partition by list (b);
create table list1 partition of by_list for values in ('a', 'f');
create table list2 partition of by_list for values in ('b', 'c', 'd') partition by range (d);
create table list2a partition of list2 for values from ('2024-01-01') to ('2024-02-01');
create table list2b partition of list2 for values from ('2024-02-01') to (maxvalue);
create table list_rest partition of by_list default;
create table by_hash (like flat) partition by hash (a, b);
create table hash0 partition of by_hash for values with (modulus 2, remainder 0);
create table hash1 partition of by_hash for values with (modulus 4, remainder 1);
create table hash3 partition of by_hash for values with (modulus 4, remainder 3);
create table by_pair (like flat) partition by range (a, d);
create table pair1 partition of by_pair for values from (minvalue, minvalue) to (5, '2024-02-01');
create table pair2 partition of by_pair for values from (5, '2024-02-01') to (5, '2024-03-01');
create table pair3 partition of by_pair for values from (5, '2024-03-01') to (20, maxvalue);
create table pair4 partition of by_pair for values from (22, minvalue) to (maxvalue, maxvalue);
create table pair_rest partition of by_pair default;
create table by_expr (like flat) partition by range (abs(a), upper(b));
create table expr1 partition of by_expr for values from (0, 'A') to (3, 'C');
create table expr2 partition of by_expr for values from (3, 'C') to (30, 'A');
create table expr_rest partition of by_expr default;
create table by_number (like flat) partition by range (n);
create table number1 partition of by_number for values from (0) to (10.5);
create table number2 partition of by_number for values from (10.5) to (1000);
insert into by_range select * from flat;
insert into by_list select * from flat;
insert into by_hash select * from flat;
insert into by_pair select * from flat;
insert into by_expr select * from flat;
insert into by_number select * from flat;
select tableoid::regclass::text, count(*), sum(n)
from (select tableoid, n from by_range union all select tableoid, n from by_list
      union all select tableoid, n from by_hash union all select tableoid, n from by_pair
      union all select tableoid, n from by_expr union all select tableoid, n from by_number) s
group by 1 order by 1;

create table conditions (c text);
insert into conditions values ('true'), ('a = 5'), ('a = 22'), ('a = 9::bigint'), ('a = 10::smallint'),
  ('a = 5.0'), ('a < 9.5'), ('a > 9000000000'), ('a < 9000000000'), ('a is null'), ('a is not null'), ('a = null'),
  ('a < 0'), ('a <= 0'), ('a > 9'), ('a >= 10'), ('a > 29'), ('20 > a'), ('a between 9 and 25'), ('a between 20 and 24'),
  ('a > 5 and a < 5'), ('a >= 10 and a <= 10'), ('a <> 5'), ('not a < 10'), ('a in (1, 11, 21, null)'),
  ('a not in (1, 2)'), ('a = any (''{}'')'), ('a < any (''{1,12}'')'), ('a = 1 or a = 26'), ('a < 0 or a is null'),
  ('a = 1 or b = ''a'''), ('b = ''a'''), ('b = ''e'''), ('b is null'), ('b > ''b'''), ('b <= ''a'''), ('b like ''c%'''),
  ('b in (''a'', ''d'')'), ('b = ''b''::varchar'), ('b = ''b ''::char(2)'), ('a = 12 and b is null'), ('a is null and b is null'),
  ('a = 12 and b = ''c'''), ('a in (3, 12) and b in (''c'', ''d'')'), ('(a, b) = (12, ''c'')'), ('(a, d) > (5, ''2024-02-10'')'),
  ('(a, d) < (5, ''2024-02-10'')'), ('a = 5 and d < ''2024-02-01'''), ('a = 5 and d >= ''2024-02-01'''), ('a = 20'), ('a >= 5'), ('a <= 5'), ('a > 20'),
  ('d = ''2024-02-01'''), ('d < timestamp ''2024-02-01 00:00:01'''), ('d >= timestamptz ''2024-01-31 12:00+00'''), ('d < current_date'),
  ('abs(a) = 3'), ('abs(a) = 3 and upper(b) < ''C'''), ('abs(a) < 3'), ('abs(a) >= 30'), ('n = 10.50'), ('n < 11'), ('n <= 10.5::float8'),
  ('a = (select 7)'), ('a in (select 7 union select 27)'), ('a = n'), ('a is not distinct from null');
create table answers (c text, t text, rows bigint, total numeric);
create view questions as
select format('insert into answers select %L, %L, count(*), sum(n) from %s where %s', c, t, t, c)
from conditions, unnest('{flat,by_range,by_list,by_hash,by_pair,by_expr,by_number}'::text[]) t;
\set ECHO none
\set QUIET on
table questions \gexec
create index on by_range (a);
create index on range3a (b, a);
create index on by_list (d desc);
create index on hash1 (a) where b = 'c';
create index on by_pair (a, d);
create index on by_expr (abs(a));
table questions \gexec
\set QUIET off
\set ECHO all
select c, rows, total, count(*) from answers group by 1, 2, 3 order by c collate "C", 2;

select * from only by_range;
select count(*) from only range2;
select * from by_range where a = 3 order by n limit 3;
select r from by_range r where a = 3 order by n desc limit 2;
select to_jsonb(r) from by_range r where a = 3 order by n limit 1;
select min(a), max(a), count(distinct b) from by_range;
select a from by_range order by a desc nulls last limit 2;
select tableoid::regclass, count(*) from by_range where tableoid = 'range2'::regclass group by 1;
select count(distinct (tableoid, ctid)) from by_range;
select count(*) > 0 from by_range where ctid = '(0,1)' or ctid = (select min(ctid) from range2);
select x, (select count(*) from by_range where a = x) from unnest(array[-1, 5, null, 15, 22, 5, 99]) x;
select x, s.* from generate_series(8, 11) x, lateral (select n from by_range where a >= x order by a, n limit 1) s;
select count(*), count(l.n) from by_range r left join by_list l on l.b = r.b and l.n = r.n + 7 where r.a = 12;
select count(*) from by_hash h join by_pair p using (a, d) where h.b = 'a';
select count(*) from by_range r full join by_hash h on h.n = r.n and h.a < 3;
select r.tableoid::regclass, count(*) from (values (3), (999)) v (x) left join by_range r on a = x group by 1 order by 1;
select count(*) from by_range r where not exists (select from by_expr e where abs(e.a) = r.a);
with recursive walk (x) as (select 0 union select a + 7 from by_range, walk where a = x) select * from walk;
select a, n from by_range where a in (3, 13) and n < 15 order by n for update;

prepare one (int) as select count(*), min(tableoid::regclass::text) from by_range where a = $1;
prepare span (int, int) as select count(*) from by_range where a >= $1 and a < $2;
prepare many (text[]) as select count(*) from by_list where b = any ($1);
execute one (1);
execute one (-1);
execute one (12);
execute one (22);
execute one (null);
execute one (26);
execute span (5, 27);
execute span (20, 25);
execute span (null, 25);
execute many ('{a,e}');
execute many (null);
alter table by_range detach partition range4;
execute one (26);
delete from by_range where a between 20 and 24;
alter table by_range attach partition range4 for values from (20) to (30);
execute one (26);
drop table range2;
execute one (1);

begin;
declare walker scroll cursor for select a from by_range where b = 'a' and n < 20 order by n;
fetch 3 from walker;
fetch backward 1 from walker;
declare lazy cursor for select 1 from by_list;
fetch 1 from lazy;
drop table list1;
rollback;
begin;
declare lazy cursor for select 1 from by_list;
fetch 1 from lazy;
truncate list_rest;
rollback;

-- Dumps name the partition of each row, so the hashes must be PostgreSQL's.
create table samples (type text, value text);
insert into samples values ('int2', 'i'), ('int4', '-i'), ('int8', 'i * -5000000001'), ('oid', 'i'), ('text', 'repeat(''x'', i)'),
  ('varchar', 'i'), ('char(5)', 'i'), ('name', 'i'), ('bytea', 'decode(md5(i::text), ''hex'')'), ('uuid', 'md5(i::text)'), ('bool', 'i % 2'),
  ('date', 'date ''2000-01-20'' - i'), ('time', 'i * interval ''1 min'''), ('timestamp', 'date ''2000-01-20'' - i'),
  ('timestamptz', 'to_timestamp(i * 1e8)'), ('interval', 'i * interval ''1 mon -3 days 1 hour'''), ('numeric', '(i - 20) * 250.125'),
  ('numeric(30, 9)', '10.0 ^ (i / 2 - 9)'), ('float4', '(i - 20) / 3.0'), ('float8', '(i - 20) / 3.0'), ('"char"', 'chr(i + 40)'), ('int[]', 'array[i, null, 2]'),
  ('text[]', 'array[i::text]');
create table placed (type text, places text);
\set ECHO none
\set QUIET on
select format('create table h (i int, k %s) partition by hash (k)', type),
  'create table h0 partition of h for values with (modulus 3, remainder 0)',
  'create table h1 partition of h for values with (modulus 3, remainder 1)',
  'create table h2 partition of h for values with (modulus 3, remainder 2)',
  format('insert into h select i, (%s)::%s from generate_series(1, 40) i union all select 0, null', value, type),
  format('insert into placed select %L, string_agg(right(tableoid::regclass::text, 1), '''' order by i) from h', type),
  'drop table h'
from samples \gexec
\set QUIET off
\set ECHO all
select * from placed order by type collate "C";
