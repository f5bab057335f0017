-- Every kind of schema change is undone by ROLLBACK, ROLLBACK TO and a failed statement.
create table town (id serial primary key, name text unique, zip text default '0');
insert into town (name) values ('Aville'), ('Btown');
create view named as select name from town;
create type mood as enum ('sad');
create domain digit as int check (value < 10);
create view layout as
  select relname, relkind, attname, format_type(atttypid, atttypmod), attnotnull
  from pg_class c join pg_attribute on attrelid = c.oid and attnum > 0 and not attisdropped
  where relnamespace = 'public'::regnamespace and relname <> 'layout' and relkind <> 'S';
create table before as table layout with no data;
insert into before table layout;

begin;
insert into town (name) values ('Cburg');
truncate town restart identity;
insert into town (name) values ('Aville') returning *;
truncate town;
insert into town (name) values ('Newville');
drop view named;
alter table town drop zip, add size int not null default 5, alter name type varchar(9);
alter table town rename to city;
create table town (other int primary key);
create schema elsewhere;
alter table city set schema elsewhere;
alter type mood add value 'glad';
alter domain digit drop constraint digit_check;
comment on table town is 'new';
grant select on town to public;
table elsewhere.city;
rollback;
(table layout except table before) union all (table before except table layout);
select * from town order by id;
insert into town (name) values ('Dham') returning *;
insert into town (name) values ('Aville');
select 'glad'::mood;
select 10::digit;
select obj_description(oid, 'pg_class'), relacl from pg_class where relname = 'town';
table elsewhere.city;

-- A statement that fails halfway leaves nothing of its first half.
alter table town add mayor text, add unique (zip);
alter table town add mayor text default 'x', alter zip drop default, alter zip type int using name::int;
create table half (id serial primary key, a int references town, b int references nowhere);
create table half as select 1 / (2 - id) as ratio from town;
drop table before, nowhere;
truncate town, nowhere;
create table half (a int) \; insert into half values (1) \; select 1 / 0;
(table layout except table before) union all (table before except table layout);
select count(*) from town;
select nextval('half_id_seq');

-- Savepoints nest, and each keeps the rows and definitions that it saw.
begin;
update town set zip = '1';
savepoint first;
alter table town alter zip drop default, alter zip type int using zip::int + 1;
create index by_zip on town (zip);
update town set zip = zip + id;
savepoint second;
truncate town;
savepoint third;
drop table town cascade;
create table town (fresh int);
rollback to third;
select count(*) from town;
rollback to second;
select id, zip from town where zip > 3 order by zip;
rollback to first;
select id, zip, pg_typeof(zip) from town order by id;
create index by_zip on town (zip desc);
savepoint again;
drop index by_zip;
update town set zip = '2' where id = 1;
rollback to again;
release first;
commit;
select id from town where zip = '1' order by id;
select * from named order by name;

-- What is made and dropped in one transaction leaves no trace, and a name can be used again.
begin;
create table brief (a serial primary key);
insert into brief default values;
drop table brief;
create table brief (a serial primary key, b text);
insert into brief default values;
commit;
table brief;
begin;
drop table brief;
create view brief as select 1 as one;
commit;
table brief;

-- A commit that fails a deferred check undoes the transaction's DDL too.
begin;
create table street (town int references town deferrable initially deferred);
insert into street values (99);
commit;
table street;

-- A table cannot change under its own session's cursor.
begin;
declare reading cursor for select id from town order by id;
fetch reading;
savepoint s;
truncate town;
rollback to s;
alter table town add extra int;
rollback to s;
create index on town (id, zip);
rollback to s;
drop table town cascade;
rollback to s;
fetch reading;
close reading;
alter table town add extra int;
commit;
