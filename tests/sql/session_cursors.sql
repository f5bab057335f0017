create table t (id int primary key);
insert into t select generate_series(1, 5);
\pset tuples_only on

declare outside cursor for select 1;
fetch nowhere;

begin;
declare c scroll cursor for select id from t order by id;
delete from t;
fetch 0 from c;
fetch prior from c;
fetch 2 from c;
fetch 0 from c;
move 0 in c;
fetch backward 5 from c;
fetch last from c;
fetch next from c;
fetch relative 0 from c;
fetch prior from c;
fetch absolute -2 from c;
fetch relative -2 from c;
fetch absolute 99 from c;
fetch backward 2 from c;
rollback;

begin;
declare c scroll cursor for select id from t order by id;
fetch absolute -99 from c;
move forward all in c;
fetch -1 from c;
move backward all in c;
fetch relative 3 from c;
fetch absolute 0 from c;
fetch all from c;
declare c cursor for select 1;
rollback;

begin;
declare c no scroll cursor for select id from t order by id;
fetch absolute 2 from c;
fetch prior from c;
rollback;

-- A cursor goes with the savepoint that it came after, and keeps its place through a rollback
begin;
declare before cursor for select id from t order by id;
savepoint a;
declare after cursor for select 1;
fetch before;
rollback to a;
fetch before;
select name from pg_cursors;
savepoint b;
truncate t;
rollback to b;
close before;
declare failing cursor for select 6 / (3 - id) from t order by id;
savepoint c;
fetch all failing;
rollback to c;
fetch failing;
rollback;

-- Held cursors
begin;
declare held cursor with hold for select id from t order by id;
declare onward no scroll cursor with hold for select id from t order by id;
fetch 2 from held;
fetch 2 from onward;
commit;
delete from t;
fetch prior from held;
begin;
fetch onward;
rollback;
fetch all onward;
begin;
declare undone cursor with hold for select 1;
rollback;
declare failing cursor with hold for select 1 / (2 - n) from generate_series(1, 3) n;
select name, is_holdable, is_scrollable from pg_cursors order by name;
close all;
fetch held;

-- More rows than memory holds
set work_mem = 64;
declare large scroll cursor with hold for select n, repeat('x', 50) from generate_series(1, 20000) n;
fetch last from large;
fetch absolute 12345 from large;
fetch backward 2 from large;
