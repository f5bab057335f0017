create table parent (id int primary key, code text unique, plain int, late int unique deferrable);
create table child (id int, parent_id bigint references parent, code varchar(5) references parent (code));
insert into parent values (1, 'a', 1, 1);
insert into child values (1, 1, 'a');
insert into child values (1, 2, 'a');
insert into child values (1, 1, 'b');
create table tree (id int, up int references tree (id) on delete cascade, primary key (id));

create table bad (a int references nowhere);
create table bad (a int references child);
create table bad (a int references parent (plain));
create table bad (a int references parent (late));
create table bad (a int references parent (z));
create table bad (a text references parent);
create table bad (a numeric references parent);
create table bad (a int, b int, foreign key (a, b) references parent);
create table bad (a int, b int, foreign key (a) references parent on delete set null (b));
create temp table bad (a int references parent);
create unlogged table loose (id int primary key);
create table bad (a int references loose);
alter table parent set unlogged;

-- Existing rows are checked, unless that is put off.
alter table child add foreign key (id) references loose;
insert into child values (5, null, null);
alter table child add foreign key (id) references parent;
alter table child add constraint later foreign key (id) references parent not valid;
insert into child values (6, null, null);
alter table child validate constraint later;
delete from child where id = 5;
alter table child validate constraint later;
alter table child alter constraint later deferrable initially deferred;
begin;
insert into child values (7, null, null);
insert into parent values (7);
commit;
begin;
insert into child values (8, null, null);
alter table child add column more int;
rollback;
alter table child disable trigger all;
insert into child values (9, 9, '9');
alter table child enable trigger all;
delete from child where id = 9;

\set VERBOSITY default
truncate parent;
drop table parent;
alter table parent drop constraint parent_pkey;
alter table parent drop column code;
\set VERBOSITY verbose
alter table parent alter id type bigint;
alter table parent alter id type text;
alter table parent alter id type int using id + 100;
truncate parent cascade;
select count(*) from child;
alter table parent drop column code cascade;
insert into child (code) values ('z');
drop table parent cascade;
insert into child values (1, 1, 'a');

create table twice_parent (a int, b int, primary key (a, b));
create table twice_child (a int, b int, foreign key (a, b) references twice_parent on delete set null (b, b));
insert into twice_parent values (1, 2);
insert into twice_child values (1, 2);
delete from twice_parent;
select * from twice_child;
