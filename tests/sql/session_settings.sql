-- Units and spellings
set statement_timeout = '90s';
show statement_timeout;
set statement_timeout = 120000;
show STATEMENT_TIMEOUT;
set statement_timeout = '1.5min';
select setting, unit, vartype, source, reset_val from pg_settings where name = 'statement_timeout';
set statement_timeout to default;
show statement_timeout;
set work_mem = '2048 kB';
show work_mem;
set synchronous_commit = false;
show synchronous_commit;
set default_transaction_deferrable = 'Y';
show default_transaction_deferrable;
set datestyle = german, ymd;
show datestyle;
set intervalstyle = 'ISO_8601';
select interval '1 day 2 hours', date '2020-03-04';
set time zone 'europe/berlin';
show timezone;
set application_name = 'naïve';
show application_name;
set search_path = "Mixed Case", public, '$user';
show search_path;
select set_config('search_path', '', false), current_schema, current_schemas(true);
reset all;
show datestyle;
select current_schema, current_schemas(false);

-- Refusals
set statement_timeout = -1;
set statement_timeout = '5 weeks';
set statement_timeout = '100d';
set statement_timeout = 1, 2;
set default_transaction_read_only = 'o';
set bytea_output = 'base64';
set timezone = 'Atlantis';
set default_tablespace = nowhere;
select set_config('search_path', 'a b', false);
set no_such_setting = 1;
show no_such_setting;
set server_version = '16';
set port = 1;

-- Custom settings
select current_setting('app.user', true) is null as unset;
select current_setting('app.user');
select set_config('app.user', 'ann', true);
select current_setting('App.User');
set app.tenant = 7;
show app.tenant;
select set_config('app..x', '1', false);

-- Settings are transactional
begin;
set lock_timeout = 1000;
savepoint a;
set lock_timeout = 2000;
rollback to a;
show lock_timeout;
set local lock_timeout = 3000;
show lock_timeout;
commit;
show lock_timeout;
begin;
set local lock_timeout = 4000;
set lock_timeout = 5000;
commit;
show lock_timeout;
begin;
reset all;
set time zone 5;
select 1 / 0;
rollback;
show lock_timeout;
show app.tenant;
set local lock_timeout = 1;
show lock_timeout;

-- Notices
set client_min_messages = error;
commit;
discard all;
commit;
show lock_timeout;
begin;
discard all;
rollback;

-- Roles
create role settings_group;
create role settings_member in role settings_group;
set role settings_member;
select current_user, session_user, current_setting('is_superuser');
reset all;
show role;
reset role;
set role nobody;
set session authorization settings_member;
set role postgres;
begin;
set local role settings_group;
select current_user, session_user;
commit;
select current_user, session_user;
reset session authorization;
select current_user, session_user, current_setting('is_superuser');
drop role settings_member, settings_group;

-- The connection and the server
select inet_server_addr() = inet_client_addr(), inet_server_port() <> inet_client_port();
select pg_notification_queue_usage(), pg_conf_load_time() <= now();
select pg_current_wal_lsn() > '0/0', pg_sleep_for('1 ms');
set client_min_messages = info;
set default_with_oids = false;
set cpu_tuple_cost = 0.02;
show cpu_tuple_cost;
show block_size;
