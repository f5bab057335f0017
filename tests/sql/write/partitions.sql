create table p (id int, k int, v text default 'none' check (v <> 'bad'), twice int generated always as (id * 2) stored,
                primary key (id, k)) partition by range (k);
create table low partition of p for values from (0) to (10);
create table mid (v text constraint p_v_check check (v <> 'bad'), gone int, twice int generated always as (id * 2) stored,
                  k int not null, id int not null, check (id <> 13));
alter table mid drop gone;
alter table p attach partition mid for values from (10) to (20);
create table high partition of p for values from (20) to (30) partition by list (id);
create table high1 partition of high for values in (1, 2, 3);
create view everything as select tableoid::regclass as home, * from p order by id, k;

\set VERBOSITY default
insert into p (id, k) values (1, 1), (2, 11), (3, 21) returning tableoid::regclass, *;
insert into p (id, k) values (4, 30);
insert into p (id, k) values (4, null);
insert into p (id, k) values (4, 21);
insert into p (id, k) values (null, 11);
insert into p (id, k) values (13, 11);
insert into p values (4, 11, 'bad');
insert into p (id, k) values (2, 11);
insert into low (id, k) values (4, 11);
insert into high (id, k) values (1, 11);
insert into high1 (id, k) values (1, 11);
insert into high1 (id, k) values (4, 21);
insert into mid (id, k) values (4, 12) returning *;

-- Rows move.
update p set k = k + 10 where id < 3 returning tableoid::regclass, *;
update p set k = 99 where id = 1;
update p set k = 25 where id = 4;
update p set k = 11, id = 13 where id = 3;
update p set k = 12, id = 4 where id = 3;
update p set v = 'bad' where id = 4;
update mid set k = 1;
update high set k = 1;
update high set id = 9;
\set VERBOSITY verbose
update only p set v = 'x';
delete from only p;
update p set k = 29 - k, v = v || '!' where id <> 4;
table everything;
update p set k = s.k from (values (1, 5), (1, 5), (4, 6)) s (id, k) where p.id = s.id;
update p set v = (select count(*) from p other where other.k < p.k);
with moved as (delete from p where k = 5 returning id, k) insert into p (id, k) select id, k + 10 from moved returning *;
begin;
update p set k = 0;
savepoint here;
update p set k = 10 + id;
rollback to here;
table everything;
rollback;
delete from p using (values (4)) s (id) where p.id = s.id returning tableoid::regclass, p;
table everything;
create view small as select id, k from p where id < 10 with check option;
insert into small values (5, 15) returning *;
update small set k = 1, id = 50 where id = 5;
update small set k = 1 where id = 5;

-- ON CONFLICT and MERGE.
insert into p values (1, 15, 'up'), (6, 16, 'new'), (5, 1, 'up') on conflict (id, k)
do update set v = p.v || excluded.v || excluded.twice returning tableoid::regclass, *;
insert into p values (1, 15), (7, 7) on conflict do nothing returning id;
insert into p values (1, 15) on conflict on constraint p_pkey do update set k = 16 where p.v like '%up%' returning *;
insert into p values (1, 16) on conflict (id, k) do update set k = 1;
insert into p values (1, 16) on conflict (id, k) do update set k = 99;
insert into p values (1, 16), (1, 16) on conflict (id, k) do update set v = 'x';
insert into p values (1, 16) on conflict (id) do nothing;
create unique index on low (v) where id > 7;
insert into p values (8, 1, 'same'), (9, 1, 'same') on conflict do nothing;
insert into p values (9, 1, 'same') on conflict (id, k) do nothing;
merge into p using (values (1, 2), (6, null), (7, 7), (10, 19)) s (id, k) on p.id = s.id
when matched and s.k is null then delete
when matched then update set k = s.k, v = 'merged'
when not matched then insert (id, k) values (s.id, s.k);
merge into p using (values (77, 77)) s (id, k) on p.id = s.id when not matched then insert values (s.id, s.k);
merge into p using (values (1, 12), (1, 13)) s (id, k) on p.id = s.id when matched then update set k = s.k;
table everything;

-- COPY and long inserts.
truncate p;
copy p (id, k) from stdin;
1	1
2	11
3	21
4	2
\.
copy p (id, k) from stdin where k > 5;
5	3
5	13
\.
copy p (id, k) from stdin;
6	1
6	31
\.
copy p (id, k) from stdin;
7	1
2	11
8	1
\.
copy low (id, k) from stdin;
7	11
\.
copy p to stdout;
copy (table everything) to stdout;
insert into p (id, k) select i, i % 20 from generate_series(100, 3000) i;
with added as (insert into p (id, k) select i, i / 50 % 20 from generate_series(4000, 5000) i returning tableoid, twice)
select tableoid::regclass::text, count(*), sum(twice) from added group by 1 order by 1;
insert into p (id, k) select i, i % 20 from generate_series(6000, 7000) i union all select 100, 0;
update p set k = 19 - k where k < 20;
select home::text, count(*), sum(twice) from everything group by 1 order by 1;
drop table p cascade;

-- Foreign keys, in both directions.
create table kinds (id int primary key);
insert into kinds values (1), (2), (3);
create table owners (id int primary key, kind int references kinds on delete cascade on update cascade) partition by range (id);
create table owners1 partition of owners for values from (0) to (10);
create table owners2 (kind int, id int not null);
insert into owners2 values (9, 10);
alter table owners attach partition owners2 for values from (10) to (20);
update owners2 set kind = 1;
alter table owners attach partition owners2 for values from (10) to (20);
create table pets (id int, owner int references owners on update cascade) partition by list (owner);
create table pets1 partition of pets for values in (1, 2, 3);
create table pets_rest partition of pets default;
create table notes (owner int references owners on delete set null deferrable);
insert into owners values (1, 1), (2, 2), (11, 3);
insert into owners values (3, 9);
insert into pets values (1, 1), (2, 11), (3, null);
insert into pets values (4, 12);
insert into notes values (2), (10);
update owners set id = 12 where id = 1;
select tableoid::regclass, * from pets order by id;
update owners set id = 13 where id = 2;
-- PostgreSQL's texts name a hidden constraint of the partition.
\set VERBOSITY sqlstate
delete from owners where id = 11;
delete from owners2 where id = 11;
alter table owners detach partition owners2;
\set VERBOSITY verbose
update kinds set id = 4 where id = 3;
delete from kinds where id = 2;
select * from owners order by id;
select * from notes order by 1;
begin;
set constraints all deferred;
insert into notes values (5);
update owners set id = 6 where id = 10;
insert into owners values (5, 1), (10, 1);
commit;
begin;
set constraints notes_owner_fkey deferred;
insert into notes values (7);
commit;
drop table owners2;
truncate owners2;
truncate kinds;
alter table pets1 drop constraint pets_owner_fkey;
alter table pets add foreign key (id) references kinds;
alter table only pets add foreign key (id) references kinds;
\d owners
\d pets1
\d kinds
alter table pets detach partition pets_rest;
insert into pets_rest values (9, 99);
\set VERBOSITY sqlstate
delete from owners where id = 11;
\set VERBOSITY verbose
truncate owners cascade;
drop table owners;
drop table owners, pets, pets_rest, notes, kinds;
create table tree (id int primary key, up int references tree on delete cascade) partition by hash (id);
create table tree0 partition of tree for values with (modulus 2, remainder 0);
create table tree1 partition of tree for values with (modulus 2, remainder 1);
insert into tree select i, nullif(i / 2, 0) from generate_series(1, 50) i;
insert into tree values (99, 98);
delete from tree where id = 2;
select count(*) from tree;
create table threads (k int, id numeric, up numeric, primary key (k, id), foreign key (k, up) references threads) partition by list (k);
alter table threads alter up type uuid;
create table threads1 partition of threads for values in (1);
create table threads2 partition of threads for values in (2);
insert into threads values (1, 1, null), (1, 2, 1), (2, 1, null), (2, 2, 1);
alter table threads alter id type int, alter up type int;
\set VERBOSITY sqlstate
alter table threads alter up type bigint using up + 5;
\set VERBOSITY verbose
alter table threads alter up type text;
update threads set k = 2, id = 3 where k = 1 and id = 2 returning *;
create table late (a int, b int, unique (a, b) deferrable initially deferred) partition by list (a);
create table late1 partition of late for values in (1);
begin;
insert into late values (1, 1), (1, 1);
commit;
begin;
set constraints late_a_b_key immediate;
insert into late values (1, 1), (1, 1);
rollback;

-- Triggers.
create table t (k int, v text) partition by list (k);
create table t1 partition of t for values in (1);
create table t2 (v text, k int);
create function tell() returns trigger language plpgsql as $$
begin
  raise notice '% % % % on %: % -> %', tg_name, tg_when, tg_level, tg_op, tg_table_name, old, new;
  if tg_op = 'DELETE' then return old; end if;
  if new.v = 'skip' then return null; end if;
  if new.v = 'jump' then new.k := 3 - new.k; end if;
  return new;
end $$;
create trigger a before insert or update or delete on t for each row execute function tell();
create trigger b after insert or update or delete on t for each row execute function tell();
create trigger c after update of v on t for each row when (new.v = 'seen') execute function tell();
create trigger s after insert or update or delete or truncate on t execute function tell();
create trigger own after insert or update or truncate on t1 execute function tell();
alter table t attach partition t2 for values in (2);
\set SHOW_CONTEXT never
insert into t values (1, 'x'), (2, 'skip');
insert into t values (1, 'jump');
update t set k = 2;
update t set v = 'seen';
update t set v = 'jump';
delete from t;
truncate t;
drop trigger a on t1;
alter trigger a on t rename to z;
alter table t disable trigger b;
insert into t2 values ('direct', 2);
\d t2
alter table t detach partition t2;
drop trigger z on t;
select tgrelid::regclass, tgname, tgenabled, tgparentid <> 0 from pg_trigger where not tgisinternal order by 1, 2;
