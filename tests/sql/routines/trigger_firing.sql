-- Which triggers fire, and what they are shown.
create function tell() returns trigger language plpgsql as
  $$ begin raise notice '% on %: % %', tg_name, tg_table_name, old, new; return coalesce(new, old); end $$;

-- UPDATE OF a generated column means any column that it is computed from.
create table doubled (a int, b int, g int generated always as (b * 2) stored);
insert into doubled values (1, 1);
create trigger of_g after update of g on doubled for each row execute function tell();
update doubled set a = 2;
update doubled set b = b;
update doubled set g = default;
-- A BEFORE trigger may set any column, and sees no generated value in NEW.
create trigger first before update on doubled for each row execute function tell();
update doubled set a = 3;

-- OR REPLACE reaches the partitions' own triggers.
create table events (n int) partition by list (n);
create table events_a partition of events default partition by list (n);
create table events_a1 partition of events_a default;
create trigger t after insert on events_a for each row execute function tell('old');
create trigger t after insert on events for each row execute function tell();
create or replace trigger t after insert on events for each row execute function tell();
create or replace trigger t after insert on events_a1 for each row execute function tell();
insert into events values (1);
alter table only events disable trigger t;
select tgrelid::regclass::text, tgnargs, tgenabled from pg_trigger where tgname = 't' order by 1;
create constraint trigger c after insert on events_a1 for each row execute function tell();
create or replace trigger c after insert on events for each row execute function tell();
