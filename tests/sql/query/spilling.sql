-- Every operation gives the same answer when its rows do not fit in memory.
set work_mem = '64kB';
create table big as select n, n * 7919 % 3001 as k, repeat(chr(97 + n % 26), n % 40) as pad from generate_series(1, 6000) n;
create table other as select nullif(n % 4000, 7) as k, n::text as label from generate_series(2000, 7000) n;

select md5(string_agg(n::text, ',')) from (select n from big order by pad desc, k, n) s;
select n from big order by k desc, n limit 3 offset 2500;
select count(*), sum(c * k), sum(length(p)) from (select k, count(*) as c, max(pad) as p from big group by k) s;
select md5(string_agg(s, '' order by k)) from (select k, string_agg(distinct pad, ',' order by pad) as s from big group by k) s;
select count(distinct k), count(distinct pad) from big;
select count(*), sum(k) from (select distinct k, pad from big) s;
select sum(n) from (select distinct on (k) n from big order by k, n desc) s;
select count(*), sum(n), sum(label::int) from big join other using (k);
select count(*), count(n), count(label) from big left join other on big.k = other.k and n % 2 = 0;
select count(*), count(n), count(label) from big full join other on big.k = other.k and n % 3 = 0;
select count(*) from big where not exists (select from other where other.k = big.k + 1500 and label > '3');
select count(*) from other where k in (select k from big);
select count(*) from (select k from big except all select k from other) s;
select count(*) from (select k from big intersect select k from other) s;
select sum(s), sum(length(p)) from (select sum(k) over (order by n rows 2 preceding) as s, lag(pad, 3000) over (order by n) as p from big) s;
with kept as materialized (select * from big) select count(*), sum(length(a.pad)) from kept a join kept b on a.n = b.k;
with recursive r (n, round) as (select n, 1 from big union all select n, round + 1 from r where round < 3) select count(*), sum(n) from r;

-- So do the checks that a statement queues.
create table parent (k int primary key);
create table child (k int references parent on delete cascade deferrable initially deferred);
begin;
insert into child select k from big;
insert into parent select distinct k from big;
commit;
delete from parent where k % 2 = 0;
select count(*) from child;
