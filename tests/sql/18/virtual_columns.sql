create table g (a int primary key, b int generated always as (a * 2) virtual, c text generated always as (coalesce(t, 'none')), t text, s int generated always as (a + 1) stored);
select attname, attgenerated, pg_get_expr(adbin, adrelid) from pg_attribute join pg_attrdef on (adrelid, adnum) = (attrelid, attnum) where attrelid = 'g'::regclass order by attnum;
select column_name, is_generated, generation_expression, column_default from information_schema.columns where table_name = 'g' order by ordinal_position;

-- Reading and writing.
insert into g (a) values (1), (2) returning *;
insert into g values (3, default, default, 'x') returning g;
insert into g values (4, 8);
update g set b = 1;
update g set b = default, a = a + 10 where b = 6 returning b, c;
select g, to_json(g), b + 1 from g where b > 2 order by b desc;
select b, count(*), (select b + 1) from g group by b having b > 2 order by 1;
select a, b, sum(b) over (order by b) from g group by a order by a;
select n, g.b, g.c, g from generate_series(0, 1) n left join g on b = n * 2 order by n;
select * from (select c from g where a = 13) x full join (select a, c from g where a = 1) y using (c) order by c;
select x.c, y.c from g x full join g y on x.b = y.a order by x.a, y.a;
select * from g x join g y using (b) where x.a = 1;
select n, (select c from g where b = n) from generate_series(1, 2) n;
select b from g where b = 2 for update;
with changed as (update g set t = c || '!' where a = 1 returning c) select * from changed;
insert into g (a, t) values (1, 'new') on conflict (a) do update set t = excluded.c || g.c || excluded.b where g.b = 2 returning c;
merge into g using (values (2), (50)) v (n) on b = n when matched and c <> '' then update set t = b when not matched then insert (a) values (n);
delete from g where b = 100 returning *;
insert into g (a) values (2000000000);
select b from g where a = 2000000000;
delete from g where a = 2000000000;
create table single (a int, b int generated always as (a * 2), c int);
insert into single (a, c) values (1, 3);
copy single to stdout;
copy g (a, b) to stdout;
copy (select * from g order by a) to stdout;
copy g from stdin;
7	seven
\.
create view gv as select a, b, c from g where b < 20 with check option;
select pg_get_viewdef('gv') ~ '\mb < 20';
insert into gv (a) values (8) returning *;
insert into gv (a) values (10);
insert into gv values (9, 1);
update gv set a = 9 where b = 16 returning b;
create function doubled(n int) returns int begin atomic select b from g where a = n; end;
create materialized view gm as select b from g;
select doubled(9), (select sum(b) from gm);
create table typed (v varchar(3) generated always as (n::text) virtual, n numeric(4, 1), k text collate "und-x-icu" generated always as (w) virtual, w text collate "C", own bool generated always as (tableoid::int8 > 0));
insert into typed (n, w) values (1, 'B'), (2, 'a');
select v, k, own, pg_collation_for(k) from typed order by k;
create table fixed (a int, b int generated always as (5));
insert into fixed values (1);
select * from generate_series(1, 2) n left join fixed on a = n order by n;

-- Constraints.
create table checked (a int, b int generated always as (nullif(a, 0)) not null check (b < 10));
insert into checked values (1);
\set VERBOSITY default
insert into checked values (0);
update checked set a = 10;
alter table checked add check (b > 1);
alter table checked add c int generated always as (nullif(a, 1)) not null;
alter table checked add c int generated always as (a) check (c > 1);
alter table checked add c int generated always as (nullif(a, 1));
alter table checked alter c set not null;
alter table fixed alter b set not null, alter b set expression as (a + 1);
alter table fixed alter b set expression as (null);
select * from checked;

-- What they cannot do.
\set VERBOSITY default
create function plain(int) returns int immutable return $1;
create domain positive as int check (value > 0);
create type mood as enum ('sad');
create function attempt(command text) returns text language plpgsql as $$
begin
  execute command;
  return 'done';
exception when others then return sqlstate || ' ' || sqlerrm;
end $$;
select attempt(command) from unnest(array[
  'create table bad (a int, b int generated always as (plain(a)))',
  'create table bad (a int, b positive generated always as (a))',
  'create table bad (a int, b mood generated always as (null))',
  'create table bad (a positive, b int generated always as (a))',
  'create table bad (a mood, b bool generated always as (a = ''sad''))',
  'create table bad (a int, b int generated always as (a::positive))',
  'create table bad (a int, b int generated always as (a), c int generated always as (b) stored)',
  'create table bad (a int, b float8 generated always as (random()))',
  'create table bad (a int, b int generated always as (a) primary key)',
  'create table bad (a int, b int generated always as (a) unique)',
  'create table bad (a int, b int generated always as (a) references g)',
  'create table bad (a int, b int generated always as (a)) partition by list (b)',
  'create table bad (a int, b int generated always as (a)) partition by list ((b + 1))',
  'create index on g (b)', 'create index on g ((b + 1))', 'create index on g (a) where b > 0', 'create index on g (a) include (b)',
  'alter table g alter b drop expression', 'alter table g alter b set default 1', 'alter table g alter a type int8',
  'alter table g alter a set expression as (1)', 'alter table g alter b set expression as (s)', 'alter table g alter b set expression as (plain(a))',
  'alter table checked alter c type positive', 'alter table checked alter c type text using ''x''', 'alter table fixed add c positive generated always as (a)',
  'alter table checked drop a']) command;

-- Later changes.
alter table g alter b set expression as (a * 3), alter s set expression as (a * 100);
select a, b, s, doubled(a) from g order by a;
select * from gv order by a;
alter table checked alter c type numeric(4, 2);
alter table checked add d int;
alter table checked alter d type int8 using b + 1;
select * from checked;
create table stored (a int, b int generated always as (a) stored not null unique check (b < 10) references g);
insert into stored values (1), (2);
select attempt(format('alter table stored alter b set expression as (%s)', e)) from unnest('{"null",1,a + 10,a + 3,3 - a}'::text[]) e;
select * from stored where b = 1;
create table like_all (like g including all);
create table like_none (like g);
insert into like_all (a) values (1) returning *;
insert into like_none (a) values (1) returning *;

-- Triggers see a null, and cannot store anything there.
create function show() returns trigger language plpgsql as $$
begin
  raise notice '% %: % to %', tg_when, tg_op, old, new;
  new.b = 99;
  return new;
end $$;
create table fired (a int, b int generated always as (a * 2));
create trigger early before insert or update on fired for each row execute function show();
create trigger late after insert or update of b on fired for each row execute function show();
create trigger sometimes after update on fired for each row when (old.b = 2 and new.b = 4) execute function show();
insert into fired values (1) returning *;
update fired set a = 2 returning *;
update fired set a = 3;
select attempt('create trigger wrong before update on fired for each row when (new.b > 0) execute function show()');

-- Partitions.
create table parent (k int, a int, b int generated always as (a * 2) not null, s int generated always as (a) stored) partition by list (k);
create table first partition of parent for values in (1);
create table second (s int generated always as (a + 1) stored, b int generated always as (a * 2) not null, a int, k int);
alter table parent attach partition second for values in (2);
create table third partition of parent (s generated always as (a + 2) stored) for values in (3);
insert into parent values (1, 1), (2, 2), (3, 3) returning *;
insert into parent values (2, null);
update parent set k = 2 where b = 2 returning *;
alter table parent alter b set expression as (a * 5), add c int generated always as (k);
alter table only parent alter s set expression as (0);
alter table third alter s set expression as (-1);
select *, (select b from second where second.a = parent.a) from parent order by a;
create table unlike (k int, a int, b int generated always as (a * 2) stored not null, s int generated always as (a) stored, c int generated always as (k));
select left(attempt(command), 5) from unnest(array['alter table parent attach partition unlike for values in (4)',
  'create table bad partition of parent (b generated always as (a) stored) for values in (4)',
  'create table bad partition of parent (a generated always as (k)) for values in (4)']) command;

-- Through the planner's rewrites.
with each as not materialized (select a, c from g) select x.c, y.c from each x left join each y on y.a = x.a + 1 order by x.a;
select n, s.c from generate_series(1, 3) n left join (select a, c from g) s on s.a = n order by n;
select n from generate_series(1, 6) n where exists (select from g where b = n) and n not in (select b + 3 from g) order by n;
select min(b), max(b), count(distinct c) from g;
select b from g union select b from single order by 1 limit 3;
update g set t = o.c from g o where o.b = g.b + 3 returning g.c, o.b;
insert into g (a) values (20) returning old.b, old.c, new.b, new.c, old;
update g set a = 21 where a = 20 returning old.b, new.b;
delete from g where a = 21 returning old.c, new.c;
with merged as (merge into g using (values (1), (30)) v (n) on a = n when matched then update set t = null when not matched then insert (a) values (n)
  when not matched by source and b = 39 then delete returning merge_action(), old.c, new.c, g.b) select * from merged order by b;
