create table people (id int primary key, name varchar(5), born date);
insert into people values (1, 'Ann', '2000-01-01'), (2, 'Bo', null), (3, 'Cy', '1990-05-05');
create type point2 as (x int, y int);
create domain positive as int not null check (value > 0);

-- Variables and assignment.
do $$
<<top>> declare
  n int := 1;
  limit_ constant numeric(4, 1) = 2.26;
  name people.name%type default 'x';
  person people%rowtype;
  p point2;
  list int[];
  grid int[] := '{{1,2},{3,4}}';
  doc jsonb := '{}';
  points point2[];
  copy n%type;
begin
  declare n text := 'inner'; begin top.n := top.n + 1; raise notice '% %', n, top.n; end;
  copy := '42'; n := 2.6;
  person.name := 'Di'; p.y := 7; list[3] := 5; list[1] := 4; grid[2][1] := 9; doc['a'] := '1';
  points[1] := p; points[1].x := 3; list[1:2] := '{8,9}';
  raise notice '% % % % % % % % % %', n, limit_, name, person, p, list, grid, doc, points, copy;
  name := 'too long';
end $$;
do $$ declare words text[] := '{a,bb,ccc}'; numbers bigint[] := '[-1:0]={1,2}'; begin
  words[2] := ''; words[1] := 'long'; words[4] := 'end'; raise notice '%', words;
  words[3] := null; words[5] := 'x'; words[3] := 'back'; words[0] := 'first'; raise notice '%', words;
  numbers[1] := -3; numbers[-1] := 1::bigint << 40; raise notice '%', numbers; numbers[4] := 9; raise notice '%', numbers;
end $$;
do $$ declare n int not null := 1; begin n := null; end $$;
do $$ declare n constant int := 1; begin n := 2; end $$;
do $$ declare n positive; begin end $$;
do $$ declare n positive := 1; begin n := n - 1; end $$;
do $$ declare n int; begin n := 'x'; end $$;
do $$ declare n int; begin n := id from people; end $$;
do $$ declare n int; begin n := max(id) from people; raise notice '%', n; n := (select 1 where false); raise notice '%', n; end $$;
do $$ declare r record; begin raise notice '%', r.a; end $$;
do $$ declare r record; begin select 1 as a into r; r.a := 5; raise notice '%', r; raise notice '%', r.b; end $$;
do $$ declare r record; begin
  for i in 1..2 loop
    if i = 1 then select 1 as a, 'x'::text as b into r; else select 2 as a into r; end if;
    raise notice '% %', r.a, to_jsonb(r);
  end loop;
end $$;
do $$ declare id int := 1; begin perform from people where id = 1; end $$;
do $$ #variable_conflict use_column
declare id int := 9; begin perform from people where id = 1; raise notice '%', found; end $$;
do $$ declare name text := 'Zed'; begin update people set name = 'Ann' where id = 1; insert into people (id, name) values (9, name); delete from people p where p.id = 9 and p.name = 'Zed'; raise notice '%', found; end $$;
do $$ begin nobody := 1; end $$;
do $$ declare t text := 'a'; begin for i in 1..3 loop t := t || t; end loop; t := substr(t, 2); raise notice '%', t; end $$;
do $$ declare a text := 'left'; b text := 'right'; begin select b, a into a, b; raise notice '% %', a, b; end $$;

-- Control.
create function classify(n int) returns text language plpgsql as $$
begin
  if n is null then return 'null'; elsif n < 0 then return 'negative'; end if;
  case n when 0, 1 then return 'tiny'; when 2 then return 'two'; else null; end case;
  case when n < 10 then return 'small'; when n < 100 then null; end case;
end $$;
select classify(n) from unnest(array[null, -1, 1, 2, 5]) n;
select classify(50);
select classify(500);
do $$ declare trail text := ''; row_ int[]; n int := 0; x int; y int; begin
  <<rows>> for i in 1..5 loop
    for j in reverse 6..1 by 2 loop
      continue rows when i = 2; exit rows when i = 4; continue when j = 4;
      trail := trail || i || j || ' ';
    end loop;
  end loop;
  while n < 3 loop n := n + 1; end loop;
  loop n := n * 2; exit when n > 20; end loop;
  <<early>> begin exit early; n := 0; end;
  foreach row_ slice 1 in array array[[1, 2], [3, 4]] loop trail := trail || row_::text; end loop;
  foreach x, y in array array[(1, 2), (3, 4)]::point2[] loop trail := trail || x + y; end loop;
  for i in 2147483646..2147483647 loop n := n + 1; end loop;
  for i in 1..0 loop end loop;
  raise notice '% % %', trail, n, found;
end $$;
do $$ begin for i in 1..null loop end loop; end $$;
do $$ begin exit; end $$;
do $$ begin if true then end; end $$;

-- Statements.
do $$ declare r record; p people; n int; t text; c bigint; begin
  select * into p from people where id = 2; raise notice '% %', p, found;
  select id, name into n, t from people where false; raise notice '% % %', n, t, found;
  update people set born = born; get diagnostics c = row_count; raise notice '%', c;
  insert into people values (4, 'Di') returning * into r; raise notice '%', r.name;
  with gone as (delete from people where id = 4 returning id) select count(*) into c from gone; raise notice '%', c;
  for r in select * from people order by id loop raise notice '%', r; insert into people values (r.id + 10); end loop;
  for n, t in delete from people where id > 10 returning id, name loop c := c + n; end loop;
  create temp table made as select * from people where id = p.id;
  select count(*) into n from made; drop table made;
  show datestyle into t; raise notice '% % %', c, n, t;
  merge into people using (select 1 as k) s on id = k when matched then update set born = born; raise notice '%', found;
end $$;
do $$ declare n int; begin select id into strict n from people; end $$;
do $$ declare n int; begin select id into strict n from people where false; end $$;
do $$ declare n int; begin update people set born = born returning id into n; end $$;
do $$ begin select 1; end $$;
do $$ begin savepoint s; end $$;
do $$ declare r record; n int; t text; begin
  execute format('select %I from people where id = $1', 'name') into t using 2; raise notice '%', t;
  execute 'create table dynamic (a int); insert into dynamic values (1), (2)';
  get diagnostics n = row_count; raise notice '%', n;
  for r in execute 'select a * $1 as b from dynamic order by 1' using 10 loop raise notice '%', r.b; end loop;
  execute 'select $1::int + length($2)' using '4', 'abc' into n; raise notice '%', n;
  execute '';
  execute null;
end $$;
do $$ begin execute 'select $2' using 1; end $$;
do $$ begin execute 'selec'; end $$;

-- Results.
create function stats(low int, out n int, inout label text) language plpgsql as $$
begin select count(*) into n from people where id >= low; label := label || '!'; end $$;
select * from stats(2, 'count');
create function listing(upto int) returns table (id int, name text) language plpgsql as $$
begin
  id := 0; name := 'none'; return next;
  return query select p.id, p.name::text from people p where p.id <= upto order by 1;
  return query execute 'select $1, $2' using 99, 'last'::text;
  return;
end $$;
select * from listing(2);
select listing(0);
create function everyone() returns setof people language plpgsql as $$
declare p people; begin for p in select * from people order by id loop return next p; end loop; return next null; return next row(7, 'x'::varchar(5), null::date); end $$;
select * from everyone();
create function mistyped() returns setof text language plpgsql as $$ begin return query select 1; end $$;
select mistyped();
create function made() returns point2 language plpgsql as $$ begin return (1, 2); end $$;
select (made()).*;
create function loose() returns record language plpgsql as $$ declare r record; begin select 1, 2.5 into r; return r; end $$;
select loose(), * from loose() as (a int, b numeric);
create function bigger(a anyelement, b anyelement) returns anyelement language plpgsql as $$
declare result alias for $0; begin result := case when a > b then a else b end; return result; end $$;
select bigger(1, 2), bigger('a'::text, 'b'), bigger(2.5, 1.5);
create function factorial_of(n int) returns numeric language plpgsql as $$
begin return case when n <= 1 then 1 else n * factorial_of(n - 1) end; end $$;
select factorial_of(30), length(factorial_of(200)::text);
create function endless() returns int language plpgsql as $$ begin return endless(); end $$;
\set VERBOSITY sqlstate
select endless();
\set VERBOSITY verbose
create function sneak() returns void language plpgsql stable as $$ begin delete from people; end $$;
select sneak();
create function bad() returns int language plpgsql as $$ begin return; end $$;
create function bad() returns void language plpgsql as $$ begin return 1; end $$;
create function bad() returns int language plpgsql as $$ begin return next 1; end $$;
create function bad() returns int language plpgsql as $$ begin return 1 +; end $$;
create function bad() returns int language plpgsql as $$ declare x missing; begin end $$;

-- Plans follow the schema.
create function newest() returns text language plpgsql as $$ declare p people; begin select * into p from people where id = 1; return p; end $$;
select newest();
alter table people add tall bool default true;
select newest();
alter table people drop born;
select newest();
create function scratch() returns bigint language plpgsql as $$
declare n bigint; begin create temp table t as select * from people; select count(*) into n from t; drop table t; return n; end $$;
select scratch(), scratch();
create function alters() returns int language plpgsql as $$ begin alter table people add x int; return 1; end $$;
select alters() from people;
create function vanish() returns int language plpgsql as $$ begin drop function vanish; return 1 + 1; end $$;
select vanish();

-- Cursors.
create function opened(c refcursor) returns refcursor language plpgsql as $$ begin open c for select id from people order by id; return c; end $$;
begin;
select opened('mine');
fetch 2 from mine;
select opened('mine');
rollback;
do $$ declare
  above cursor (low int) for select id, name from people where id > low order by id;
  c refcursor := 'c'; r record; n int;
begin
  for r in above(1) loop raise notice '%', r.name; end loop;
  open above(low := 2); fetch above into r; raise notice '% %', r, found; fetch above into r; raise notice '% %', r, found; close above;
  open c scroll for execute 'select generate_series(1, $1)' using 9;
  fetch last from c into n; raise notice '%', n; move backward 3 in c; fetch prior from c into n; raise notice '%', n;
  fetch absolute 2 from c into n; raise notice '%', n; close c;
  fetch c into n;
end $$;
