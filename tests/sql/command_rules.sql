-- COPY FREEZE needs a table that this transaction has made or emptied.
create table fresh (n int);
copy fresh from stdin (freeze);
\.
begin;
truncate fresh;
copy fresh from stdin (freeze);
1
\.
commit;
create table parted (n int) partition by list (n);
copy parted from stdin (freeze);
\.

-- COPY counts the rows that it gives to a view's trigger.
create view shown as select n from fresh;
create function divert() returns trigger language plpgsql as
  'begin insert into fresh values (new.n); return null; end';
create trigger divert instead of insert on shown for each row execute function divert();
copy shown from stdin;
2
3
\.

-- Emptying a table at commit must not leave orphans.
begin;
create temp table parent (id int primary key) on commit delete rows;
create temp table child (id int references parent);
commit;
create temp table parent (id int primary key) on commit delete rows;
create temp table child (id int references parent);
create temp table child (id int references parent) on commit delete rows;

-- A partitioned table or index cannot name the database's own tablespace.
create table placed (n int) partition by list (n) tablespace pg_default;
create index on parted (n) tablespace pg_default;

select has_table_privilege(1, 'select'), has_table_privilege(10, 'select'),
       has_sequence_privilege(10, 'usage'), has_table_privilege('fresh', 'rule');
select pg_size_pretty(11528652096115048447), pg_size_pretty(-11528652096115048448),
       pg_size_pretty(10485247::int8), pg_size_pretty(10485248::int8);
select pg_size_bytes('-.kb');
select pg_size_bytes('++1 MB');

-- The defaults of built-in functions can be shown.
select count(parameter_default) > 0 from information_schema.parameters;
select pg_get_function_arguments('pg_terminate_backend'::regproc) like '%DEFAULT%';

-- A check of the whole row is not named after a column.
create table whole (n int check (whole is not null));
select conname from pg_constraint where conrelid = 'whole'::regclass;

set vacuum_cost_delay = 0.9;
show vacuum_cost_delay;
set vacuum_cost_delay = '10s';
set temp_buffers = 200;
show temp_buffers;

-- CREATEROLE may drop a replication role, but not alter it.
begin;
create role rules_admin createrole;
create role rules_follower replication;
set role rules_admin;
select has_table_privilege('pg_largeobject', 'select'), has_table_privilege('pg_user_mapping', 'select');
savepoint s;
alter role rules_follower login;
rollback to s;
drop role rules_follower;
rollback;
