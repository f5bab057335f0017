-- What routines take and return.
create type pair as (a bigint, b varchar(3));
create function narrow() returns pair language plpgsql as $$ begin return row(1, 'a'::varchar(3)); end $$;
create function exact() returns pair language plpgsql as $$ begin return row(1::bigint, 'a'::varchar(3)); end $$;
create function narrow_set() returns setof pair language plpgsql as
  $$ begin return next row(1, 'a'::varchar(3)); end $$;
create function unbounded() returns setof pair language plpgsql as
  $$ begin return query select 1::bigint, 'a'::varchar; end $$;
create function anonymous() returns record language plpgsql as $$ begin return row(1, 2); end $$;
create function converted() returns pair language sql as $$ select 1, 'a' $$;
select narrow();
select exact();
select narrow_set();
select unbounded();
select * from anonymous() as r (a int, b int);
select * from anonymous() as r (a int, b bigint);
select converted();

create table counts (n int);
create function widen() returns trigger language plpgsql as $$ begin return row(1::bigint); end $$;
create trigger widen before insert on counts for each row execute function widen();
insert into counts values (1);
drop trigger widen on counts;

create function blanks() returns setof pair language plpgsql as
  $$ declare p pair; begin return next p; return next null; end $$;
select blanks();

-- A loop over a statement that writes cannot end the transaction, nor can what it calls.
insert into counts values (1), (2);
create procedure finish() language plpgsql as 'begin commit; end';
do $$ declare r record; begin for r in update counts set n = n + 10 returning n loop rollback; end loop; end $$;
do $$ declare r record; begin for r in update counts set n = n + 10 returning n loop call finish(); end loop; end $$;
do $$ declare r record; begin
  for r in with gone as (delete from counts returning n) table gone loop commit; end loop;
end $$;
do $$ declare r record; begin
  for r in update counts set n = n + 1 returning n loop null; end loop;
  for r in select * from counts for update loop commit; end loop;
end $$;
table counts order by n;

-- Without VARIADIC, a variadic function takes no names.
create function spread(a int, variadic rest int[]) returns int[] language sql as 'select rest';
select spread(1, rest => 2);
select spread(1, variadic rest => '{2}');

create procedure twin(a int, b int) language sql as 'select';
create procedure twin(a int, out b int) language sql as 'select 1';
drop procedure twin(int, int);
drop procedure twin(in int, in int);
drop procedure twin(int, int);

create function how_many(variadic numbers int[] default '{4,5}') returns int language sql as
  'select cardinality(numbers)';
select how_many(), how_many(1), how_many(variadic '{}');
create function with_rest(first anyelement, variadic rest anyarray default array[3]) returns text language sql as
  'select array_prepend(first, rest)::text';
select with_rest(1), with_rest(1, 2);

-- The argument for an output is not evaluated.
create sequence calls;
create procedure nine(out n int, inout m int) language sql as 'select 9, m';
call nine(5 / 0, 1);
call nine(nextval('calls')::int, nextval('calls')::int);
do $$ declare a int; b int := 2; begin call nine(a, b); raise notice '% %', a, b; end $$;
create procedure outer_call(inout n int) language sql as 'call nine(n, n)';

create function no_rows() returns setof void language sql as 'insert into counts values (7) returning n';
select * from no_rows();
select count(*) from counts where n = 7;

-- The default of a polymorphic parameter binds it as an argument would.
create function same(a anyelement default 1) returns anyelement language sql as 'select a';
create function second(a anyelement, b anyelement default 1) returns anyelement language sql as 'select b';
select same(), same('x'::text), second(2);
\set VERBOSITY sqlstate
select second('x'::text);
do $$ declare p pair; n int; begin select 1, 2 into n, p; end $$;
do $$ declare p pair; begin get diagnostics p = row_count; end $$;
do $$ declare a constant int := 1; b int; begin call nine(a, b); end $$;
