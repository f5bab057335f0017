-- Roles, owners, privileges and comments are stored and shown.
begin;
create role ddl_reader;
create user ddl_writer password 'secret' connection limit 3 in role ddl_reader;
select rolname, rolcanlogin, rolconnlimit from pg_roles where rolname like 'ddl\_%' order by 1;
create table t (id serial primary key, v text);
grant select on t to ddl_reader, public;
grant insert, update (v) on t to ddl_writer with grant option;
grant usage on all sequences in schema public to ddl_writer;
select relname, relacl from pg_class where relname in ('t', 't_id_seq') order by 1;
select attacl from pg_attribute where attrelid = 't'::regclass and attname = 'v';
revoke grant option for insert on t from ddl_writer;
revoke all on t from public;
alter table t owner to ddl_reader;
select relname, relowner::regrole, relacl from pg_class where relname in ('t', 't_id_seq', 't_pkey') order by 1;
comment on table t is 'a table';
comment on column t.v is 'a column';
comment on constraint t_pkey on t is 'a key';
select obj_description('t'::regclass, 'pg_class'), col_description('t'::regclass, 2);
comment on table t is null;
select obj_description('t'::regclass, 'pg_class');

\set ON_ERROR_ROLLBACK on
create role ddl_reader;
create role pg_mine;
grant ddl_writer to ddl_reader;
grant ddl_reader to ddl_writer;
grant usage on t to ddl_reader;
grant select on schema public to ddl_reader;
grant select on t to nobody;
grant select on t to public with grant option;
comment on view t is 'x';
comment on column t.z is 'x';
drop role ddl_writer;
drop role postgres;
drop table t;
drop role ddl_reader, ddl_writer;
drop role if exists ddl_reader;
rollback;
