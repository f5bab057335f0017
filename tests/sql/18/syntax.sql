-- Subqueries without an alias.
create table t (a int primary key, b text);
insert into t values (1, 'one'), (2, 'two');
select * from (select a from t), (values ('x')) order by 1;
select b from (select 1 as a) join (select * from t) using (a);
select * from t, lateral (select a + 1 as next) order by 1;
select unnamed_subquery.a from (select 1 as a);
select * from (select 1 as a), (select 2 as a) as unnamed_subquery;
select a from (select 1 as a), (select 2 as a);
update t set b = c from (select 2 as k, 'second' as c) where a = k returning a, b;
select * from (select a from t where a = 1) for update;
create view v as select x, y from (select a as x from t), (select 5 as y);
select * from v order by 1;
select pg_get_viewdef('v');

-- Numbers. Each statement is sent with several, since they may share a plan.
select 0x1F, 0o17, 0b101, 1_000, 1_0.0_1, 1e1_0, -0x_ff;
select 0X20, 0O20, 0B110, 2_000, 2_0.0_2, 2e1_0, -0x_fe;
select pg_typeof(0x7FFF_FFFF), pg_typeof(0x8000_0000), pg_typeof(-0x8000_0000);
select 0x8000_0000_0000_0000, -0x8000_0000_0000_0000, pg_typeof(-0x8000_0000_0000_0000);
select b from t where a = 0x1;
select b from t where a = 0b10;
select b from t where a = 1;
select 1.2345::numeric(0x3, 0b10), 'abc'::varchar(0_2);
create sequence s increment 0x10 start 1_000 maxvalue 0x1_0000_0000;
select nextval('s'), nextval('s');
do $$ begin for i in 0x1..0b10 loop raise notice '%', i * 1_000; end loop; end $$;
select 123abc;
select 1__0;
select 0x;

-- AT LOCAL.
set timezone = 'America/New_York';
select timestamp '2024-01-01' at local, timestamptz '2024-01-01 12:00+00' at local;
create view local_times as select timestamp '2024-01-01' at local as moment;
select pg_get_viewdef('local_times');
set timezone = 'Asia/Tokyo';
select * from local_times;

-- SYSTEM_USER is null for a trusted client.
select system_user, pg_typeof(system_user);
create table logins (who text default system_user);
select pg_get_expr(adbin, adrelid) from pg_attrdef where adrelid = 'logins'::regclass;
insert into logins default values returning who is null;

-- Options.
vacuum (process_main false, skip_database_stats, buffer_usage_limit '1MB') t;
vacuum (only_database_stats);
vacuum (only_database_stats) t;
vacuum (only_database_stats, full);
analyze (buffer_usage_limit 256) only t;
reindex (verbose false) table t;
reindex (nonsense) table t;
reindex database;
\copy t from program 'echo 3,\"\"' (format csv, on_error stop, log_verbosity silent, force_null *)
select b is null from t where a = 3;
copy t to stdout (on_error stop);
copy t from stdin (on_error maybe);
\.
copy t from stdin (reject_limit 1);
\.
