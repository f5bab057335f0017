create table t (id int primary key, note varchar(3), small int2);
insert into t values (1, 'b', 1);
insert into t values (2, 'a', 2);

-- Texts that differ only in literals share a plan, unless the literal shapes it
select id, note from t order by 1;
select id, note from t order by 2;
select 'abcdef'::varchar(2);
select 'abcdef'::varchar(4);
select note from t where id = 1;
select note from t where id = 2;
select note from t where id = -2;
select note from t where id = 3000000000;
select note from t where id = 2.0;
select note from t where id = '2';
select note from t where id = 'two';
select 2147483647 + 0;
select 2147483647 + 1;
select 2147483648 + 1;
select id + 1, count(*) from t group by id + 1 order by 1;
select id + 1, count(*) from t group by id + 2 order by 1;
select id from t order by id limit 1;
select id from t order by id limit 2;
insert into t values (3, 'long', 3);
insert into t values (3, 'c', 40000);
insert into t values (3, '''', 3);
select note from t where id = 3;

-- A plan follows DDL, its rollback, and the search path
select * from t where id = 1;
begin;
alter table t drop note;
select * from t where id = 1;
rollback;
select * from t where id = 1;
create schema other;
create table other.t (id int, elsewhere bool);
set search_path = other;
select * from t where id = 1;
reset search_path;
create temporary table t (id int, temporary bool);
select * from t where id = 1;
discard temp;
select * from t where id = 1;

-- PREPARE
prepare find (int) as select note from t where id = $1;
prepare find as select 1;
prepare add as insert into t values ($1, $2) returning id;
execute find(1 + 1);
execute add(4, 'd');
execute find('4');
execute find;
execute find(true);
select name, parameter_types, from_sql from pg_prepared_statements order by name;
begin;
prepare kept as select * from t where id = 1;
rollback;
discard plans;
execute kept;
alter table t add more int;
execute kept;
execute find(1);
deallocate find;
execute find(1);
deallocate find;
deallocate all;
drop table t;
select * from t where id = 1;
