-- Roles belong to the whole server, so these names are used nowhere else.
create role enf_owner; create role enf_user; create role enf_other; create role enf_group;
create role enf_admin createrole;
create schema app authorization enf_owner;
set role enf_owner;
create table app.t (id serial primary key, open text, secret text check (secret <> 'x'));
create table app.ids (id int generated always as identity, v int);
insert into app.t (open, secret) values ('a', 's1'), ('b', 's2');
create view app.shown as select id, open from app.t;
create view app.as_invoker with (security_invoker) as select id, secret from app.t;
create view app.guarded with (security_barrier) as select id, secret from app.t where open = 'a' or open = 'z';
create table public.refused (a int);

set role enf_user;
select * from app.t;
select 'app.t'::regclass;
set role enf_owner;
grant usage on schema app to public;
set role enf_user;
select * from app.t;
select count(*) from app.t;
explain select * from app.t;
copy app.t to stdout;
insert into app.t default values;
update app.t set open = 'x';
delete from app.t;
truncate app.t;
with gone as (delete from app.t returning 1) select 1;
select exists (select from app.t);
begin; lock app.t in access share mode; rollback;
select nextval('app.t_id_seq');
alter table app.t add c int;
drop table app.t;
create index on app.t (open);
comment on table app.t is 'mine';
alter table app.t owner to enf_user;
create table app.mine (a int);
create temp table copied (like app.t);
drop schema app;
grant select on app.t to enf_user;
create database enf_refused;
create role enf_refused;
alter role enf_user superuser;
alter role enf_other password 'x';
alter role enf_user password 'own';
grant enf_owner to enf_user;
select * from pg_authid;
copy (select 1) to '/tmp/enf_refused';
checkpoint;
set log_min_duration_statement = 0;
show data_directory;
vacuum app.t;
select count(*) from information_schema.tables where table_schema = 'app';

-- Columns.
set role enf_owner;
grant select (id, open), update (open), insert (id, open) on app.t to enf_user;
set role enf_user;
select id, open from app.t order by 1;
select count(*) from app.t;
select * from app.t;
select t from app.t;
select ctid from app.t;
select id from app.t where secret = 's1';
select id from app.t order by secret;
select j.secret from (app.t join (values (1)) v (id) using (id)) j;
select 1 from app.t natural join (values ('s1')) v (secret);
update app.t set open = secret;
update app.t set secret = 'y';
update app.t set open = 'a' where id = 1 returning secret;
update app.t set open = 'a' where id = 1 returning open;
select id from app.t where id = 1 for update;
insert into app.t (open) values ('needs the sequence');
insert into app.t (id, open) values (10, 'c');
insert into app.t (id, secret) values (11, 'c');
insert into app.t (id) values (10) on conflict (id) do update set secret = 'z';
insert into app.t (id) values (10) on conflict (id) do update set open = excluded.secret;
merge into app.t using (values (10)) v (id) on t.id = v.id when matched then delete;
copy (select id from app.t order by 1) to stdout;

-- Views act for their owners.
set role enf_owner;
grant select, delete on app.shown, app.as_invoker, app.guarded to enf_other;
grant insert on app.ids to enf_other;
set role enf_other;
select * from app.shown order by 1;
select * from app.as_invoker;
select * from app.guarded where 1 / (id - 2) = -1;
delete from app.guarded where 1 / (id - 2) = 5;
delete from app.shown where id = 10;
update app.shown set open = 'x';
delete from app.as_invoker;
insert into app.ids (v) values (1);
insert into app.ids (v) values (1) returning id;

-- A cached plan follows REVOKE, membership and SET ROLE.
prepare counted as select count(*) from app.shown;
execute counted;
set role enf_user;
execute counted;
reset role;
grant enf_other to enf_group; grant enf_group to enf_user;
set role enf_user;
execute counted;
reset role;
alter role enf_user noinherit;
set role enf_user;
execute counted;
set role enf_owner;
revoke select on app.shown from enf_other;
set role enf_other;
execute counted;
reset role;
grant pg_read_all_data to enf_other;
set role enf_other;
execute counted;
reset role;
revoke pg_read_all_data from enf_other;

-- Grant options.
set role enf_owner;
grant select on app.ids to enf_user with grant option;
set role enf_user;
grant select, delete on app.ids to enf_group;
grant delete on app.ids to enf_group;
set role enf_owner;
select relacl from pg_class where oid = 'app.ids'::regclass;
revoke select on app.ids from enf_user;
revoke select on app.ids from enf_user cascade;
select relacl from pg_class where oid = 'app.ids'::regclass;

-- A foreign key needs REFERENCES to be made, and nothing to be checked.
grant create on schema app to enf_group;
set role enf_group;
create table app.child (id int references app.t);
set role enf_owner;
grant references (id) on app.t to enf_group;
set role enf_group;
create table app.child (id int references app.t);
insert into app.child values (1);
insert into app.child values (99);

-- Default privileges.
set role enf_owner;
alter default privileges grant select on tables to enf_user;
alter default privileges in schema app grant insert on tables to enf_user with grant option;
alter default privileges in schema app grant usage on sequences to enf_user;
alter default privileges revoke usage on types from public;
alter default privileges for role enf_other grant select on tables to enf_user;
create table app.later (id serial);
create type app.mood as enum ('ok');
select relname, relacl from pg_class where relname like 'later%' order by 1;
select defaclrole::regrole, defaclnamespace::regnamespace, defaclobjtype, defaclacl from pg_default_acl order by 2, 3;
set role enf_user;
insert into app.later default values returning id;
set search_path = app;
create temp table moods (m mood);
set role enf_owner;
alter default privileges revoke select on tables from enf_user;
select count(*) from pg_default_acl;

-- Building on a type takes USAGE on it.
create type app.hidden as enum ('a');
revoke usage on type app.hidden from public;
set role enf_user;
create domain pg_temp.alias as app.hidden;
create function pg_temp.takes(app.hidden[]) returns int return 1;
create function pg_temp.gives() returns app.hidden language sql as 'select null::app.hidden';

-- CREATEROLE stops short of superusers.
set role enf_admin;
create role enf_made login;
create role enf_refused superuser;
alter role postgres password 'x';
grant postgres to enf_admin;
grant enf_group to enf_made;
drop role enf_made;

reset role;
set client_min_messages = warning;
drop owned by enf_user;
drop owned by enf_owner, enf_other, enf_group cascade;
drop role enf_owner, enf_user, enf_other, enf_group, enf_admin;
