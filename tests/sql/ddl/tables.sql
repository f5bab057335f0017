-- Creating, emptying and dropping tables, with their keys, checks and defaults.
create table t (a int primary key, b text not null default 'x', c int check (c > 0), d int unique);
create table t (a int);
create table if not exists t (a int);
insert into t (a, c, d) values (1, 1, 1), (2, null, null), (3, 2, null);
insert into t (a) values (1);
insert into t (a, d) values (4, 1);
insert into t (a, b) values (4, null);
insert into t (a) values (null);
insert into t (a, c) values (4, 0);
select * from t order by a;
truncate t;
insert into t (a) values (1);
select * from t;
drop table t;
drop table t;
drop table if exists t, nowhere.t;

-- Bad definitions.
create table bad (a int, a text);
create table bad (xmin int);
create table bad (a nosuchtype);
create table bad (a void);
create table bad (a int primary key, b int primary key);
create table bad (a int, primary key (b));
create table bad (a int, unique (a, a));
create table bad (a json primary key);
create table bad (a int default 'x');
create table bad (a int default b, b int);
create table bad (a int check (a));
create table bad (a int check (a > (select 1)));
create table bad (a int constraint c check (a > 0), constraint c check (a < 9));
create table bad (a int collate "C");
create table bad (a int) with (fillfactor = 5);
create table bad (a int) with (fillfactor = full);
create table bad (a int) with (colour = 1);
create table bad (a int) on commit drop;
create table bad (a int) tablespace nowhere;
create table nowhere.bad (a int);
create table pg_catalog.bad (a int);
select * from bad;

-- Generated names.
create table n (a int, b int, check (a > 0), check (a < 9), check (a <> b), unique (a, b), unique (a, b));
insert into n values (0, 1);
insert into n values (9, 1);
insert into n values (1, 1);
insert into n values (1, 2), (1, 2);
create table m_pkey ();
create table m (a int primary key);
insert into m values (1), (1);
create table a_table_with_a_name_that_is_just_about_as_long_as_it_can_be_xyz (
  a_column_with_a_name_that_is_also_rather_long int unique);
insert into a_table_with_a_name_that_is_just_about_as_long_as_it_can_be_xyz values (1), (1);

-- Keys added later.
create unlogged table u (a int, b int) with (fillfactor = 100);
insert into u values (1, 1), (1, 2), (null, 3);
\set VERBOSITY default
alter table u add primary key (a);
delete from u where b = 2;
alter table u add primary key (a);
\set VERBOSITY verbose
delete from u where b = 3;
alter table u add primary key (a);
alter table u add primary key (b);
insert into u values (1, 5);
insert into u values (null, 5);
select * from u where a = 1;

-- All of it is transactional.
begin;
create table fresh (a int primary key);
insert into fresh values (1);
savepoint s;
drop table fresh;
truncate u;
create table fresh (b text);
rollback to s;
select * from fresh;
select * from u;
drop table u;
rollback;
select * from fresh;
select * from u;
begin read only;
create table fresh (a int);
rollback;

vacuum u;
vacuum full u;
vacuum analyze;
analyze u (a);
analyze u (z);
vacuum nowhere;
checkpoint;
select * from u where a = 1;
begin;
vacuum;
rollback;
begin;
create database never;
rollback;
lock table u;

-- Copies.
create table copied (x) as select a, b + 1 as y, 'v'::varchar(3) as z from u;
select * from copied;
insert into copied values (2, 2, 'long');
create table hollow as select * from u with no data;
select count(*) from hollow;
create table if not exists hollow as select 1;
create table bad (p, q) as select 1;
create table bad as select 1 as a, 2 as a;
create table model (gone int, id int generated always as identity (start 5) primary key,
  v int default 7 check (v > 0), w int generated always as (v * 2) stored);
alter table model drop column gone;
create unique index on model ((v + 1)) where w > 0;
create table everything (extra text, like model including all);
insert into everything default values returning *;
insert into everything default values;
insert into everything (v) values (0);
create table bare (like model);
insert into bare (id) values (1), (1) returning *;
insert into bare default values;
