create table stock (id int primary key, name text, amount int, twice int generated always as (amount * 2) stored);
create function tell() returns trigger language plpgsql as $$
begin
  raise notice '% % % % on %.% (% %): % -> %', tg_name, tg_when, tg_level, tg_op, tg_table_schema, tg_table_name, tg_nargs, tg_argv,
    old, case when tg_when <> 'BEFORE' then new::text end;
  return coalesce(new, old);
end $$;
create trigger b_row before insert or update or delete on stock for each row execute function tell('x', 2);
create trigger a_row after insert or update or delete on stock for each row execute procedure tell();
create trigger b_statement before insert or update or delete or truncate on stock execute function tell();
create trigger a_statement after insert or update or delete or truncate on stock execute function tell();
insert into stock values (1, 'a', 1), (2, 'b', 2);
update stock set amount = 5 where id = 1;
update stock set amount = 5 where false;
insert into stock values (2, 'c', 3), (3, 'c', 3) on conflict (id) do update set name = excluded.name;
merge into stock using (values (1), (4)) s (k) on id = k when matched then delete when not matched then insert values (k);
copy stock (id) from stdin;
7
\.
truncate stock;
alter table stock disable trigger user;
insert into stock values (1, 'a', 1);
alter table stock enable replica trigger a_row, enable always trigger b_row, enable trigger a_statement;
update stock set amount = 2;
set session_replication_role = replica;
update stock set amount = 3;
reset session_replication_role;
select tgname, tgenabled, tgtype, pg_get_triggerdef(oid) from pg_trigger where not tgisinternal order by 1;
drop function tell;
drop trigger b_row on stock;
drop trigger b_row on stock;
drop trigger if exists b_row on stock;
drop trigger a_row on stock; drop trigger a_statement on stock; drop trigger b_statement on stock;

-- BEFORE triggers change and drop rows, in the order of their names.
create function tidy() returns trigger language plpgsql as $$
begin
  if new.amount < 0 then return null; end if;
  new.name := coalesce(new.name, '') || tg_argv[0];
  return new;
end $$;
create trigger second before insert or update of amount on stock for each row execute function tidy('2');
create trigger first before insert on stock for each row when (new.id > 2) execute function tidy('1');
create unique index on stock (name);
insert into stock values (2, 'b', 1), (3, 'c', 1), (4, 'd', -1) returning *;
insert into stock values (5, 'b', 1) returning *;
insert into stock values (0, 'b', 1);
update stock set name = name || '_' returning name;
update stock set amount = 2 - id returning *;
insert into stock select n, n, n % 2 - 1 from generate_series(100, 299) n;
select count(*), max(name) from stock where name like '%12';
delete from stock where id >= 100;
create or replace trigger first after update on stock for each row when (old.* is distinct from new.*) execute function tell();
update stock set name = case when id = 1 then 'one' else name end;
alter table stock drop column amount;
alter table stock drop column twice, add note text;
update stock set note = 'n' where id = 1;
alter trigger first on stock rename to changed;
alter table stock rename amount to quantity;
select pg_get_triggerdef(oid) from pg_trigger where tgrelid = 'stock'::regclass order by 1;
drop trigger changed on stock; drop trigger second on stock;
create trigger quiet before update on stock for each row execute function suppress_redundant_updates_trigger();
update stock set note = 'n';
drop trigger quiet on stock;

-- Triggers that write.
create table audit (depth int, operation text, row_ jsonb);
create function record_change() returns trigger language plpgsql as $$
begin insert into audit values (pg_trigger_depth(), tg_op, to_jsonb(coalesce(new, old))); return null; end $$;
create table parts (id int primary key, stock int references stock on delete cascade on update set null);
create trigger audited after update or delete on parts for each row execute function record_change();
create trigger whole after delete on parts execute function tell();
insert into parts values (1, 1), (2, 2), (3, 2);
update stock set id = 11 where id = 1;
delete from stock where id = 2;
select operation, row_ from audit order by 1, 2;
create table chain (n int);
create function grow() returns trigger language plpgsql as $$
begin if new.n <> 3 then insert into chain values (new.n + 1); end if; raise notice '% at %', new.n, pg_trigger_depth(); return null; end $$;
create trigger grows after insert on chain for each row execute function grow();
insert into chain values (1);
set client_min_messages = error;
\set VERBOSITY sqlstate
insert into chain values (4);
\set VERBOSITY verbose
reset client_min_messages;
create function meddle() returns trigger language plpgsql as $$ begin delete from chain where n = old.n + 1; return old; end $$;
create trigger meddles before delete on chain for each row execute function meddle();
\set VERBOSITY sqlstate
delete from chain;
\set VERBOSITY verbose
create function seen() returns trigger language plpgsql as $$ begin raise notice '% sees %', tg_when, (select count(*) from parts); return new; end $$;
create trigger b before insert on parts for each row execute function seen();
create trigger a after insert on parts for each row execute function seen();
insert into parts values (5), (6);

-- Views.
create view names as select id, upper(name) as name from stock;
create function write_name() returns trigger language plpgsql as $$
begin
  if tg_op = 'INSERT' then insert into stock (id, name) values (new.id, lower(new.name)); new.name := upper(new.name);
  elsif tg_op = 'UPDATE' then update stock set name = lower(new.name) where id = old.id;
  elsif old.id = 3 then return null;
  else delete from stock where id = old.id; return old; end if;
  return new;
end $$;
create trigger writes instead of insert or update or delete on names for each row execute function write_name();
create trigger after_view after update on names execute function tell();
alter view names alter name set default 'unnamed';
insert into names (id) values (20) returning *;
copy names from stdin;
21	X
\.
update names set name = name || s from (values ('!')) v (s) where id = 20 returning *;
delete from names where id in (3, 5) returning id;
select * from names order by id;

-- Constraint triggers.
create table entries (account int, amount int);
create function balanced() returns trigger language plpgsql as $$
begin if (select sum(amount) from entries) <> 0 then raise 'unbalanced at %', new.account; end if; return null; end $$;
create constraint trigger balance after insert on entries deferrable initially deferred for each row execute function balanced();
begin; insert into entries values (1, 5); insert into entries values (2, -5); commit;
begin; insert into entries values (3, 5); commit;
begin; insert into entries values (4, 5); set constraints balance immediate; rollback;
begin; savepoint s; insert into entries values (5, 5); rollback to s; commit;
begin; insert into entries values (6, 0); truncate entries; rollback;
begin; set constraints all immediate; insert into entries values (7, 1); rollback;
select count(*) from entries;
select conname, contype, condeferred from pg_constraint where conrelid = 'entries'::regclass;

-- Transition tables.
create table scores (id int primary key, points int);
create function summarize() returns trigger language plpgsql as $$
declare before_ text; after_ text;
begin
  if tg_op <> 'INSERT' then select string_agg(o::text, ' ' order by id) into before_ from old_rows o; end if;
  if tg_op <> 'DELETE' then execute 'select string_agg(id || ''='' || points, '' '' order by id) from new_rows' into after_; end if;
  raise notice '% % %: % -> %', tg_table_name, tg_level, tg_op, before_, after_;
  return null;
end $$;
create trigger inserted after insert on scores referencing new table as new_rows execute function summarize();
create trigger updated after update on scores referencing old table old_rows new table new_rows execute function summarize();
create trigger deleted after delete on scores referencing old table as old_rows for each row execute function summarize();
insert into scores values (1, 1), (2, 2);
insert into scores values (2, 5), (3, 3) on conflict (id) do update set points = excluded.points;
update scores set points = 0 where false;
delete from scores where id < 3;
copy scores from stdin;
8	8
\.
select pg_get_triggerdef(oid), tgoldtable, tgnewtable from pg_trigger where tgrelid = 'scores'::regclass order by 1;
create table bonuses (id int references scores on delete cascade, points int);
create trigger deleted after delete on bonuses referencing old table as old_rows execute function summarize();
create trigger deleting before delete on bonuses execute function tell();
insert into bonuses values (3, 1), (8, 2);
drop trigger deleted on scores;
delete from scores;
create table zones (id int, points int) partition by range (id);
create table low partition of zones for values from (0) to (10);
create table high (points int, id int);
alter table zones attach partition high for values from (10) to (20);
create trigger inserted after insert on zones referencing new table as new_rows execute function summarize();
create trigger updated after update on zones referencing old table old_rows new table new_rows execute function summarize();
insert into zones values (1, 2), (11, 3);
update zones set id = id + 9 where id = 1;
create trigger bad before insert on scores referencing new table n execute function summarize();
create trigger bad after insert on scores referencing old table n execute function summarize();
create trigger bad after insert or update on scores referencing new table n execute function summarize();
create trigger bad after update of id on scores referencing new table n execute function summarize();
create trigger bad after update on scores referencing new table n old table n execute function summarize();
create trigger bad after insert on zones referencing new table n for each row execute function summarize();

-- What is refused.
select tell();
create trigger bad before insert on stock execute function missing();
create trigger bad instead of insert on stock for each row execute function tell();
create trigger bad before insert on names for each row execute function tell();
create trigger bad before truncate on stock for each row execute function tell();
create trigger bad before insert on stock for each row when (old.id > 0) execute function tell();
create trigger bad before insert on stock for each row when (new.id > (select 1)) execute function tell();
create trigger a before insert on parts execute function tell();
create function forgets() returns trigger language plpgsql as $$ begin end $$;
create trigger forgets before insert on audit for each row execute function forgets();
insert into audit default values;
create or replace function forgets() returns trigger language plpgsql as $$ begin return row(1); end $$;
insert into audit default values;

-- Before a row is stored its generated columns have no value.
create table labelled (id int, label text generated always as (id || ':' || id * 0.5) stored);
insert into labelled values (3) returning *;
create trigger early before update on labelled for each row when (new.label <> '') execute function suppress_redundant_updates_trigger();
create trigger early before update on labelled for each row when (new.* is not null) execute function suppress_redundant_updates_trigger();
create trigger early before update on labelled for each row when (old.label <> '') execute function suppress_redundant_updates_trigger();
