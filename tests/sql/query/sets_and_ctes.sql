create table l (x int);
create table r (x bigint);
insert into l values (1), (1), (1), (2), (null), (null), (3);
insert into r values (1), (1), (null), (4);

select x from l union select x from r order by 1;
select x from l union all select x from r order by 1;
select x from l intersect select x from r order by 1;
select x from l intersect all select x from r order by 1;
select x from l except select x from r order by 1;
select x from l except all select x from r order by 1;
select 1 union select 2.5 union all select 1 intersect select 1 order by 1;
(select x from l order by x desc nulls last limit 1) union all (select x from r order by x limit 1) order by 1;
select * from (select x, 'l' as side from l union all select x, 'r' from r) s where x > 2 order by 1;
select from l union select from r;
select 1 union select 'a'::text;
select 1 union select 1, 2;
values (2, 'b'), (1, null) order by 1;

with s as (select x, count(*) as n from l group by x) select * from s where n = (select max(n) from s);
with s (y) as materialized (select distinct x from l), t as (select y + 1 as z from s) select y, z from s join t on y = z order by 1;
with l as (select x + 10 as x from l) select max(x), (with l as (select 0 as x) select x from l) from l;
-- It runs once, however often it is read.
create sequence counter;
with s as (select nextval('counter') as n) select * from s, s t, s u;
with unused as (select 1 / 0) select 1;

with recursive n (i) as (select 1 union all select i + 1 from n where i < 5) select * from n;
-- Only as many rounds run as are read.
with recursive n (i) as (select 1 union all select i + 1 from n) select * from n limit 3;
create table edge (a int, b int);
insert into edge values (1, 2), (2, 3), (3, 1), (3, 4), (5, 6);
with recursive reach (node) as (select 1 union select b from edge join reach on a = node) select * from reach order by 1;
with recursive walk (node, path) as (
  select 1, array[1] union all select b, path || b from walk join edge on a = node where b <> all (path))
select * from walk order by path;
select x, (with recursive n (i) as (select x union all select i + 1 from n where i < 3) select sum(i) from n) from r order by 1;
with recursive o (i) as (select 1 union all
  select (with recursive n (j) as (select i union all select j + 1 from n where j < i + 2) select max(j) from n) from o where i < 6)
select * from o;
with recursive n (i) as (select 1 union all select i + 1.5 from n) select * from n;
with recursive n (i) as (select i from n union all select 1) select * from n;
with recursive n (i) as (select 1 union all select count(*)::int from n) select * from n;

-- Functions that return sets.
select generate_series(1, 3), generate_series(1, 2), 'x';
select generate_series(1, generate_series(1, 3)) * 10;
select x, unnest(array[x, x * 2]) from r where x > 1;
select count(*), generate_series(1, 2) from l;
select generate_series(3, 1, -1) as n order by n limit 2;
select x, generate_series(1, 0) from l;
select * from unnest(array['a', 'b'], array[1, 2, 3]) with ordinality as u (letter, number, place);
select * from rows from (generate_series(1, 2), json_each('{"k": 1}'), upper('x'));
select json_each('{"k": 1}'), (json_each('{"j": 2}')).key;
select * from generate_series(1, null::int);
select 1 where generate_series(1, 2) > 0;

-- An anonymous record is read only as what it is.
select * from unnest(array[row(1, 'a'::text)]) as x (a int, b text);
select * from unnest(array[row(1, 'a'::text)]) as x (a text, b numeric);
select * from unnest(array[row(1, 'a'::text)]) as x (a int);
select (x).f2 from (select row(1, 2.5) as x union all select row(2, 'z'::text)) s;
