-- A volatile expression runs as often as it is written, however the statement is planned.
create sequence s;
create function tick() returns int language plpgsql as $$ begin return nextval('s'); end $$;
-- How many calls there have been since it was last asked.
create function ticks() returns int language plpgsql as $$
declare n int := nextval('s') - 1;
begin perform setval('s', 1, false); return n; end $$;
create table t (n int);
insert into t values (1), (2), (3);

-- The operand of CASE.
select case tick() when 0 then 'zero' when 1 then 'one' else 'other' end, ticks();
select case (select tick()) when 0 then 'zero' when 1 then 'one' end, ticks();

-- The fields of rows.
select (tick(), 5) < (1, 6), ticks();
select (1, 6) >= (tick(), 5), ticks();
select (0, tick(), tick()) <= (0, 1, 2), ticks();
select (1, tick()) < (0, 5), ticks();
select (null::int, tick()) < (0, 5), ticks();
select (tick(), 5) < (select 1, 6), ticks();
select (tick(), 5) < any (select 1, 6), ticks();
select (tick(), null::int) in (select n, n from t), ticks();
select (tick(), 9) not in (select nullif(n, 2), n from t), ticks();
select count(*) from t where (tick(), n) > (n, 0);
select ticks();

-- The keys of GROUP BY.
select tick() + 10 from t group by tick() order by 1;
select ticks();
select tick(), tick() from t group by 1 having tick() > 1 order by 1;
select ticks();
select sum(tick()) over (order by tick()) from t group by tick() order by 1;
select ticks();
select unnest(array[n, 7]) + 1, count(*) from t group by unnest(array[n, 7]) order by 1;

-- The keys and offsets of windows.
select rank() over (order by tick() desc), n from t order by n;
select ticks();
select count(*) over (partition by tick() / 2) from t order by 1;
select ticks();
select tick(), sum(n) over (order by tick() range 1 preceding) from t order by 1;
select ticks();
select sum(n) over (order by n range tick() preceding) from t order by 1;
select ticks();

-- Aggregates that are ordered by their arguments, or named again in ORDER BY.
select array_agg(tick() order by tick() desc), ticks() from t;
select array_agg(distinct tick() % 2 order by tick() % 2 desc), ticks() from t;
select percentile_disc(0.3) within group (order by tick() % 3), ticks() from t;
select percentile_cont(0.5) within group (order by tick()), ticks() from t;
select sum(tick()) from t order by sum(tick());
select ticks();

-- The subscripts of an assignment.
create type pair as (x int, y int);
create table nested (pairs pair[]);
insert into nested values (array[(1, 2), (3, 4)]::pair[]);
update nested set pairs[tick()].x = 9 returning pairs, ticks();
update nested set pairs[1].x = tick(), pairs[2].y = tick() returning pairs, ticks();

-- A function in FROM runs once, however often its rows are read.
select n, (select count(*) from tick() x where x = n) from t;
select ticks();
select n, (select x from (select tick() + n) v (x)) from t;
select ticks();

-- A join's condition is tested for each pair.
select count(b.n) from t a left join t b on tick() % 2 = 0;
select ticks();

-- A column that is not read still has its effects.
select n from (select n, tick() from t) v order by n;
select ticks();
select count(*) from (select sum(tick()) from t) v;
select ticks();

-- DISTINCT ON sorts, and without ORDER BY it comes after all of the select list.
select distinct on (k) k from (values (null), (2), (1), (2)) v (k);
select distinct on (a, b) a, b from (values (1, 2), (2, 1), (1, 1), (1, 2)) v (a, b) order by a desc;
select distinct on (n) n, generate_series(1, 4) from t;
select distinct on (n) n, generate_series(1, 2) from t order by n;
select distinct on (n / 5) tick() > 0 from t;
select ticks();
