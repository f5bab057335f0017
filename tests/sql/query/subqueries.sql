create table a (id int primary key, x int, y text);
create table b (x int, y text);
insert into a values (1, 1, 'p'), (2, 2, 'q'), (3, null, 'r'), (4, 4, null);
insert into b values (1, 'p'), (1, 'z'), (null, 'r'), (5, null);

select id, (select max(y) from b where b.x = a.x), exists (select from b where b.x = a.x) from a order by id;
select (select x from b);
select (select x from b where false), array(select x from b order by x), array(select x from b where false);
select array(select array[x, 1] from b where x = 1);

-- IN and its kin have three values.
select id, x in (select x from b), x not in (select x from b), x in (select x from b where x is not null),
  x in (select x from b where false), x not in (select x from b where false) from a order by id;
select id from a where x not in (select x from b) order by id;
select id from a where x not in (select x from b where x is not null) order by id;
select id, (x, y) in (select x, y from b), (x, y) not in (select x, y from b where x = 1) from a order by id;
select id, x > any (select x from b), x < all (select x from b), x <= all (select x from b where b.y = a.y) from a order by id;
select id from a where exists (select from b where b.x = a.x) or id = 4 order by id;
select id from a where not exists (select from b where b.x = a.x) order by id;
select id from a where x in (select x from b) order by id;
select id from a where exists (select count(*) from b where false) order by id;
select id from a where exists (select from b where b.x = a.x limit 0) order by id;
select id from a where exists (select from b where b.x = a.x offset 1) order by id;

-- Lists, short and long.
select 1 in (1, null), 2 in (1, null), 2 not in (1, null), null::int = any ('{}'), null::int = all ('{}');
select count(*) filter (where n = any (list)), count(*) filter (where n <> all (list || null::int))
  from generate_series(1, 100) n, (select array(select generate_series(1, 60, 3)) as list) l;
select count(*) from generate_series(1, 100) n where n not in (1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18);

-- Rows.
select (1, 2) < (1, 3), (1, null) < (2, 0), (1, null) < (1, 0), (1, null) = (2, null), (1, null) is distinct from (1, null);
select id from a where (x, y) = (select x, y from b where y = 'p');
select id from a where (x, id) > (1, 1) order by id;
select row(null, null) is null, row(1, null) is null, row(1, null) is not null;

-- Correlation across levels, and in every clause.
select id, (select (select a.id + b.x) from b where b.y = 'z') from a order by id;
select id, (select count(*) from (select distinct x from b where x >= a.id) s) from a order by id;
select id, (select string_agg(y, '') from (select y from b order by y limit a.id) s) from a order by id;
select id, (select count(*) from b b1 join b b2 on b1.x + a.id = b2.x) from a order by id;
select id, (select count(*) from (select a.x union select x from b) s) from a order by id;
select id, (with w as materialized (select a.id * 2 as d) select sum(w.d + v.d) from w, w v) from a order by id;
select id, (select sum(r) from (select rank() over (order by x = a.id) r from b) s) from a order by id;
select x, (select count(*) from a where a.x = b.x) from b group by x having count(*) >= (select 1) order by x;
select (select max(a.id) from b limit 1) from a;
select id from a order by (select count(*) from b where b.x = a.x) desc, id limit (select 2);

-- What is not needed is not run.
select case when false then (select x from b) end, coalesce(1, (select x from b));
select (select x from b) from a where false;

select 1 in (select x, y from b);
select (select x, y from b);
