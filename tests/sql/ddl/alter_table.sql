create table t (a int primary key, b text);
insert into t values (1, '10'), (2, null);

-- Old rows keep the default that the column was added with.
alter table t add c int not null default 5, add d text default 'old';
alter table t alter c set default 6, alter d drop default;
update t set b = '20' where a = 2;
insert into t (a) values (3);
select * from t order by a;
create index on t (d);
select a from t where d = 'old' order by a;
alter table t add c int;
alter table t add column if not exists c int;
alter table t add e int not null;
alter table t add e int default 0 check (e > 0);
alter table t add e int default 0 unique;
alter table t add e serial unique, add f int generated always as (a * 2) stored;
alter table t add g int generated always as identity (start 50);
select * from t order by a;
alter table t drop d, drop g;
alter table t drop d;
alter table t drop if exists d;
alter table t add d boolean;
insert into t (a, d) values (4, true);
select * from t order by a;
alter table t drop a;

alter table t alter b set not null;
update t set b = '30' where b is null;
alter table t alter b set not null;
insert into t (a) values (5);
alter table t alter b drop not null;
alter table t alter a drop not null;
alter table t alter z set not null;
alter table t alter f set default 1;
alter table t add constraint small check (c < 6);
alter table t add constraint small check (c < 6) not valid;
alter table t add constraint small check (c < 7);
insert into t (a) values (5);
alter table t validate constraint small;
alter table t rename constraint small to tiny;
insert into t (a) values (5);
alter table t drop constraint small;
alter table t drop constraint if exists small, drop constraint tiny;

-- Types.
create index on t (b);
alter table t alter b type int;
alter table t alter b type int using b || 'x';
alter table t alter b type int using b::int + c, alter c type bigint using b::int * 2;
select a, b, c from t where b = 15;
alter table t alter a type bigint;
alter table t alter f drop expression;
alter table t alter a type bigint;
insert into t (a) values (1);
insert into t (a) values (5000000000) returning a, c, f;
alter table t alter a type int;
alter table t alter a type bigint using 1;
alter table t alter c type bigint using null;
alter table t alter c type boolean using c > 0;
alter table t alter c drop default, alter c type boolean using c > 20, alter c set default false;
select a, c from t order by a;
create table v (s varchar(5) unique default 'abc' check (s <> ''), n numeric(5, 2));
insert into v values ('hello', 1.55);
alter table v alter s type varchar(10), alter n type numeric(8, 2);
insert into v values ('longer one', 12345.67);
alter table v alter s type varchar(3);
alter table v alter s type text, alter n type numeric(8, 1);
insert into v (s) values ('hello');
insert into v (s) values ('');
insert into v default values;
select * from v order by s;

-- Renames reach into stored expressions.
create table r (x int check (x > 0), y int generated always as (x + 1) stored);
create unique index r_odd on r ((x * 2)) where x % 2 = 1;
create view rv as select x, r.y from r where x < 100;
alter table r rename x to y;
alter table r rename z to w;
alter table r rename x to "New X";
alter table r rename to t;
alter table r rename to r2;
insert into r2 values (0);
insert into r2 values (1), (2), (2);
insert into r2 values (1);
select * from rv order by x;
alter table r2 alter y type bigint;
create table r (x int);

alter table if exists nowhere add x int;
alter table nowhere add x int;
alter table rv add z int;
alter view r2 rename to r3;
alter table r2 set (fillfactor = 50), alter y set statistics 10, set unlogged;
alter table r2 reset (fillfactor), set logged;
select count(*) from r2;
begin;
alter table r2 add z float default random(), alter "New X" drop not null;
rollback;
select * from r2 order by 1;

-- A domain's constraints apply to the value that existing rows get.
create domain required as int not null;
create table filled (a int);
alter table filled add b required;
insert into filled values (1, 1);
alter table filled add c required;
alter table filled add c required default 3;
table filled;

-- A null default is kept only if the type has a modifier.
create table blank (a text default null, b varchar(5) default null, c numeric(4, 1) default null);
select column_default from information_schema.columns where table_name = 'blank' order by column_name;
