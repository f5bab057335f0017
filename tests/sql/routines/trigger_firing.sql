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

-- A statement may not go on to a row that one of its triggers has changed.
create table nodes (id int primary key, up int, kids int);
create function lose_kid() returns trigger language plpgsql as
  $$ begin update nodes set kids = kids - 1 where id = old.up; return old; end $$;
create trigger lose_kid before delete on nodes for each row execute function lose_kid();
insert into nodes values (2, 1, 0), (1, null, 1);
delete from nodes;
-- The parent comes first and is gone in time, unless an update has put it behind its child.
truncate nodes;
insert into nodes values (1, null, 1), (2, 1, 0);
begin;
delete from nodes returning id;
rollback;
update nodes set kids = 1 where id = 1;
delete from nodes;

-- But a join that meets a row again skips it, whatever a trigger did to it after the first time.
create table tallies (id int, n int, touches int);
insert into tallies values (1, 0, 0), (2, 0, 0);
create function touch() returns int language sql as
  'update tallies set touches = touches + 1 where id = 1 returning 0';
update tallies set n = n + 1 from (values (1), (1)) v (id) where tallies.id = v.id returning touch();

-- A foreign key's action runs as the children's owner, and counts as a trigger. AFTER triggers fire
-- later, as the role that wrote the parent. Those whose names sort before "RI_" precede the action.
begin;
create role trigger_firing_owner;
create role trigger_firing_writer;
create table parents (id int primary key);
create table children (id int references parents on delete cascade on update set null);
create function who() returns trigger language plpgsql as $$
begin
  raise notice '% % as %, depth %', tg_name, tg_op, current_user, pg_trigger_depth();
  return coalesce(new, old);
end $$;
create trigger "0_parent" after update or delete on parents for each row execute function who();
create trigger parent after update or delete on parents for each row execute function who();
create trigger before_all before update or delete on children execute function who();
create trigger before_row before update or delete on children for each row execute function who();
create trigger after_row after update or delete on children for each row execute function who();
create trigger after_all after update or delete on children execute function who();
alter table children owner to trigger_firing_owner;
grant all on parents to trigger_firing_writer;
insert into parents values (1), (2), (3);
insert into children values (1), (2), (3);
set role trigger_firing_writer;
delete from parents where id = 1;
update parents set id = 20 where id = 2;
reset role;
create function climb() returns trigger language plpgsql as 'begin reset role; return old; end';
create trigger climb before delete on children for each row execute function climb();
delete from parents where id = 3;
rollback;

-- System columns of OLD and NEW.
create table items (n int);
create function locate() returns trigger language plpgsql as $$
begin
  raise notice '% %: old in %, new in %, found %', tg_when, tg_op, old.tableoid::regclass,
    new.tableoid::regclass, (select array_agg(n) from items where ctid in (old.ctid, new.ctid));
  return coalesce(new, old);
end $$;
create trigger a before insert or update or delete on items for each row execute function locate();
create trigger b after insert or update or delete on items for each row execute function locate();
insert into items values (1);
update items set n = 2;
delete from items;
create trigger c before update on items for each row when (new.tableoid <> 0) execute function locate();
