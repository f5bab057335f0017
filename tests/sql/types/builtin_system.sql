-- Built-in functions about the catalog and the session that no other script calls.
\pset format unaligned
\pset tuples_only on
\pset null (null)
create schema hidden;
create table hidden.away (a int);
create table kinds (a int2, b int4, c int8, d float4, e float8, f numeric, g numeric(7, 2), h varchar(5), i char(3), j text, k bit(4), l varbit(6), m varchar, n date, o time(2), p timestamptz, q interval, r interval day to second(3), s interval year, t timetz, u timestamp(0), v interval(2), w bpchar, x numeric(3, -1));
select attname, information_schema._pg_char_max_length(atttypid, atttypmod), information_schema._pg_char_octet_length(atttypid, atttypmod), information_schema._pg_numeric_precision(atttypid, atttypmod),
    information_schema._pg_numeric_precision_radix(atttypid, atttypmod), information_schema._pg_numeric_scale(atttypid, atttypmod), information_schema._pg_datetime_precision(atttypid, atttypmod), information_schema._pg_interval_type(atttypid, atttypmod)
  from pg_attribute where attrelid = 'kinds'::regclass and attnum > 0 order by attnum;
select * from information_schema._pg_expandarray('[3:5]={a,NULL,c}'::text[]);
select (information_schema._pg_expandarray('7 8'::int2vector)).n;
-- Privileges.
select k, acldefault(k, 10) from unnest('{c,r,s,d,f,l,L,n,t,F,S,T}'::"char"[]) k;
select pg_get_userbyid(10), pg_get_userbyid(1), pg_get_userbyid(0);
create role builtin_system_reader;
select p, has_database_privilege(current_database(), p), has_database_privilege('builtin_system_reader', current_database(), p), has_database_privilege('public', current_database(), p) from unnest(array['create', 'CONNECT', 'temp', 'temporary with grant option', 'create, connect']) p;
select has_database_privilege('builtin_system_reader', 1::oid, 'connect'), has_database_privilege('builtin_system_reader'::regrole, (select oid from pg_database where datname = current_database()), 'connect');
select has_database_privilege('nope', 'connect');
select has_database_privilege(current_database(), 'select');
select has_database_privilege('nobody_at_all', current_database(), 'connect');
select has_tablespace_privilege('pg_default', 'create'), has_tablespace_privilege('builtin_system_reader', 'pg_default', 'create'), has_tablespace_privilege('builtin_system_reader', 1663::oid, 'create'), has_tablespace_privilege('builtin_system_reader', 1::oid, 'create');
select has_tablespace_privilege('nope', 'create');
select has_tablespace_privilege('pg_default', 'usage');
comment on role builtin_system_reader is 'reads';
select shobj_description('builtin_system_reader'::regrole, 'pg_authid'), shobj_description('builtin_system_reader'::regrole, 'pg_database'), shobj_description(1, 'nope');
select to_regrole('builtin_system_reader'), to_regrole('BUILTIN_system_reader'), to_regrole('nope');
drop role builtin_system_reader;
-- Names.
create function f(a int, b text default 'x', out c int, variadic d int[] default '{}') language sql as 'select 1';
create function g(int) returns table (a int, "B" text) language sql as $$select 1, 'a'$$;
create function g(text) returns setof kinds language sql as 'table kinds';
create procedure p(inout a int, out b text) language sql as $$select 1, 'a'$$;
select o, pg_get_function_identity_arguments(o), pg_get_function_result(o) from unnest('{"f(int,text,int[])",g(int),g(text),p(int)}'::regprocedure[]) o;
select n, pg_get_function_arg_default('f'::regproc, n) from generate_series(0, 5) n;
select pg_get_function_identity_arguments(0), pg_get_function_result(0), pg_get_function_arg_default(0, 1), pg_get_function_result('lower(text)'::regprocedure);
select to_regproc('f'), to_regproc('g'), to_regproc('nope'), to_regproc('nope.f'), to_regproc('pg_catalog.now'), to_regprocedure('g(integer)'), to_regprocedure('g(bool)'), to_regprocedure('public.g ( text )');
select to_regprocedure('g');
select to_regprocedure('g(nope)');
select to_regoper('||/'), to_regoper('+'), to_regoper('@@@@'), to_regoperator('+(int,int)'), to_regoperator('-(none,int)'), to_regoperator('+(text,text)');
select to_regoperator('+(int)');
select to_regnamespace('hidden'), to_regnamespace('"Hidden"'), to_regcollation('"C"'), to_regcollation('pg_catalog."POSIX"'), to_regcollation('c'), to_regcollation('nope."C"');
select to_regnamespace('a.b');
select pg_table_is_visible('kinds'::regclass), pg_table_is_visible('hidden.away'::regclass), pg_table_is_visible('pg_class'::regclass), pg_table_is_visible(0);
select pg_collation_is_visible('"C"'::regcollation), pg_operator_is_visible('+(int,int)'::regoperator), (select bool_and(pg_opclass_is_visible(oid)) from pg_opclass where opcname = 'int4_ops');
select pg_collation_is_visible(0), pg_conversion_is_visible(0), pg_opclass_is_visible(0), pg_operator_is_visible(0), pg_opfamily_is_visible(0), pg_statistics_obj_is_visible(0);
select pg_ts_config_is_visible(0), pg_ts_dict_is_visible(0), pg_ts_parser_is_visible(0), pg_ts_template_is_visible(0);
select pg_get_ruledef(0), pg_get_ruledef(0, true), pg_get_statisticsobjdef(0), pg_get_statisticsobjdef_columns(0);
-- Relations.
create view a_view as select 1;
create unlogged table unlogged_table (a int);
create table parted (a int) partition by list (a);
create sequence numbers;
select pg_my_temp_schema();
create temp table scratch (a int);
select pg_my_temp_schema() = relnamespace, pg_is_other_temp_schema(relnamespace), pg_is_other_temp_schema('hidden'::regnamespace), pg_is_other_temp_schema(0) from pg_class where oid = 'scratch'::regclass;
select r, pg_relation_is_publishable(r), pg_relation_filenode(r) > 0 from unnest('{kinds,a_view,unlogged_table,parted,scratch}'::regclass[]) r;
select pg_relation_is_publishable('pg_class'), pg_relation_is_publishable(0), pg_relation_filenode(0), pg_table_size(0), pg_table_size('a_view'), pg_table_size('parted');
insert into hidden.away select generate_series(1, 1000);
select pg_table_size('hidden.away') > 4000, pg_tablespace_size('pg_default') > 0, pg_tablespace_size(1663) > 0;
select pg_tablespace_size('nope');
select pg_sequence_last_value('numbers');
select setval('numbers', 7), pg_sequence_last_value('numbers');
select pg_sequence_last_value('kinds');
-- The session.
listen a;
listen "B";
select * from pg_listening_channels() order by 1;
unlisten *;
select count(*) from pg_listening_channels();
begin;
select pg_current_xact_id_if_assigned(), txid_current_if_assigned();
select pg_current_xact_id()::text = txid_current()::text;
select pg_current_xact_id_if_assigned() = pg_current_xact_id(), txid_current_if_assigned() = txid_current();
select transaction_timestamp() = now(), pg_postmaster_start_time() <= now(), timeofday()::timestamptz >= now(), timeofday() ~ '^\w{3} \w{3} \d\d \d\d:\d\d:\d\d\.\d{6} \d{4} \w+$';
select pg_sleep_until(now() + '20 ms'), pg_sleep_until('2000-01-01'), pg_stat_clear_snapshot();
select clock_timestamp() >= now() + '20 ms';
select pg_advisory_xact_lock_shared(1), pg_advisory_xact_lock_shared(1, 2), pg_try_advisory_xact_lock(3), pg_try_advisory_xact_lock(3, 4), pg_try_advisory_xact_lock_shared(-5), pg_try_advisory_xact_lock_shared(5, -6), pg_try_advisory_lock_shared(7), pg_try_advisory_lock_shared(7, 8);
select classid, objid, objsubid, mode from pg_locks where locktype = 'advisory' and pid = pg_backend_pid() order by 1, 2, 3;
commit;
select classid, objid, objsubid, mode from pg_locks where locktype = 'advisory' and pid = pg_backend_pid() order by 1, 2, 3;
select pg_safe_snapshot_blocking_pids(pg_backend_pid()), pg_isolation_test_session_is_blocked(pg_backend_pid(), '{1}'), pg_reload_conf();
select setseed(0.5);
select random() as first \gset
select setseed(0.5);
select random() = :'first', setseed(-1), setseed(null);
select setseed(1.5);
\set VERBOSITY sqlstate
select setseed('NaN');
set jit = off;
select pg_jit_available();
