create table score (id int primary key, team text, points int, day date);
insert into score values (1, 'a', 10, '2020-01-01'), (2, 'a', 20, '2020-01-02'), (3, 'a', 20, '2020-01-05'),
  (4, 'a', 40, '2020-01-06'), (5, 'b', 5, '2020-01-01'), (6, 'b', null, null), (7, null, 7, '2020-01-03');

select id, row_number() over (order by id desc), rank() over w, dense_rank() over w, percent_rank() over w,
  cume_dist() over w, ntile(3) over (order by id) from score window w as (partition by team order by points) order by id;
select id, lag(points) over w, lead(points, 2, -1) over w, lag(team, -1) over w, first_value(points) over w,
  last_value(points) over w, nth_value(points, 2) over w from score window w as (order by id) order by id;
select id, sum(points) over (), count(*) over (partition by team), sum(points) over (order by points),
  sum(points) filter (where id % 2 = 1) over (order by id) from score order by id;

-- Frames.
select id, array_agg(id) over (order by id rows between 1 preceding and 1 following),
  array_agg(id) over (order by id rows between 3 preceding and 2 preceding),
  sum(points) over (order by id rows between current row and unbounded following),
  count(*) over (order by id rows between 2 following and 1 following) from score order by id;
select id, points, sum(id) over (order by points range between 10 preceding and 0 following),
  sum(id) over (order by points desc range between 5 preceding and 10 following),
  sum(id) over (order by points groups between 1 preceding and 1 following) from score order by id;
select id, count(*) over (order by day range '2 days' preceding) from score order by id;
select id, sum(id) over (w rows between unbounded preceding and unbounded following exclude current row),
  sum(id) over (w groups between 1 preceding and current row exclude group),
  sum(id) over (w range between current row and unbounded following exclude ties)
  from score window w as (order by points) order by id;
select id, first_value(id) over w, last_value(id) over w, nth_value(id, 2) over w
  from score window w as (order by id rows between 1 preceding and 1 following exclude current row) order by id;
select sum(x) over (order by x range between 1.5 preceding and 0.5 following) from (values (1.0), (2.0), ('NaN'), ('Infinity')) v(x);
select sum(x) over (order by x range between 'Infinity' preceding and 'Infinity' following) from (values (1.0::float8), ('-Infinity'), ('Infinity')) v(x);
select count(*) over (order by x range between 'Infinity' preceding and 'Infinity' preceding) from (values (1.0::float8), ('-Infinity'), ('Infinity')) v(x);
select count(*) over (order by x range between 'NaN' preceding and current row) from (values (1.0::float8)) v(x);
select count(*) over (order by x range between '1 month' preceding and current row) from (values ('2020-03-28 10:00'::timestamp), ('2020-02-29 05:00'), ('2020-03-30 23:00'), ('2020-03-31 01:00')) v(x);

-- With other clauses.
select team, sum(points), rank() over (order by sum(points) desc), sum(sum(points)) over () from score group by team order by 1;
select * from (select id, row_number() over (partition by team order by points desc, id) as n from score) s where n = 1 order by id;
select * from (select id, count(*) over () from score) s where id = 1;
select distinct team, max(points) over (partition by team) from score order by 1;
select id from score order by rank() over (order by points desc), id limit 3;
select s.id, n, sum(n) over (partition by s.id) from score s, generate_series(1, 2) n where s.id < 3 order by 1, 2;
select count(*) over () from score where false;

select sum(id) over (order by id rows -1 preceding) from score;
select sum(id) over (order by id rows null preceding) from score;
select sum(id) over (order by id range -1 preceding) from score;
select ntile(0) over () from score;
select nth_value(id, 0) over () from score;
select id from score where rank() over () = 1;
select rank() from score;
