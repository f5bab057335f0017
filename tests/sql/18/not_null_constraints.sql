create view named as select conrelid::regclass::text rel, conname, contype, convalidated, connoinherit, conkey, pg_get_constraintdef(oid), obj_description(oid, 'pg_constraint')
  from pg_constraint where connamespace = 'public'::regnamespace and contype = 'n' and conname !~ 'not_null$' order by 1, 2;
create table t (a int constraint nn not null, b int, c int, d int not null, e int, constraint bn not null b, not null c, constraint dn not null d);
table named;
select attname, attnotnull from pg_attribute where attrelid = 't'::regclass and attnum > 0 order by attnum;
insert into t values (1, null, 1, 1);
insert into t values (1, 1, null, 1);
create table bad (a int, not null b);
create table bad (a int constraint x not null, constraint y not null a);
create table bad (a int, b int, constraint x not null a, constraint x not null b);
create table bad (a int, not null ctid);
create table bad (a int not null no inherit) partition by list (a);

-- By name, also by the one that was not written.
alter table t rename constraint nn to an;
comment on constraint an on t is 'needed';
alter table t rename constraint t_c_not_null to cn;
alter table t add constraint an check (a > 0);
alter table t drop constraint bn, alter d drop not null;
insert into t values (1, null, 1, null);
table named;
alter table t add constraint bn not null b;
alter table t add constraint other not null a;
alter table t add constraint an not null a;
alter table t add not null a;
alter table t alter constraint an no inherit;
table named;
alter table t alter constraint an inherit;
alter table t add f int constraint fn not null default 0;
alter table t drop c;
create table u (a int not null, b int primary key, c int generated always as identity constraint cn not null);
alter table u drop constraint u_a_not_null;
alter table u drop constraint u_a_not_null;
alter table u drop constraint u_b_not_null;
insert into u values (null, 1);

-- NOT VALID binds only new rows.
alter table t add constraint bn not null b not valid, add not null e not valid;
select conname, convalidated, pg_get_constraintdef(oid) from pg_constraint where conrelid = 't'::regclass and not convalidated order by 1;
select attnotnull from pg_attribute where attrelid = 't'::regclass and attname = 'b';
select count(*) from t where b is null;
insert into t values (2, null, 1, 1);
update t set a = 2;
alter table t validate constraint bn;
alter table t alter b set not null;
alter table t add constraint bn not null b;
alter table t add primary key (b);
create table copied (like t including comments);
update t set b = 1, e = 1;
alter table t alter b type int8;
alter table t validate constraint bn, alter e set not null;
select count(*) from pg_constraint where conrelid = 't'::regclass and not convalidated;
table named;
drop table t, u, copied;

-- Partitions.
create table p (k int constraint kn not null, a int, b int) partition by list (k);
create table p1 partition of p (constraint own not null a) for values in (1);
create table p2 (b int, a int, k int constraint k2 not null);
alter table p attach partition p2 for values in (2);
insert into p values (1, 1, null), (2, null, null);
alter table p add constraint bn not null b not valid;
table named;
insert into p values (2, 1, null);
alter table p1 drop constraint kn;
alter table p2 drop constraint bn;
alter table p2 alter b drop not null;
alter table p validate constraint bn;
alter table p add constraint an not null a;
create table p3 (k int not null, a int, b int);
alter table p attach partition p3 for values in (3);
update p set a = 1, b = 1;
alter table p validate constraint bn, add constraint an not null a;
alter table p rename constraint bn to bn2;
select rel, conname, convalidated from named;
insert into p2 values (1, null, 2);
alter table p drop constraint bn2;
insert into p2 values (null, 1, 2);
alter table p detach partition p2;
alter table p2 drop constraint k2;
insert into p2 values (1, 1, null);
drop table p, p2;

-- Domains.
create domain d as int constraint dn not null;
select null::d;
alter domain d rename constraint dn to dm;
select conname, contype, pg_get_constraintdef(oid) from pg_constraint where contypid = 'd'::regtype;
alter domain d drop constraint dm;
create table holder as select null::d;
alter domain d add constraint again not null;
delete from holder;
alter domain d add not null;
insert into holder values (null);
alter domain d drop constraint d_not_null;
alter domain d add constraint again not null;
alter domain d drop not null;
select null::d, count(*) from pg_constraint where contypid = 'd'::regtype;
