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
