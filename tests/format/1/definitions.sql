-- What definitions.tar.xz holds: SQL that format 1 stored as text, and whose meaning then drifted.
create function tag(anyelement) returns text immutable language sql as $$ select 'old' || $1 % 100 $$;
create table tagged (id int primary key, label text default tag(0) check (tag(id) like '%'));
create index tagged_by_tag on tagged (tag(id));
create table clashing (id int);
create unique index clashing_by_tag on clashing (tag(id));
create view tag_view as select tag(1);
create view over_tag_view as select upper(tag) from tag_view;
create function tag_body(n int) returns text return tag(n);
insert into tagged (id) select generate_series(1, 1000);
insert into clashing values (1);
create function tag(int) returns text immutable language sql as $$ select 'new' || $1 $$;
insert into tagged (id) select generate_series(1001, 2000);
insert into clashing values (101);

create table named ();
create view lost as select '{named}'::regclass[];
alter table named rename to renamed;

create table lhs (a int);
create table rhs (b int);
create view shifted as select * from (lhs cross join rhs) j(p, q);
alter table lhs add extra int;

create database closed;
\connect closed
create view answer as select 42 as n;
\connect postgres
alter database closed allow_connections false;
alter role postgres set default_transaction_read_only = on;
