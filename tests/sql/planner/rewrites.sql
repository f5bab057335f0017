-- Each rewrite must keep the rows that the query as written gives.
create table a (id int primary key, x int, s text);
create table b (id int primary key, a_id int, y int);
create table c (id int primary key, b_id int, z numeric);
create index on b (a_id);
insert into a values (1, 10, 'p'), (2, 20, 'q'), (3, null, 'q'), (4, 20, null);
insert into b values (1, 1, 10), (2, 1, null), (3, 2, 20), (4, null, 30), (5, 9, 20);
insert into c values (1, 1, 10.0), (2, 3, 20), (3, 3, null), (4, null, 1.5);

-- Merged subqueries.
select * from (select id, x + 1 y from a where x > 10) s where y < 30 order by 1;
select a.id, s.* from a left join (select a_id, 1 one from b) s on a_id = a.id order by 1, 2;
select a.id, s.* from a left join (select a_id, y from b where y > 10) s on a_id = a.id order by 1;
select a.id, s from a left join (select a_id, y from b) s on a_id = a.id order by 1, s.y;
select a.id, b, b.tableoid::regclass from a left join b on a_id = a.id order by 1, b.id;
select a.id, l.* from a left join lateral (select a.x, y from b where a_id = a.id) l on true order by 1, 3;
select a.id, l.* from a, lateral (select a.x + 1 n) l where n > 11 order by 1;
select * from (select 1 k) s left join b on a_id = k order by id;
select count(*) from (select random() r from a) s where r <> r;

-- Outer joins: reduced, nested and reordered.
select a.id, b.id from a left join b on a_id = a.id where y > 10 order by 1, 2;
select a.id, b.id from a left join b on a_id = a.id where y is null order by 1, 2;
select a.id, b.id from a left join b on a_id = a.id where coalesce(y, 0) < 15 order by 1, 2;
select a.id, b.id from a left join b on a_id = a.id and x = 10 order by 1, 2;
select a.id, b.id from a left join b on false order by 1;
select a.id, b.id from a left join b on y = 30 order by 1;
select a.id, b.id from a right join b on a_id = a.id and y = 10 order by 2;
select a.id, b.id from a full join b on a_id = a.id order by 1, 2;
select a.id, b.id from a full join b on a_id = a.id and y > 10 where x > 0 order by 1, 2;
select a.id, b.id from a full join b on false order by 1, 2;
select id, x, y from a full join b using (id) where id > 3 order by 1;
select a.id, b.id, c.id from a left join (b join c on b_id = b.id) on a_id = a.id order by 1, 2, 3;
select a.id, b.id, c.id from a left join (b left join c on b_id = b.id) on a_id = a.id and c.id is null order by 1, 2;
select a.id, b.id, c.id from a left join b on a_id = a.id left join c on coalesce(b.id, 3) = b_id order by 1, 2, 3;
select a.id, b.id, c.id from a left join b on a_id = a.id join c on b_id = b.id order by 1, 2, 3;
select a.id, b.id, c.id from a full join b on a_id = a.id full join c on b_id = b.id order by 1, 2, 3;

-- Semi and anti joins.
select id from a where exists (select from b where a_id = a.id limit 1) order by 1;
select id from a where exists (select from b where a_id = a.id limit 0);
select id from a where exists (select count(*) from b where a_id = a.id) order by 1;
select id from a where not exists (select from b where a_id = a.id) order by 1;
select id from a where not exists (select from b where x = 20) order by 1;
select id from a where x in (select y from b) order by 1;
select id from a where id in (select a_id from b order by id limit 3) order by 1;
select id from a where x in (select z from c) order by 1;
select id from a where x not in (select z from c where z is not null) order by 1;
select id from a where x not in (select y from b);
select id from a where (id, x) in (select a_id, y from b) order by 1;
select id, (id, x) not in (select a_id, y from b) from a order by 1;
select id from a where x > any (select y from b where a_id <= a.id) order by 1;
select id from a where exists (select from b where a_id = a.id and exists (select from c where b_id = b.id and z = x)) order by 1;
select id from a where not exists (select from b left join c on b_id = b.id and z = x where a_id = a.id and c.id is null) order by 1;
select a.id, b.id from a left join b on a_id = a.id and y in (select z from c where z = x) order by 1, 2;

-- Conditions pushed into subqueries.
select * from (select x, count(*) n from a group by x) s where x = 20 and n > 1;
select * from (select distinct on (x) x, id from a order by x, id) s where id = 4;
select * from (select id from a order by id limit 2) s where id > 1;
select * from (select id, row_number() over (order by id) from a) s where id = 3;
select x::int from (select x from a union select z from c) s where x > 5 order by 1;
select * from (select x from a union all select y from b) s where x = 20;
select * from (select count(*) n from a) s where n = 0;

-- What is kept between runs of a subquery, and what is not.
select id, (select count(*) from b join c on b_id = b.id and z >= x) from a order by 1;
select id, (select count(*) from b join c on y = z + x - 10) from a order by 1;
select id, (with w as materialized (select y from b where a_id = a.id) select count(*) from w, w v) from a order by 1;
select id, (with w as materialized (select y from b where a_id = a.id) select (select max(y) from w)) from a order by 1;
select id, (select (select a.x)) from a order by 1;
select x, (select max(a.id) + count(*) from b) from a group by x order by 1;
with recursive r (n) as (select 1 union all select n + 1 from r join b on b.id = n) select count(*) from r;
select id, (with recursive r (n) as (select id union select n - 1 from r where n > 0) select sum(n) from r) from a order by 1;

-- Grouping, sets, order and limit.
select x + 1, (x + 1) * 2, count(*) from a group by x + 1 having x + 1 > 11;
select 100 / (x - 10) from a group by x having x > 10;
select id, s from a group by id order by 1;
select unnest(array[id, 1]) k, count(*) from a group by 1 order by 1;
select id, generate_series(1, id) from a order by id desc limit 5;
select generate_series(1, generate_series(1, 3)), generate_series(1, 2);
select distinct on (s) s, id from a order by s, id desc;
select x from a order by x fetch first 2 rows with ties;
select id, sum(x) over (order by id), count(*) over (partition by s) from a order by 1;
create sequence counter;
select id, nextval('counter') from a order by x, id limit 2;
select nextval('counter');
with w as (select nextval('counter') n) select * from w, w v;

-- The same text with other literals runs the same plan.
select id from a where x = 10 + 0;
select id from a where x = 10 + 10 order by 1;
select id from a where x = 10 + 9 order by 1;
select 6 / 3, 'a' || 'b', case when 1 < 2 then 'yes' else 'no' end;
select 8 / 2, 'c' || 'd', case when 1 < 2 then 'aye' else 'no' end;
select 8 / 2, 'c' || 'd', case when 3 < 2 then 'aye' else 'no' end;
select 8 / 0, 'c' || 'd', case when 3 < 2 then 'aye' else 'no' end;
select coalesce(nullif(1, 1), 2), 'abc'::varchar(2);
select coalesce(nullif(1, 3), 2), 'xyz'::varchar(1);
select x + 1 from a group by x + 1 order by 1;
select x + 2 from a group by x + 1 order by 1;
select id, x from a order by 1 desc limit 1;
select id, x from a order by 2 desc limit 1;
select id from a where id in (1, 2) order by id;
select id from a where id in (4, 3) order by id;
select id from a where 1 = 1 and id = 1;
select id from a where 1 = 0 and id = 1;

prepare optional (int) as select id from a where $1 is null or x = $1 order by 1;
execute optional (20);
execute optional (null);
execute optional (10);
execute optional (null);

-- A value that one side of a join must have also limits a grouped subquery on the other.
select a.id, n from a left join (select a_id, count(*) n from b group by 1) s on a_id = a.id where a.id = 1;
select a.id, n from a left join (select a_id, count(*) n from b group by 1) s on a_id = a.id where a.id = 3;
select a.id, n from a left join (select a_id, count(*) n from b group by 1) s on a_id = a.id and a.id = 1 order by 1;
select a.id, n from a left join (select a_id, count(*) n from b group by 1) s on a_id = a.id where a_id is null order by 1;
select 1, count(*) from a where false group by ();
select 1 from a group by ();
