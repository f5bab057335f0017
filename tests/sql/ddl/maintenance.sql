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
