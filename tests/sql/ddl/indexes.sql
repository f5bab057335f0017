create table t (a int, b text, c int, j json);
insert into t select i, 'v' || i % 7, nullif(i % 3, 0) from generate_series(1, 2000) i;
create index on t (a);
create index on t (a);
create index on t (b desc nulls last, c nulls first) include (a);
create index on t (lower(b), (a + 1), (a + 2));
create unique index partial on t (b) where a <= 7;
create index pattern on t (b text_pattern_ops);
create index hashed on t using hash (b);
create index if not exists partial on t (a);
create index partial on t (a);
select a from t where a between 5 and 7 order by a;
select count(*) from t where b = 'v3' and c is null;
select count(*) from t where lower(b) = 'v3';
insert into t values (0, 'v1');
insert into t values (3000, 'v1');
drop index t_a_idx, t_a_idx1, t_b_c_a_idx, t_lower_expr_expr1_idx;

\set VERBOSITY default
create unique index on t ((a / 2 * 0 + c)) where a in (1, 4);
\set VERBOSITY verbose
create table nulls (a int);
insert into nulls values (null), (null);
create unique index on nulls (a);
create unique index on nulls (a) nulls not distinct;

create index on t (z);
create index on t (j);
create index on t (ctid);
create index on t ((random()));
create index on t (a) where now() > '2000-01-01';
create index on t (a text_pattern_ops);
create index on t (a nosuch_ops);
create index on t using nosuch (a);
create unique index on t using hash (a);
create index on nowhere (a);
drop index t;
drop table partial;
drop index nosuch;
drop index if exists nosuch;

-- An index can become a constraint's.
create unique index adopted on t (a);
alter table t add constraint t_key primary key using index adopted;
alter table t add unique using index partial;
drop index t_key;
insert into t (a) values (10);
alter index t_key rename to renamed_key;
insert into t (a) values (10);
alter table t drop constraint renamed_key;
insert into t (a) values (10);
reindex table t;
reindex index partial;

-- A build inside a transaction sees that transaction's changes.
begin;
delete from t where a = 10;
update t set a = -a where a < 4;
create unique index own on t (a);
select a from t where a < 5 order by a;
commit;
select a from t where a < 5 order by a;
drop index concurrently own;
create unique index concurrently own on t (a);
insert into t (a) values (11);
select b from t where a = 11;
create unique index concurrently failed on t (b);
drop index failed;
begin;
create index concurrently on t (c);
rollback;

-- A large table, with keys that are in row order, nearly so, or repeated.
create table large as select i as id, i / 2 as half, i % 24999 as wraps from generate_series(1, 25000) i;
alter table large add primary key (id);
create unique index on large (half);
create index on large (half);
create unique index on large (wraps);
create index on large (wraps);
select * from large where id = 24000;
select id from large where half = 7 order by id;
select id from large where wraps = 1 order by id;

-- Joining to text is immutable if no setting bears on the other value's text.
create table joined_keys (n int, day date);
create index on joined_keys ((n || 'x'));
create index on joined_keys ((day || 'x'));
