-- Definitions come back in PostgreSQL's exact words, and still mean the same.
\pset format unaligned
\pset tuples_only on
create schema other;
create type other.mood as enum ('sad', 'ok');
create type pair as (l int, r text);
create domain positive as int check (value > 0 and value is distinct from 13);
create table t (
  id serial primary key, a int default -1, b bigint default 5, n numeric(6,2) default 1.5,
  v varchar(10) default 'it''s', c char(3) default 'x'::char(2), d date default current_date,
  ts timestamptz default now() + '1 day', m other.mood default 'ok', p pair, tags text[] default '{}',
  j jsonb default '{"a": 1}', "Odd name" bool default (not true), g int generated always as (a * 2 + 1) stored,
  check (a between 1 and 10 and b <> 0),
  check (v in ('x', 'y') or v like 'a%' or not (a + 1) * 2 > b - (a - 1)),
  check (case a when 1 then n > 0 else (p).l is null end),
  check (tags[1] = any (tags[2:]) and (a > 0) is not true and j['k'] is not null),
  check (coalesce(nullif(a, 0), greatest(b, 1))::text <> v collate "C"),
  check ((a, b) < (1, 2) and extract(year from d) > 2000 and trim(both 'x' from v) <> substring(v from 1 for 2)));
create table u (id int, a int, note text);
create index on t (lower(v), (a + 1) desc, (j ->> 'k'), (b::text)) where m = 'ok' and a is not null;
select pg_get_expr(adbin, adrelid), pg_get_expr(adbin, adrelid, true) from pg_attrdef order by adnum;
select pg_get_constraintdef(oid), pg_get_constraintdef(oid, true) from pg_constraint
  where connamespace = 'public'::regnamespace order by conname;
select pg_get_indexdef(indexrelid), pg_get_indexdef(indexrelid, 0, true) from pg_index where indrelid = 't'::regclass order by 1;

create view v1 as select distinct on (a) a, b + 1 as next, 'x' as letter, case when a > 0 then 1 end, t as whole
  from t where a in (select a from u) and exists (select 1 from t where b > all (select id from u))
  order by a desc, lower(v) nulls first limit 5 offset 1;
create view v2 (x, y) as select t.id, count(distinct u.note) filter (where u.a > 0)
  from t left join u on u.id = t.id and u.a > 1 cross join u w, generate_series(1, 3) k
  group by t.id, k + 1 having sum(t.a) > 1;
create view v3 as select id, a, note from t full join u using (id, a);
create view v4 as select 1 as n union all select a from u union (select a from t except select 2) order by 1;
create view v5 as with recursive r (n) as (select 1 union all select n + 1 from r where n < 3), s as materialized (select * from u)
  select r.n, (select max(a) from s) as most, array(select id from s) as ids from r;
create view v6 as select rank() over w, sum(a) over (partition by id order by a rows between 1 preceding and current row),
  string_agg(note, ',') over (w range between current row and unbounded following exclude ties) from u window w as (order by a);
create view v7 as select * from (values (1, 'a'), (2, 'b')) x (k, l), lateral (select k + 1 as m) y,
  unnest(array[1], array['z']) with ordinality z (p, q, r);
create view v8 as select j.k, j.other_id from (u join (select id as other_id from t) s on s.other_id = u.id) j (k);
create view v9 as select percentile_cont(0.5) within group (order by a), array_agg(a order by id desc), count(*),
  make_interval(days => 2), max(row(a, note)::pair::text), now() at time zone 'UTC' as utc from u;
select pg_get_viewdef(oid) || E'\n' || pg_get_viewdef(oid, true) from pg_class
  where relnamespace = 'public'::regnamespace and relkind = 'v' order by relname;

-- They follow renames and the search path.
insert into u values (1, 2, 'one');
alter table u rename to renamed;
alter table renamed rename column a to z;
alter type other.mood rename value 'ok' to 'fine';
alter sequence t_id_seq rename to ids;
select * from v3;
select * from v5;
set search_path = other;
select pg_get_viewdef('public.v6');
select pg_get_expr(adbin, adrelid) from pg_attrdef where adnum in (1, 9) order by adnum;
