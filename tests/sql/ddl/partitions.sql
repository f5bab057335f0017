-- Keys.
create table bad (a int) partition by range (z);
create table bad (a int) partition by sideways (a);
create table bad (a int, b int) partition by list (a, b);
create table bad (a int) partition by range ((1));
create table bad (a int) partition by range ((a + random()));
create table bad (a int) partition by range ((sum(a)));
create table bad (a int) partition by range (((select 1)));
create table bad (a int) partition by range (ctid);
create table bad (a json) partition by range (a);
create table bad (a json) partition by hash (a);
create table bad (a int, b int generated always as (a + 1) stored) partition by range (b);
create table bad (a int, check (a > 0) no inherit) partition by range (a);
create table bad (a int, b int primary key) partition by range (a);
create table bad (a int unique) partition by range ((a + 1));
create table bad (a int) partition by range (a) with (fillfactor = 50);

-- Bounds.
create table r (a int not null, b text default 'none', c numeric(6, 2) check (c >= 0)) partition by range (a);
create table r1 partition of r for values from (minvalue) to (0);
create table r2 partition of r for values from (0) to (5 + 5);
create table r3 partition of r (b default 'three', c not null, check (a <> 15)) for values from ('10') to (20.4);
create table if not exists r3 partition of r for values from (10) to (20);
create table bad partition of r for values from (19) to (30);
create table bad partition of r for values from (-5) to (-4);
create table bad partition of r for values from (30) to (30);
create table bad partition of r for values from (40) to (30);
create table bad partition of r for values from (null) to (30);
create table bad partition of r for values from (30, 1) to (40, 1);
create table bad partition of r for values from ('x') to (40);
create table bad partition of r for values from (true) to (40);
create table bad partition of r for values from (a) to (40);
create table bad partition of r for values from ((select 30)) to (40);
create table bad partition of r for values in (30);
create table bad partition of r for values with (modulus 2, remainder 0);
create table bad partition of r (z default 1) for values from (30) to (40);
create table bad partition of r (b default 'x', b not null) for values from (30) to (40);
create table bad partition of r1 for values from (30) to (40);
create table bad partition of nowhere default;
create temp table bad partition of r for values from (30) to (40);
create table rd partition of r default;
create table bad partition of r default;
insert into r values (35, 'stray', 1);
create table bad partition of r for values from (30) to (40);
create table r4 partition of r for values from (40) to (maxvalue) partition by list (b);
create table r4a partition of r4 for values in ('a', 'b', 'a', null);
create table r4b partition of r4 for values in ('it''s') partition by hash (c, a);
create table bad partition of r4 for values in ('z', 'b');
create table bad partition of r4 for values in (null);
create table h0 partition of r4b for values with (modulus 2, remainder 0);
create table h1 partition of r4b for values with (modulus 4, remainder 1);
create table bad partition of r4b for values with (modulus 8, remainder 4);
create table bad partition of r4b for values with (modulus 3, remainder 1);
create table bad partition of r4b for values with (modulus 4, remainder 4);
create table bad partition of r4b for values with (modulus 0, remainder 0);
create table bad partition of r4b default;
create table m (a int, d date, t text) partition by range (a, d, lower(t));
create table m1 partition of m for values from (minvalue, minvalue, minvalue) to (1, '2020-01-01', 'k');
create table m2 partition of m for values from (1, '2020-01-01', 'k') to (5, maxvalue, maxvalue);
create table bad partition of m for values from (6, minvalue, 'a') to (7, maxvalue, maxvalue);
create table md partition of m default;
create table flags (f bool, n numeric, big bigint) partition by list (f);
create table flags_t partition of flags for values in (true) partition by list (n);
create table flags_n partition of flags_t for values in (1, -2.50, 3e3) partition by range (big);
create table flags_b partition of flags_n for values from (-1) to (9000000000);
create table flags_d partition of flags default;

-- What the catalogs and psql say.
select relname, relkind, relispartition, relhassubclass, pg_get_expr(relpartbound, oid), pg_get_partkeydef(oid)
from pg_class where relnamespace = 'public'::regnamespace order by 1;
select relname, pg_get_partition_constraintdef(oid) from pg_class
where relname in ('r', 'r1', 'r2', 'r4', 'r4a', 'r4b', 'rd', 'm1', 'm2', 'md', 'flags_n', 'flags_b', 'flags_d') order by 1;
select inhrelid::regclass::text, inhparent::regclass, inhseqno, inhdetachpending from pg_inherits order by 1;
select partrelid::regclass::text, partstrat, partnatts, partdefid::regclass, partattrs, pg_get_expr(partexprs, partrelid)
from pg_partitioned_table order by 1;
select * from pg_partition_tree('r') order by level, relid::text;
select * from pg_partition_ancestors('h1');
select pg_partition_root('h1'), pg_partition_root('r'), pg_partition_root('pg_class');
select table_name, table_type from information_schema.tables where table_name in ('r', 'r1') order by 1;
select tablename from pg_tables where tablename in ('r', 'r1') order by 1;
select attname, attislocal, attinhcount from pg_attribute where attrelid = 'r3'::regclass and attnum > 0 order by attnum;
select conname, conislocal, coninhcount from pg_constraint where conrelid = 'r3'::regclass order by 1;
select pg_relation_size('r');
\d r
\d+ r
\d r3
\d+ r4
\d+ m2
\dP
\dPtn
\dt r*
drop table m, flags;

-- Indexes and constraints reach every partition, present and future.
create index on r (b);
create unique index bad on r (a);
alter table r add primary key (a, b, c);
create index concurrently on r (c);
create index own on r2 (lower(b)) where a > 3;
create index lowered on r (lower(b)) where a > 3;
create table r5 partition of r for values from (20) to (30);
select indexrelid::regclass::text, indrelid::regclass, indisvalid, indisprimary, relkind, relispartition,
       (select inhparent::regclass from pg_inherits where inhrelid = indexrelid)
from pg_index join pg_class c on c.oid = indexrelid where relnamespace = 'public'::regnamespace order by 1;
select indexdef from pg_indexes where tablename in ('r', 'r5') order by 1;
\d r5
\d lowered
\d own
drop index own;
drop index r5_pkey;
drop index concurrently lowered;
alter table r5 drop constraint r5_pkey;
alter table r5 drop constraint r_c_check;
alter table r5 rename constraint r_c_check to other;
alter table r rename constraint r_c_check to positive;
insert into r values (21, 'x', -1);
reindex table r;
reindex index lowered;
reindex index concurrently lowered;
drop index lowered;
alter table r drop constraint r_pkey;
select count(*) from pg_indexes where schemaname = 'public';
alter table only r drop constraint positive;
alter table only r add check (a <> 99);
alter table r add constraint not35 check (a <> 35);
alter table r add constraint not35 check (a <> 35) not valid;
insert into r values (35, 'again', 1);
alter table r validate constraint not35;
update r set a = 36;
alter table r validate constraint not35;
select count(*), bool_and(convalidated) from pg_constraint where conname = 'not35';
alter table r drop constraint not35;
drop table r;
select count(*) from pg_class where relnamespace = 'public'::regnamespace;

-- An index put together piece by piece.
create table p (a int, b int) partition by list (a);
create table p1 partition of p for values in (1);
create table p2 partition of p for values in (2);
create index whole on only p (b);
create index part1 on p1 (b);
create index concurrently part2 on p2 (b);
create index wrong on p2 (a);
alter index whole attach partition wrong;
alter index whole attach partition part1;
alter index whole attach partition part1;
select indisvalid from pg_index where indexrelid = 'whole'::regclass;
alter index whole attach partition part2;
select indisvalid from pg_index where indexrelid = 'whole'::regclass;
alter index part1 attach partition part2;
\set VERBOSITY sqlstate
alter table p attach partition part1 for values in (3);
alter index p attach partition p1;
\set VERBOSITY verbose
alter table only p add primary key (a);
alter table p alter a set not null;
alter table only p add primary key (a);
alter table p1 add primary key (a);
alter table p2 add primary key (a);
alter index p_pkey attach partition p1_pkey;
alter index p_pkey attach partition p2_pkey;
\d p
drop table p;

-- ATTACH and DETACH.
create table p (a int not null, b text, c int constraint small check (c < 100), primary key (a)) partition by range (a);
create index on p (b);
create table x (a int not null, b text);
alter table p attach partition x for values from (0) to (10);
alter table x add c bigint;
alter table p attach partition x for values from (0) to (10);
alter table x drop c, add c int, add d int;
alter table p attach partition x for values from (0) to (10);
alter table x drop d;
alter table p attach partition x for values from (0) to (10);
alter table x add constraint small check (c < 50);
alter table p attach partition x for values from (0) to (10);
alter table x drop constraint small, add constraint small check (c < 100), alter a drop not null;
alter table p attach partition x for values from (0) to (10);
alter table x alter a set not null;
insert into x values (1, 'one', 1), (10, 'ten', 10), (1, 'again', 1);
alter table p attach partition x for values from (0) to (11);
delete from x where b = 'again';
alter table p attach partition x for values from (0) to (10);
alter table p attach partition x for values from (0) to (11);
alter table p attach partition x for values from (20) to (30);
alter table p attach partition p for values from (20) to (30);
alter table x attach partition p for values from (20) to (30);
create view v as select * from p;
\set VERBOSITY sqlstate
alter table p attach partition v for values from (20) to (30);
\set VERBOSITY verbose
create table y (c int constraint small check (c < 100), b text, a int not null) partition by hash (a);
create table y0 partition of y for values with (modulus 1, remainder 0);
insert into y values (5, 'far', 99);
alter table p attach partition y for values from (20) to (30);
update y set a = 25;
alter table p attach partition y for values from (20) to (30);
alter table y attach partition p for values with (modulus 2, remainder 0);
select tableoid::regclass, * from p order by a;
\d y0
begin;
alter table p detach partition y;
select * from v order by a;
create table z partition of p for values from (20) to (50);
insert into p values (25, 'new', 0);
rollback;
select * from v order by a;
alter table p detach partition y0;
alter table x detach partition y0;
alter table p detach partition nowhere;
begin;
alter table p detach partition x concurrently;
rollback;
alter table p detach partition x concurrently;
select count(*) from v;
alter table p detach partition y;
insert into y values (1, 'free', 500);
\d y
alter table y drop constraint small, drop constraint y_pkey;
\d y0
create table pd partition of p default;
insert into p values (3, 'three', 3);
alter table p attach partition x for values from (0) to (11);
drop table p, x, y cascade;

-- ALTER TABLE.
create table p (id int generated always as identity, k int, v text, n serial, twice int generated always as (k * 2) stored) partition by list (k);
create table p1 partition of p for values in (1);
create table p2 (twice int generated always as (k * 2) stored, n int not null, v text, k int, id int not null);
alter table p attach partition p2 for values in (2);
create index on p (v);
insert into p (k, v) values (1, '10'), (2, '20');
insert into p1 (k) values (1);
insert into p1 (id, k) values (100, 1);
alter table p add w int not null default 7 check (w > 0);
alter table p add stamp bigserial, add half numeric generated always as (k / 2.0) stored;
alter table p add other int generated always as identity;
alter table p add u int unique;
alter table p add nn int not null;
alter table p add if not exists w int;
alter table p1 add z int;
alter table only p add z int;
select * from p order by id;
alter table p alter v type int using v::int + 1;
select * from p2 where v = 21;
alter table p alter k type bigint;
alter table p1 alter v type text;
alter table only p alter v type text;
alter table p drop k;
alter table p1 drop v;
alter table only p drop v;
alter table p drop half, drop stamp, drop twice;
alter table p rename v to value;
alter table p rename k to key;
alter table p1 rename value to v;
alter table only p rename value to v;
alter table p alter value set not null;
alter table p alter value set default 5, alter w drop not null;
alter table only p alter w set default 8;
alter table only p alter w set not null;
alter table only p alter n drop not null;
alter table p1 alter n drop not null;
alter table p2 rename to second;
create schema elsewhere;
alter table second set schema elsewhere;
insert into p (key) values (2) returning *;
\d+ p
\d elsewhere.second
alter table p set (fillfactor = 50);
alter table p1 set (fillfactor = 50);
alter table p cluster on p_v_idx;
comment on table p is 'all of it';
create table copy_of (like p including all);
\d copy_of
analyze p;
vacuum full p;
vacuum analyze p;
select count(*) from p;
begin;
lock only p in share mode;
lock p in exclusive mode;
select relation::regclass::text, mode from pg_locks
where mode in ('ShareLock', 'ExclusiveLock') and locktype = 'relation' and pid = pg_backend_pid() order by 1, 2;
rollback;
truncate only p;
begin;
truncate p restart identity;
insert into p (key) values (1) returning id, n;
rollback;
truncate p1;
select key, id from p order by id;
create view of_part as select * from p1;
drop table p;
drop table p1 cascade;
insert into p (key) values (1);
drop schema elsewhere cascade;
select * from p;
drop table p, copy_of;

-- A key that is an expression follows its columns and functions.
create function bucket(int) returns int immutable language sql as 'select $1 / 10';
create table e (a int, b int) partition by list (bucket(a));
create table e0 partition of e for values in (0) partition by range ((a + b));
create table e00 partition of e0 default;
alter table e rename a to first;
alter function bucket rename to tens;
select pg_get_partkeydef('e'::regclass), pg_get_partkeydef('e0'::regclass);
insert into e values (5, 5);
alter table e drop b;
alter table e alter b type bigint;
alter table e drop first;
drop function tens;
drop function tens cascade;
create type mood as enum ('low', 'fair', 'high');
create table moods (m mood, n int) partition by range (m);
create table sad partition of moods for values from ('low') to ('high');
alter type mood add value 'meh' before 'fair';
alter type mood rename value 'low' to 'down';
insert into moods values ('meh'), ('down');
insert into moods values ('high');
select pg_get_expr(relpartbound, oid) from pg_class where relname = 'sad';
drop type mood cascade;
select count(*) from pg_class where relname in ('moods', 'sad');

-- Temporary ones.
create temp table tp (a int) partition by list (a);
create table bad partition of tp for values in (1);
create temp table tp1 partition of tp for values in (1) on commit delete rows;
create temp table tp2 partition of tp for values in (2);
insert into tp values (1), (2);
select * from tp;
begin;
create temp table gone (a int) partition by list (a) on commit drop;
create temp table gone1 partition of gone for values in (1);
commit;
select count(*) from pg_class where relname like 'gone%';

-- Only the named table's privileges count.
create role partition_user;
create table p (a int, b int) partition by list (a);
create table p1 partition of p for values in (1);
create table p2 partition of p for values in (2);
create table p3 (a int, b int);
grant select, insert, update, delete, truncate on p to partition_user;
grant create on schema public to partition_user;
set role partition_user;
insert into p values (1, 1);
update p set a = 2 returning *;
select * from p for update;
select * from p2;
truncate p;
create table mine partition of p for values in (4);
create table mine (a int, b int) partition by list (a);
alter table mine attach partition p3 for values in (3);
alter table p detach partition p1;
reset role;
drop owned by partition_user;
drop role partition_user;

-- A partition may repeat its parent's check, and its unfinished index is adopted.
create table nest (a int, constraint positive check (a > 0)) partition by range (a);
create table nest1 partition of nest (constraint positive check (a > 0)) for values from (0) to (10) partition by range (a);
create table nest2 partition of nest (constraint positive check (a > 1)) for values from (10) to (20);
create table nest11 partition of nest1 for values from (0) to (5);
create index on only nest1 (a);
create index on nest (a);
select indexrelid::regclass, indisvalid from pg_index where indrelid::regclass::text like 'nest%' order by indexrelid::regclass::text;
create index on nest11 (a);
alter index nest1_a_idx attach partition nest11_a_idx;
select indexrelid::regclass, indisvalid from pg_index where indrelid::regclass::text like 'nest%' order by indexrelid::regclass::text;
