create table ledger (id int primary key, amount int constraint not_negative check (amount >= 0));

do $$ begin
  raise notice '100%% % and %', null, array[1, 2];
  raise warning using message = 'made', errcode = '01234';
  raise info 'info'; raise debug 'hidden';
  raise notice division_by_zero;
end $$;
do $$ begin raise 'plain %', 1; end $$;
do $$ begin raise unique_violation using message = 'mine'; end $$;
do $$ begin raise sqlstate 'AB123'; end $$;
do $$ begin raise exception 'x' using errcode = 'no_data_found'; end $$;
do $$ begin raise; end $$;
do $$ begin raise notice '%'; end $$;
do $$ begin raise nonsense; end $$;
do $$ begin assert 1 = 1; assert null, 'why ' || 1; exception when others then null; end $$;

-- A handler undoes its block's writes and settings, but not its variables.
do $$ declare n int := 0; a text; b text; c text; d text; begin
  insert into ledger values (1, 1);
  begin
    n := 1; insert into ledger values (2, 2); set local work_mem = '77MB'; create table undone (); perform pg_notify('c', 'x');
    insert into ledger values (3, -1);
  exception
    when unique_violation or division_by_zero then raise notice 'wrong';
    when integrity_constraint_violation then
      get stacked diagnostics a = constraint_name, b = table_name, c = pg_exception_detail, d = schema_name;
      raise notice '% % % % % % %', n, sqlstate, sqlerrm, a, b, c, d;
  end;
  raise notice '% % %', (select array_agg(id) from ledger), to_regclass('undone'), current_setting('work_mem') = '77MB';
  begin
    begin raise 'first' using hint = 'h', detail = 'd', column = 'c';
    exception when others then
      begin perform 1 / 0; exception when sqlstate '22012' then raise notice '%', sqlerrm; end;
      raise;
    end;
  exception when raise_exception then
    get stacked diagnostics a = message_text, b = pg_exception_hint, c = column_name; raise notice '% % %', a, b, c;
  end;
end $$;
create function inner_one() returns int language plpgsql as $$
begin
  insert into ledger values (1, 1);
end $$;
do $$ declare trace text; begin
  perform inner_one();
exception when others then
  get stacked diagnostics trace = pg_exception_context; raise notice '%', replace(trace, e'\n', ' | ');
  get diagnostics trace = pg_context; raise notice '%', trace;
end $$;
create function put(k int, v int) returns text language plpgsql as $$
begin insert into ledger values (k, v); return 'new';
exception when unique_violation then update ledger set amount = amount + v where id = k; return 'old'; end $$;
select put(n % 3, n) from generate_series(1, 6) n;
select * from ledger order by id;
create function as_number(t text) returns int language plpgsql immutable as $$ begin return t::int; exception when others then return null; end $$;
select count(as_number(case when n % 2 = 0 then n::text else 'x' end)) from generate_series(1, 2000) n;
create function endless() returns int language plpgsql as $$ begin return endless(); end $$;
do $$ begin perform endless(); exception when statement_too_complex then raise notice 'caught'; end $$;
do $$ declare c refcursor := 'c'; n int; begin
  begin open c for select 1; raise 'x'; exception when others then null; end;
  fetch c into n;
end $$;
do $$ declare n int; begin
  for n in select 6 / (3 - k) from generate_series(1, 5) k loop
    begin raise 'x'; exception when others then raise notice '%', n; end;
  end loop;
exception when division_by_zero then raise notice 'stopped';
end $$;
set statement_timeout = '50ms';
do $$ begin loop begin loop end loop; exception when others then null; end; end loop; end $$;
reset statement_timeout;

-- Procedures and transactions.
create procedure batches(inout done int, out label text) language plpgsql as $$
declare r record;
begin
  for r in select n from generate_series(10, 13) n loop
    insert into ledger values (r.n, 0);
    if r.n % 2 = 0 then commit; done := done + 1; else rollback; end if;
  end loop;
  label := 'finished';
end $$;
call batches(0, null);
select id from ledger where id >= 10 order by 1;
delete from ledger;
begin;
call batches(0, null);
rollback;
do $$ declare n int := 5; t text; begin call batches(n, t); raise notice '% %', n, t; insert into ledger values (20, 0); raise 'late'; end $$;
select id from ledger order by 1;
do $$ declare t text; begin call batches(1, t); end $$;
do $$ begin commit; exception when division_by_zero then null; end $$;
do $$ begin begin raise 'x'; exception when others then insert into ledger values (30, 0); commit; end; rollback; end $$;
select count(*) from ledger where id = 30;
create function commits() returns void language plpgsql as $$ begin commit; end $$;
select commits();
do $$ begin
  commit; set transaction isolation level repeatable read; commit and chain; raise notice '%', current_setting('transaction_isolation');
  commit; raise notice '%', current_setting('transaction_isolation');
end $$;
create procedure greet(who text default 'you', times int default 1) language plpgsql as $$ begin raise notice '% %', who, times; return; end $$;
call greet();
call greet(times => 2);
call greet((select 'x'));
do $$ begin create index concurrently on ledger (amount); end $$;
do $$ begin vacuum; end $$;

-- A body is checked, not computed.
create function fails() returns int language sql as 'select 1 / 0';
select fails();
call greet(who => 'a', who => 'b');
set plpgsql.check_asserts = off;
do $$ begin assert 1 / 0 = 1; end $$;
reset plpgsql.check_asserts;
do $$ declare c constant refcursor; begin open c for select 1; end $$;
do $$ declare c cursor for select 1; begin c := null; for r in c loop end loop; raise notice '%', c; end $$;
do $$ declare a int[]; begin a[1] := '23'::text; raise notice '%', a; a[2] := 'x'::text; end $$;
