-- VACUUM, REINDEX, REFRESH and the corners of ALTER TABLE.
create table tags (t text, n int) with (fillfactor = 50);
insert into tags values ('x', 1), ('x', 1);
analyze tags (t, t);
vacuum (full, process_toast false) tags;
alter table tags reset (fillfactor = 10);

create table local_check (a int check (a > 0) no inherit);
create table copied (like local_check including all) partition by list (a);

-- ALTER CONSTRAINT starts at the top, and reaches copies that have other names.
create table keys (id int primary key);
create table refs (id int constraint top references keys) partition by list (id);
create table refs_1 (id int constraint own references keys);
alter table refs attach partition refs_1 default;
alter table refs alter constraint top deferrable initially deferred;
select conname, condeferred from pg_constraint where contype = 'f' order by 1;

-- A rewrite leaves a unique index invalid if it was so.
create unique index concurrently tags_t on tags (t);
vacuum full tags;
insert into tags values ('y', 2);
select indisvalid from pg_index where indexrelid = 'tags_t'::regclass;

create materialized view copy_of_tags as select * from tags where n = 2;
create unique index on copy_of_tags (t);
insert into tags values ('y', 2);
refresh materialized view concurrently copy_of_tags;
drop materialized view copy_of_tags;
delete from tags where t = 'y' or ctid = (select min(ctid) from tags);
reindex index tags_t;
select indisvalid from pg_index where indexrelid = 'tags_t'::regclass;

create index on refs (id);
begin;
reindex table refs;
rollback;

create table stored (a text);
alter table stored alter a set storage main;
create table stored_alike (like stored including storage);
select attstorage from pg_attribute where attrelid = 'stored_alike'::regclass and attnum = 1;

-- USING reads the row as it was before the statement.
create table merged (a int, b text);
insert into merged values (1, 'one');
alter table merged add c text default 'late';
alter table merged alter a type text using a || b || c, drop b, drop c;
table merged;

-- A partition stays while any key leads to it, valid or not.
create table orders (id int primary key) partition by list (id);
create table orders_1 partition of orders for values in (1);
create table orders_2 partition of orders for values in (2);
insert into orders values (1), (2);
create table lines (id int);
insert into lines values (1), (9);
alter table lines add foreign key (id) references orders not valid;
\set VERBOSITY sqlstate
alter table orders detach partition orders_1;
alter table orders detach partition orders_2;
