-- Queries that look harmless, but have no meaning.
create table t (a int, v varchar(4));
insert into t values (1, 'x');
select generate_series(1, 3) in (select 1);
select (generate_series(1, 2), 1) < (2, 2);
select (select t.a + 1) from t group by a + 1;
select (select t.a + 1) from t group by a;
select (select t) from t group by t;
select string_agg(distinct v::text, ',' order by v) from t;
select string_agg(distinct v, ',' order by v::text) from t;
select string_agg(distinct v, ',' order by v), string_agg(distinct v::text, ',' order by v::text) from t;
select array(select percentile_disc(p) within group (order by a) from (values (0.3)) f (p) group by p)
from t;
select a from t order by a fetch first null row with ties;
select array(select null::int[]);
select array(select '{}'::int[]);
select * from unnest(array[1], array['a']) u (a int, b text);
select * from json_to_record('{}') r (a int, a int);

-- Only a cycle is mutual recursion.
with recursive a as (table b), b as (table a) table a;
with recursive z as (table b), a (n) as (select 1 union all select n + 1 from a where n < 3),
  b as (table a)
table z;
