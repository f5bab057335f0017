-- A STABLE function sees what its caller does, even after the caller has rebuilt what it reads.
create table t (id int, n int);
insert into t select g, g from generate_series(1, 100) g;
create materialized view m as select * from t;
create function run(text) returns void language plpgsql as 'begin execute $1; end';
create function fives() returns bigint language sql stable set enable_seqscan = off as 'select count(*) from t where n = 5';
create function in_view() returns bigint language sql stable as 'select count(*) from m';
select run('update t set n = 0 where n = 5'), run('create index on t (n)'), fives();
select fives();
select run('refresh materialized view m'), in_view();
