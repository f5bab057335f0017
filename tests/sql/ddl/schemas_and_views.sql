create schema app;
create schema app;
create schema if not exists app;
create schema pg_mine;
create table app.t (id serial primary key, v text);
create table t (other int);
set search_path = app, public;
insert into t (v) values ('a') returning *;
create view v as select id, upper(v) as loud from t;
create view vv (n) as select id from v;
reset search_path;
select * from app.vv;
set search_path = '';
create table nowhere ();
reset search_path;

create or replace view app.v as select id from app.t;
create or replace view app.v as select id, v from app.t;
create or replace view app.v as select id::bigint, v as loud from app.t;
create or replace view app.v as select id, v as loud, 1 as more from app.t;
create or replace view app.t as select 1;
create view bad (a, b) as select 1;
create view bad as select 1 as a, 2 as a;
select * from app.v;
alter view app.v rename column id to key;
select * from app.vv;
alter schema app rename to renamed;
insert into renamed.t (v) values ('b');
select * from renamed.v order by 1;
alter table renamed.t set schema public;
create schema other;
alter table renamed.t set schema other;
insert into other.t (v) values ('c') returning id;
select nextval('other.t_id_seq');
select count(*) from renamed.vv;

\set VERBOSITY default
drop table other.t;
alter table other.t drop column v;
drop view other.t;
drop schema other;
drop table other.t, t;
drop schema other cascade;
\set VERBOSITY verbose
drop schema renamed;
drop schema renamed;
drop schema if exists renamed;

-- Temporary relations hide others, and can end with the transaction.
create temp table t (mine int);
select * from t;
select * from public.t;
create view over_temp as select * from t;
create temp table public.bad ();
create temp table emptied (a int primary key) on commit delete rows;
begin;
create temp table dropped on commit drop as select 1 as a;
insert into emptied select * from dropped;
select * from emptied;
commit;
select * from emptied;
select * from dropped;
discard temp;
select * from t;
select * from over_temp;
create temp table again (a serial);
insert into pg_temp.again default values returning *;

drop schema public cascade;
create schema public;
create table t ();

create table public.once (a int);
create view public.twice as select a, a as again from public.once;
insert into public.twice values (1, 2);
