-- OLD and NEW in RETURNING.
create table t (id int primary key, gone int, a int, s varchar(5) collate "C", g int generated always as (a * 2) stored);
alter table t drop column gone;
insert into t values (1, 10, 'x'), (2, 20, 'y') returning old.id, new.id, old, new, old.*, new.*, *;
insert into t values (3, 30) returning old is null, old is distinct from null, old.tableoid, old.ctid, new.tableoid::regclass, new.ctid;
update t set a = a + 1 where id < 3 returning old.a, new.a, a, t.a, old.g, new.g, old, new, (old).s, (new.*).a, pg_typeof(old);
update t x set a = old.a + 1 from (values (1, 5)) old (id, a) where x.id = old.id returning old.*, new.a;
update t as new set a = a + 1 where id = 1 returning old.a, new.a;
update t as old set a = a + 1 where id = 1 returning old.a, new.a;
delete from t where id = 3 returning old.*, new.*, old, new, a, new.tableoid, old.tableoid::regclass;
update t set s = s where id = 1 returning collation for (old.s), old.s, new.s \gdesc
insert into t values (9) returning old.s \gdesc
insert into t values (9) returning collation for (old.s), to_json(old), row_to_json(new);
insert into t select g, g from generate_series(100, 140) g returning old.id, new.g;
delete from t where id > 2;

-- ON CONFLICT tells its two outcomes apart.
insert into t values (1, 0), (4, 0), (2, 0), (5, 0) on conflict (id) do update set a = t.a + 100
  returning old.id is null as inserted, old.a, new.a, old, old.tableoid::regclass, old.ctid is null;
insert into t values (1, 0), (6, 0) on conflict do nothing returning old.*, new.id;
insert into t values (1, 0), (7, 0) on conflict (id) do update set a = 0 where false returning old.id, new.id;
insert into t values (1, 0) on conflict (id) do update set a = 0 returning excluded.a;

-- Other names.
update t set a = 1 where id = 1 returning with (old as o) o.a, new.a;
update t set a = 2 where id = 1 returning with (new as n, old as o) o.*, n.*;
update t set a = 3 where id = 1 returning with (old as new, new as old) old.a, new.a;
update t set a = 4 where id = 1 returning with (old as new) new.a, a;
update t set a = 5 returning with (old as o) old.a;
update t set a = 5 returning with (old as t) t.a;
update t set a = 5 returning with (old as x, new as x) x.a;
update t set a = 5 returning with (old as x, old as y) x.a;
update t set a = 5 from (select 1) x returning with (new as x) 1;
update t set a = 5 returning old.missing;
update t set a = 5 returning public.old.a;
update t set a = old.a;
delete from t where new.a = 1;
insert into t values (old.id);
update t set a = 5 returning sum(old.a);
create table named (old int, new int);
insert into named values (1, 2) returning old, new, old.old, new.old, new.new;
create table nothing ();
insert into nothing default values returning old, new;
insert into nothing default values returning *;

-- Subqueries and WITH.
update t set a = a * 10 where id in (1, 2)
  returning (select old.a + new.a), (select count(*) from t where t.a > old.a), exists (select where old = new),
    (select max(x) from generate_series(old.id, new.id + 1) x), (select old.a from (select 7 as a) old);
insert into t values (1, 0), (8, 0) on conflict (id) do update set a = -1
  returning (select old.a), (select old), (select o.a from (select old.*) o), (select old.tableoid::regclass),
    (with c as not materialized (select old.a, old.tableoid is null as absent) select c1.a || ' ' || c2.absent from c c1, c c2);
with changed as (update t set a = a + 1 where id < 3 returning old.a as before, new.a as after, old as whole)
select before, after, (whole).id from changed order by before;
copy (delete from t where id = 8 returning old.id, new.id) to stdout;
prepare bump(int) as update t set a = a + $1 where id = 1 returning old.a, new.a;
execute bump(1);
execute bump(2);

-- Views. A computed column of a row that is not there is null too.
create view v as select id, a, a + 1 as next, 'fixed' as label, coalesce(s, '-') as shown, (select count(*) from named) as n from t where id < 100;
insert into v (id, a) values (20, 1) returning old.*, new.*, old, new;
insert into v (id, a) values (20, 1), (21, 1) on conflict (id) do update set a = 2 returning old.*, new.next;
update v set a = 3 where id = 20 returning old.*, new.*;
delete from v where id >= 20 returning old.*, new.*, new;
create view flagged as select id, a, exists (select from named where named.old = t.id) as flag from t;
update flagged set a = a where flag returning old.id, old.flag, new.flag;
create view w as select id, count(*) as a from t group by id;
create function instead() returns trigger language plpgsql as $$
begin
  if tg_op = 'DELETE' then return old; end if;
  new.a := new.a + 1000;
  return new;
end $$;
create trigger instead instead of insert or update or delete on w for each row execute function instead();
insert into w values (50, 5) returning old, new;
update w set a = 7 where id = 1 returning old, new;
delete from w where id = 1 returning old, new;

-- A BEFORE trigger's changes are in NEW.
create trigger before before insert or update on t for each row execute function instead();
update t set a = 1 where id = 4 returning old.a, new.a, old.g, new.g;
insert into t values (4, 1), (30, 1) on conflict (id) do update set a = excluded.a returning old.a, new.a;
drop trigger before on t;

-- Partitions, with their columns in other orders.
create table p (k int primary key, v text) partition by range (k);
create table low (v text, k int not null);
alter table p attach partition low for values from (0) to (10);
create table high partition of p for values from (10) to (20);
insert into p values (1, 'a'), (2, 'b'), (11, 'c') returning old.tableoid::regclass, new.tableoid::regclass, old, new;
update p set k = k + 8, v = v || '!' returning old.tableoid::regclass, new.tableoid::regclass, old, new;
insert into p values (9, 'x'), (3, 'y'), (19, 'z') on conflict (k) do update set v = excluded.v
  returning old.tableoid::regclass, new.tableoid::regclass, old, new;
delete from p where k > 5 returning old.tableoid::regclass, new.tableoid::regclass, old, new;

-- Reading either row needs SELECT on the column.
begin;
create role returning_rows_clerk;
grant insert, update, delete, select (id) on t to returning_rows_clerk;
set role returning_rows_clerk;
update t set a = 0 where id = 1 returning old.id, new.id;
savepoint s;
update t set a = 0 where id = 1 returning old.a;
rollback to s;
update t set a = 0 where id = 1 returning new;
rollback to s;
insert into t values (60) returning old.a;
rollback to s;
delete from t where id = 1 returning new.a;
rollback;

-- Routines.
create function swap(int, out before int, out after int) language sql as
  'update t set a = $1 where id = 1 returning old.a, new.a';
select * from swap(77);
do $$
declare b int; r t;
begin
  update t set a = 78 where id = 1 returning old.a into b;
  update t set a = 79 where id = 1 returning old.* into r;
  raise notice '% %', b, r;
end $$;
create table source (n int);
create function follow() returns trigger language plpgsql as $$
declare b int; c int;
begin
  update t set a = new.n where id = 1 returning with (old as o, new as n) o.a, n.a + new.n into b, c;
  raise notice '% %', b, c;
  return new;
end $$;
create trigger follow before insert on source for each row execute function follow();
insert into source values (5);
do $$
#variable_conflict use_variable
declare old t := row(0, -5, '', 0); b int;
begin
  update t set a = 6 where id = 1 returning old.a into b;
  raise notice '%', b;
end $$;
