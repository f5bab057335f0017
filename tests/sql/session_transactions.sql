create table t (id int primary key);

-- Blocks
commit;
rollback;
begin;
begin;
insert into t values (1);
end;
start transaction;
insert into t values (2);
insert into t values (1);
select 1;
begin;
savepoint a;
commit;
select * from t order by id;

-- Savepoints
savepoint a;
release a;
rollback to a;
begin;
savepoint a;
insert into t values (2);
savepoint b;
insert into t values (3);
savepoint a;
insert into t values (4);
rollback to a;
insert into t values (3);
release a;
rollback to nowhere;
rollback to a;
select * from t order by id;
release b;
rollback to b;
rollback to a;
create table undone (id int);
rollback to a;
select * from undone;
rollback to a;
insert into t values (5);
commit;
select * from t order by id;

-- Modes
begin isolation level repeatable read, read only;
show transaction_isolation;
show transaction_read_only;
commit and chain;
show transaction_isolation;
insert into t values (6);
rollback and chain;
select * from t for update;
rollback;
commit and chain;
show transaction_isolation;
begin;
set transaction isolation level read uncommitted;
select current_setting('transaction_isolation');
set transaction isolation level read uncommitted;
set transaction isolation level serializable;
rollback;
begin;
savepoint a;
set transaction isolation level serializable;
rollback to a;
set transaction read only;
release a;
insert into t values (6);
set transaction_read_only = on;
set transaction read write;
rollback;
set transaction read only;
create temporary table scratch (id int);
set session characteristics as transaction isolation level serializable, read only;
show default_transaction_isolation;
show transaction_isolation;
delete from t;
with gone as (delete from t returning id) select * from gone;
create table refused (id int);
insert into scratch select id from t;
begin read write;
delete from t where id = 5;
commit;
reset all;

-- The clock stands still in a transaction
begin;
create temporary table start as select now() as at;
select pg_sleep(0.002);
select now() = at as same, statement_timestamp() > at as later from start;
commit;

-- Several statements in one message
insert into t values (7) \; insert into t values (7);
insert into t values (8) \; begin \; insert into t values (9);
rollback;
insert into t values (10) \; rollback \; insert into t values (11);
select 1 \; vacuum;
set local lock_timeout = 5000 \; show lock_timeout;
select * from t order by id;
