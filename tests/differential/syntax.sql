-- Rare forms, one to a line, valid or not. test_syntax.py only parses them.

-- Tokens
select 0x, 1
select 0o8
select 0b_
select 0x_1f, 0O17, 0B1_0, 1_0.0_1e1_0, .5, 5., 1e-3
select 1__0
select 1_
select 1._5
select 1e+
select 1.e
select 1..2
select $1a
select $1_0
select $99999999999
select $a
select $a$ x $b$
select ""
select u&""
select "a
select b'01
select x'0f
select e'a\'
select 1 /* /* */
select e'\u12'
select e'\u0000'
select e'\ud800'
select e'\ud800x'
select e'\ud800\u0041'
select e'\udc00'
select e'\ud83d\ude00\U0001F600\x41\101\q'
select e'\U00110000'
select e'\0'
select u&'\00'
select u&'\d800'
select u&'\d800x'
select u&'a\+110000'
select u&'!0041' uescape '!', u&"!0041" uescape '!'
select u&'a' uescape 'ab'
select u&'a' uescape '+'
select u&'a' uescape 1
select n'a', b'1' , x'f'
select 1 @@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@ 2
select 1 != 2, 1 <-2, 1 @- 2, {
select a => 1

-- Expressions
select 1 and, 2 or, 3 is, 4 in, 5 like, 6 between, 7 at, 8 collate, 9 operator, 10 not, 11 similar
select 1 or 2 and
select 1 < 2 < 3
select 1 is null is null + 1 :: int
select 1 is distinct from 2 is null
select a like b like c
select a not ilike b escape c in (1)
select a not similar to b escape c, a like any (b), a not like all (select 1)
select a between symmetric b is distinct from c and d, a not between asymmetric 1 < 2 and 3
select a between b is null and c
select a = not b = c, - not a, ~ a + b, operator (s.+) a operator (-) b
select a at local at time zone b collate s.c, a isnull notnull
select a is not nfkc normalized, a is normalized, a is not document, a is not unknown
select (a, b) overlaps row (c, d), ((a, b) overlaps (c, d))
select ((a, b)) overlaps (c, d)
select (a, b, c) overlaps (c, d)
select (a, b) overlaps row (c)
select unique nulls not distinct (select 1)
select a.*.b
select (a).*[1]
select $1[1:2][:][3:].b.*, (select 1).a, ((select 1) order by 1 limit 1)[1]
select a in ((select 1) union (select 2)), a = any ((values (1))), a in ((select 1), 2), (values)
select array[[1], [2]], array[], array((select 1)), exists ((table t)), exists, row, row ()
select double precision '1', double '1', national char varying (1) 'a', nchar 'a', bit varying (1) '1'
select time (1) with time zone 'a', timestamp without time zone 'a', interval (1) 'a', dec (1, 2) '1'
select interval '1' day to second (3), interval '1' year to month, interval '1' minute to second
select s.t (1, 2) 'a', left 'a', left (1), current_schema (), collation for (a), time, national, "int"
select f (a => 1) 'a'
select f (1 order by 1) 'a'
select a :: setof int array [1], a :: float (24) [] [1], a :: interval hour to minute, a :: s.t.u (a)
select a :: float (0)
select f (all 1), f (distinct 1, 2 order by 1 using operator (<) nulls last), f (a := 1, variadic b => 2)
select f (*) filter (where true) over w, f (1) within group (order by 1) over (w partition by 1)
select f (distinct 1) within group (order by 1)
select f () over (order by 1 groups between unbounded preceding and 1 following exclude no others)
select f () over (rows between current row and 1 preceding), 1
select f () over (range unbounded + 1 preceding exclude current row) window w as (), v as (w)
select extract ('a' from b), extract (epoch from b), normalize (a, nfd), treat (a as int), nullif (a, b)
select overlay (a placing b from c for d), overlay (), overlay (a => 1, b), position (a || b in c)
select substring (a similar b escape c), substring (a for b from c), substring (a similar to b), substring ()
select trim (both from a, b), trim (leading a from b), trim (a, b), current_time (1), grouping (a, b)
select xmlelement (name a, xmlattributes (1 as b, c), 2), xmlpi (name a, 1), xmlforest (a as b), xmlconcat (a)
select xmlroot (a, version no value, standalone no value), xmlparse (content a strip whitespace)
select xmlserialize (document a as text no indent), xmlexists (a passing by value b by ref)

-- Queries
select distinct on (a) b into local temp table t from u group by distinct (), cube (a), grouping sets (rollup (b), ())
select into temp from t
select all into unlogged t
select offset - 1 rows fetch next + 2 row only for no key update of a, b nowait for key share skip locked
select for read only offset 1 + 1 limit all
select order by 1 fetch first rows rows with ties
(select order by 1) order by 2
(select limit 1) limit 2
(select offset 1) offset 2
with a as (select) (with b as (select) select)
with recursive as (select), time (a) as not materialized (values (1)) table only (t)
with ordinality as (merge into t using u on true when matched then do nothing returning *) table t *
with recursive a as (select) search breadth first by b, c set d cycle e set f to date 'a' default 1 using g select
select from (select), lateral (select) as a (b), ((select) union select) c, ((select) d cross join e) f
select from a join b join c on true using (d) as e natural full outer join f left join g on true
select from ((a join b on true) c)
select from rows from (f () as (a int collate b), cast (1 as int)) with ordinality as c (d), current_date
select from f () as (a int), lateral s.f () b (c int, d text), only (t) u tablesample s.m (1) repeatable (2)
select from xmltable (xmlnamespaces (a as b, default c), d passing e columns f for ordinality, g int path h default i not null) j
select from a.b.c.d
select from a[1]
insert into t as u (a.b, c[1]) overriding user value (select) on conflict (a collate b c (d = 1) desc, (e), f (g)) where h do update set (i, j) = k where l returning with (old as m, new as n) *
insert into t default values on conflict on constraint c do nothing
insert into t (values) values (1)
update only t set set set = 1 where current of c
delete from t * as u using v where current returning a b
merge into only t u using v w on true when not matched by source and a then update set b = 1 when not matched by target then insert (a) overriding system value values (1) when not matched then insert default values returning with (new as n) 1

-- Tables
create global temporary table if not exists t (a int storage default compression default options (b 'c') collate d constraint e not null no inherit, like u including all excluding statistics, exclude int) inherits (v) partition by hash (a collate b c, (d), e (f)) using heap without oids on commit delete rows tablespace s
create table t (a int generated always as (1) virtual check (true) no inherit not enforced, b int generated by default as identity (sequence name s logged start with 1 no cycle) unique nulls distinct with (a = 1) using index tablespace s initially deferred)
create table t (a int references u (b) match simple on delete set null (a) on update no action not deferrable default 1 + 2 not null)
create table t (constraint c not null a no inherit not valid, primary key (a, b without overlaps) include (c) deferrable, foreign key (a, period b) references u (c, period d) not enforced)
create table t (exclude using gist (a with =, (b) c desc with operator (s.&&)) include (d) with (e) where (true) initially immediate, unique using index i)
create table t (check (true) deferrable not deferrable)
create table t (unique (a) not deferrable initially deferred)
create table t (a int collate b collate c)
create table t (a int generated by default as (1) stored)
create table t of s.u (a with options not null, unique (a))
create table t partition of u (a default 1) for values with (modulus 2, remainder 1)
create table t partition of u for values with (modulus 2)
create table t partition of u for values from (1) to (maxvalue)
create unlogged table t (a, b) with (c.d = -1, e = f, g = +, h = none, i = on) as execute p (1) with no data
create unlogged materialized view if not exists v (a) using heap with (b) tablespace s as select with data
create or replace temp recursive view v (a) with (b = 'c') as select 1
create view v as select with local check option
create unique index concurrently if not exists i on only t using btree (a nulls first, nulls) include (b) nulls not distinct with (c) tablespace s where true
alter table if exists only t add if not exists a int, add column b int, add constraint c not null d not valid, drop if exists e cascade, drop constraint if exists f restrict
alter table t alter a set expression as (1), alter column b drop expression if exists, alter c set statistics default, alter 1 set statistics -1, alter d set storage default, alter e set compression f
alter table t alter a set generated by default set increment by 2 restart with 3 set no maxvalue, alter b add generated always as identity, alter c drop identity if exists, alter d set data type int collate e using f
alter table t alter a set as int
alter table t alter constraint c not enforced deferrable, alter constraint d inherit, alter constraint e no inherit, validate constraint f, alter g options (add h 'i', drop j, set 'k'), alter l reset (m)
alter table t set access method default, set without cluster, set without oids, cluster on i, set unlogged, set tablespace s, set (a), reset (b), inherit u, no inherit u, of v, not of, owner to current_role
alter table t enable always trigger a, disable trigger all, enable replica rule b, disable rule c, enable row level security, no force row level security, replica identity using index i, options (a 'b')
alter table t detach partition u finalize
alter table all in tablespace a owned by b, c set tablespace d nowait
alter index if exists i rename to j
alter index i attach partition j
alter materialized view v no depends on extension e
alter foreign table if exists only t rename column a to b
alter view if exists v set schema s
alter sequence if exists s as int cache 1 no minvalue owned by t.a restart 5 unlogged

-- Other objects
create type t as range (subtype = int, a = b.c%type)
create type t
alter type t add attribute a int collate b cascade, drop attribute if exists c, alter attribute d set data type int restrict
alter type t add value if not exists 'a' before 'b'
alter type t drop value 'a'
alter type t set (a = none, b)
alter type t rename attribute a to b cascade
create domain d as int constraint c not null default 1 check (true) collate e
alter domain d add constraint c not null
alter domain d add check (true) not valid
alter domain d drop constraint if exists c cascade
create collation if not exists c (from = d)
alter collation c refresh version
create or replace function s.f (in out a int, b variadic double precision, out t.c%type, d setof e default 1, double precision = 2) returns null on null input external security definer not leakproof support g cost 1 rows 2.5 parallel safe window transform for type a, for type b set c from current reset all language 'd' as 'e', 'f'
create function f () returns table (a int, b text) begin atomic ; select 1 ; return 2 ; commit ; end
create function f (out a int) returns table (b int) return 1
create procedure left () set time zone local set role r set schema 's' set names set xml option content as 'a'
alter routine f (int) called on null input stable set schema = 1 restrict
alter procedure between set schema s
create or replace aggregate a (b order by variadic c) (sfunc = c, initcond = -1, sortop = operator (s.<))
create aggregate a (basetype = int, stype = int)
alter aggregate a (*) owner to b
create constraint trigger t after insert or update of a, b on u from v deferrable initially deferred for each row when (true) execute procedure f (1, 1.5, 'a', select)
create or replace trigger t instead of delete or truncate on u referencing new table as a old row b for statement execute function f ()
create trigger t before insert or insert on u execute function f ()
alter trigger t on u depends on extension e
do language a 'b'
call s.p (a => 1)
create role r with sysid 1 admin a role b user c in group d nologin inherit encrypted password 'e' valid until 'f' connection limit -1
create user mapping
alter user current_user in database d set a to 1, 'b', on, -2.5
alter role all reset time zone
alter group g drop user a, b
alter role r with user a password null
drop group if exists a, b
grant a, b to c with admin option, inherit false, set true granted by d
revoke inherit option for a from b granted by c cascade
revoke grant option for all privileges (a) on table t, u from group b, public restrict
grant alter system, set on parameter a.b, c to d with grant option
grant select (a), create on sequence to b
grant usage on foreign data wrapper a to b
grant all on large object 1, 2 to a
grant execute on all routines in schema a, b to c
alter default privileges for user a in schema b revoke grant option for select on large objects from c cascade
create database d with owner = a connection limit 1 template default is_template true oid 5
alter database d set tablespace t
alter database d refresh collation version
alter database d owner a
drop database if exists d with (force, force)
create schema authorization a create table t () create or replace view v as select create sequence s create index on t (a) grant select on t to b
create tablespace t owner a location 'b' with (c = 1)
alter tablespace t reset (a)
create extension if not exists e with schema s version 'v' cascade
alter extension e update to v
alter extension e add operator class c using m
alter extension e drop transform for int language l
comment on constraint c on domain s.d is null
comment on cast (int as text) is 'a'
comment on large object 1 is 'a'
comment on procedural language l is 'a'
comment on operator s.+ (none, int) is 'a'
security label for p on column t.a is 'b'
drop operator if exists + (int, none), - (int, int) cascade
drop operator class.+ (int, int)
drop operator + (int)
drop index concurrently if exists a, b
drop text search template if exists a.b restrict
drop transform if exists for int language l
drop owned by a, b cascade
reassign owned by a to b

-- What is not supported
create access method m type table handler s.h
create cast (a as b) with function f (a) as assignment
create default conversion c for 'a' to 'b' from f
create or replace trusted procedural language l handler a inline b no validator
create transform for a language l (to sql with function f, from sql with function g (a))
create event trigger t on a when b in ('c', 'd') and e in ('f') execute function g ()
alter event trigger t enable replica
create operator s.+ (function = f, hashes)
alter operator + (a, b) set (restrict = none, merges)
create operator class c default for type a using m family f as operator 1 < (a, b) for order by g, operator 2 s.= for search, function 1 (a) h (a), storage b
alter operator family f using m drop operator 1 (a, b), function 2 (a)
create text search configuration c (copy = d)
alter text search configuration c alter mapping for a, b replace d with e
alter text search configuration c drop mapping if exists for a
alter text search dictionary d (a, b = c)
create foreign data wrapper w handler a no validator options (b 'c')
alter foreign data wrapper w no handler options (drop a)
create server if not exists s type 'a' version null foreign data wrapper w
alter server s version 'a' options (b 'c')
create foreign table t partition of u default server s options (a 'b')
create user mapping if not exists for user server s options (a 'b')
drop user mapping if exists for public server s
import foreign schema a limit to (b, only c) from server s into d
create publication p for table a (b) where (true), only c, tables in schema current_schema, d with (e)
create publication p for a
alter publication p drop tables in schema a, b.c
create subscription s connection 'a' publication b, c with (d = false)
alter subscription s refresh publication with (a)
alter subscription s skip (lsn = 'a')
create policy p on t as restrictive for all to a using (true) with check (false)
alter policy if exists p on t rename to q
create or replace rule r as on update to t where true do also (notify a ; ; delete from t ; (select) union select)
create rule r as on select to t do instead (select) union select
create statistics if not exists s (a, b) on c, (d), e (f) from t
alter statistics if exists s set statistics default
alter system set a.b = 1, 'c'
cluster verbose i on t
cluster (verbose) t using i
load 'a'

-- Sessions
set session session authorization default
set local = 1
set session characteristics as transaction isolation level read uncommitted, read write not deferrable
set local time zone interval '1' hour to minute
set time zone interval '1' day
set time zone interval (1) '1'
set transaction snapshot 'a'
set names default
set catalog 'a'
set constraints a, s.b immediate
show transaction isolation level
reset session authorization
begin work isolation level repeatable read deferrable
end transaction and no chain
rollback work to savepoint savepoint
release savepoint
commit prepared 'a'
prepare transaction (int, text) as select
deallocate prepare all
declare c binary no scroll asensitive cursor without hold for values (1)
fetch absolute - 1 from c
move backward all in next
fetch forward
lock only a, b in share row exclusive mode nowait
truncate table only a, b * continue identity cascade
notify a, 'b'
discard temporary
copy binary t (a) from program 'b' using delimiters 'c' with null as 'd' csv header force not null * force null a, b encoding 'e' where true
copy (merge into t using u on true when matched then delete returning *) to stdout (a, b *, c default, d (e, 'f'), g -1, format csv)
copy t to program stdout
copy t to stdout where true
vacuum full freeze verbose analyse only t (a), u
analyze (skip_locked off, buffer_usage_limit '1MB') t *
reindex (verbose, concurrently false) database concurrently
reindex system s
explain analyse verbose create temp table t as select
explain (serialize binary, memory, format yaml) refresh materialized view concurrently v with no data
explain (select) union select
explain (values)
