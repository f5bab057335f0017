-- Dates, timestamps and timestamps with a zone compare even where a cast between them would fail.
\pset format unaligned
\pset tuples_only on
\pset null (null)
set timezone = 'America/New_York';
create table d(d date primary key);
create table t(t timestamp primary key);
create table z(z timestamptz primary key);
insert into d values ('-infinity'), ('4714-11-24 BC'), ('2020-10-05'), ('294276-12-31'), ('294277-01-01'), ('5874897-12-31'), ('infinity');
insert into t values ('-infinity'), ('2020-10-05'), ('2020-10-05 01:00'), ('294276-12-31 23:59:59'), ('infinity');
insert into z values ('4714-11-24 00:00Z BC'), ('2020-10-05'), ('294276-12-31 23:59:59Z'), ('infinity');
select d, count(*) filter (where d < t), count(*) filter (where d = t), count(*) filter (where t < d) from d, t group by d order by d;
select d, count(*) filter (where d <= z), count(*) filter (where d <> z), count(*) filter (where z <= d) from d, z group by d order by d;
select t, count(*) filter (where t > z), count(*) filter (where z >= t) from t, z group by t order by t;
select d from d join t on d = t order by d;
select d from d where d in (select z from z) order by d;
select d from d where d not in (select t from t) order by d;
select t from t where t > date '294277-01-01';
select t from t where t > date '2020-10-05' order by t;
select count(*) from t where t between date '2020-01-01' and date '3000000-01-01';
select t from t where t = any (array[date '2020-10-05', null, '3000000-01-01']);
select d from d where d > all (array[timestamp '2020-10-05', '294276-12-31 23:00']) order by d;
select d, d is distinct from timestamp '2020-10-05', nullif(d, timestamp '2020-10-05'), (d, 1) < (timestamp '2020-10-05', 2), case d when timestamp '2020-10-05' then 1 end from d order by 1;
set timezone = 'UTC-2';
select date '4714-11-24 BC' < timestamptz '2020-10-05', timestamp '4714-11-24 BC' > timestamptz '-infinity';
create table p(t timestamp) partition by range (t);
create table p1 partition of p for values from (minvalue) to ('2021-01-01');
create table p2 partition of p for values from ('2021-01-01') to (maxvalue);
insert into p values ('2020-01-01'), ('2022-01-01'), ('infinity');
select t from p where t < date '3000000-01-01' order by t;
select t from p where t >= date '3000000-01-01';
create table c(d date, t timestamp, check (d > t));
insert into c values ('3000000-01-01', '2020-01-01');
select pg_get_constraintdef(oid) from pg_constraint where conrelid = 'c'::regclass;
select date '294277-01-01'::timestamp;
