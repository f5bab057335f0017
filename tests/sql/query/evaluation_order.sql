-- What a query need not compute does not make it fail.
create table t (kind text, val text, n int);
insert into t values ('number', '20', 5), ('word', 'many', 0);
create table a (id int, d int);
insert into a values (1, 1), (7, 0);
create table b (id int primary key, x int);
insert into b values (0, 0), (1, null), (2, 2);

-- The cheapest condition runs first.
select val from t where val::int > 10 and kind = 'number';
select val from t where not (val::int <= 10 or kind <> 'number');
select val from t where 10 / n = 2 and n + 0 <> 0;
select val from t where val::int > 10 and kind in ('number', 'digit');
select val from t where val::int > 10 and n = (select 5);
select val from t where (select val::int > id from b where id = 2) and upper(kind) = 'NUMBER';
select val from (select * from t where val::int > 10) v where kind = 'number';
select t.n from t join a on val::int > id and n = id + 4 or false where kind = 'number';
update t set n = n where val::int > 10 and kind = 'number' returning val;
select val from t where (val::int > 10 and kind = 'number') or (val::int < 5 and kind = 'number');
select val from t join a on t.n = a.id where a.id = 7 and val::int > 10;
select a.id, val from a left join t on t.n = a.id and val::int > 10 where a.id = 1;
select s from (select n, sum(val::int) s from t group by n) v join a on n = a.id join b using (id)
where b.id = 1;
create function fussy(text) returns bool language plpgsql as 'begin return $1::int > 0; end';
create function cheap(text) returns bool language plpgsql cost 0.5
  as $$ begin return $1 = 'number'; end $$;
create function plain(kind text) returns bool language sql as $$ select kind = 'number' $$;
select val from t where fussy(val) and lower(upper(kind)) = 'number';
select val from t where val::int > 10 and cheap(kind);
select val from t where val::int > 10 and plain(kind);
create function standard(kind text) returns bool return kind = 'number';
select val from t where val::int > 10 and standard(kind);
alter function cheap cost 1000;
select val from t where cheap(kind) and fussy(val);
create table job as select i id, (i > 95)::text is_new from generate_series(1, 100) i;
select count(*) from job where pg_try_advisory_lock(id) and is_new = 'true';
select count(*) from pg_locks where locktype = 'advisory' and pid = pg_backend_pid();
select pg_advisory_unlock_all();

-- HAVING is ordered too, and what needs no aggregate is tested before the grouping.
select kind from t group by kind having 10 / sum(n) > 1 and sum(n) <> 0;
select n, sum(10 / n) from t group by n having n <> 0;
select sum(10 / n) from t having false;
select 1 from t where 10 / n = 1 having 1 < 2;
select count(*) from t having 1 < 2;

-- Conditions from outside.
select n from (select n from t group by n having n <> 0) v where 10 / n > 1;
select r from (select 10 / sum(n) r, sum(n) s from t group by kind) v where s <> 0;
select r from (select kind, sum(10 / n) over (partition by kind) r from t) v where kind = 'number';
select * from (select kind, count(*) over () from t) v where kind = 'number';
select * from (select n, generate_series(1, 10 / n) from t) v where n = 5;
select * from (select n, 10 / n from t intersect select 5, 2) v where n = 5;
select * from (select n, 10 / n from t order by kind) v where n = (select 5);
select (select r from (select id, 10 / id r from b order by x) v where v.id = a.id) from a;

with w as not materialized (select n, 10 / n r from t) select x.r, y.r from w x, w y
where x.n = 5 and y.n = 5;
with c as (select 1 one), w as not materialized (
  with recursive r (k) as (select 1 union all select k + 1 from r where k < 2)
  select id, sum(10 / id) s, rank() over (partition by id order by k), (select max(id) + one from c)
  from b full join a using (id), r, (select one from c) o where id < 5 group by id, k, one),
z as not materialized (select * from w where id = 1 union all select * from w where id = 2)
select * from z union all select * from z order by 1, 3;

-- Columns that nothing reads.
select n from (select n, 10 / n from t order by 1) v;
select n from (select n, 1 / 0 from t offset 0) v order by 1;
select kind from (select kind, sum(10 / n) from t group by kind) v order by 1;
select count(*) from (select sum(10 / n) from t) v;
select n from (select n, sum(10 / n) over (order by n) from t) v order by 1;
select n from (select n, 10 / n from t union all select id, 10 / id from b) v order by 1;
select n from (select n, 10 / n from t union select id, 10 / id from b) v;
select x from (values (1, 1 / 0)) v (x, y);
with w as (select n, 10 / n from t limit 5) select n from w order by 1;
select exists (select r from (select 10 / n r from t order by n limit 5) v);
select n from (select n, (select id from b) from t limit 5) v order by 1;
select v from (select n, 10 / n from t limit 5) v;
create view totals as select kind, sum(val::int) total, count(*) from t group by kind;
select kind, count from totals order by 1;

-- Rows that a limit leaves out, or that do not join.
select fussy(val) from t order by kind limit 1;
select 5 > any (select 10 / g from generate_series(5, 0, -1) g);
select id, id < all (select g + generate_series(0, 1) from generate_series(3, 1, -1) g) from b order by id desc;
select r from a left join (select id, 10 / id r from b) v using (id) order by a.id;
select a.id, r, c, k from a left join (select id, 10 / id r, coalesce(x, -1) c, 3 k from b) v using (id)
order by 1;
select a.id, v from a left join (select id, coalesce(x, -1) from b) v using (id) order by 1;
select a.id, k from a left join (select g, 3 k from generate_series(1, 2) g) v on g = a.id order by 1;
select a.id, k from a left join (select k + 1 k, id from (select id, 3 k from b) w) v using (id)
order by 1;
select a.id, v.* from a left join lateral (select a.d, b.id from b where b.id = a.id) v on true
order by 1;
select * from (select id, 1 one from a) l full join (select id, 2 two from b) r using (id) order by 1;
select a.id, k from a left join (select 3 k, id from b full join a using (id) where id < 5) v using (id)
order by 1;
select a.id, b.id from a left join b on a.id = b.id and 10 / a.d > 1 order by 1;
select * from (select * from a where id < 0) e left join (select 10 / id id from b offset 0) v using (id);

-- A query that is only described.
create table if not exists a as select 1 / 0;
create table a as select 1 / 0;
create table shape as select 1 / 0 with no data;

-- A barrier's own conditions come first, whatever the others cost.
create function spy(text) returns bool language plpgsql cost 0.0001
  as $$ begin raise notice 'saw %', $1; return true; end $$;
create view numbers with (security_barrier) as select * from t where lower(upper(kind)) = 'number';
create view spied as select * from numbers where spy(val);
select val from numbers where spy(val);
select val from spied;
update numbers set n = n where spy(val);
update spied set n = n;
update numbers set n = n where n = 5 and spy(kind);
create view ratios with (security_barrier) as select id, 10 / id r from b;
select r from ratios where id = 2;
