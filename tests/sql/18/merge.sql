-- MERGE with RETURNING, NOT MATCHED BY SOURCE, in WITH and COPY, and on views.
create table t (id int primary key, a int);
create table s (id int, b int);
insert into t values (1, 10), (2, 20), (3, 30), (4, 40);
insert into s values (1, 1), (2, 0), (5, 5), (null, null);

begin;
with m as (
  merge into t using s on t.id = s.id
  when matched and b = 0 then delete
  when matched then update set a = a + b
  when not matched by target and b is not null then insert values (s.id, b)
  when not matched by source and a > 35 then delete
  when not matched by source then update set a = -a
  returning merge_action(), s as source, t as target, old as before, new as after, t.tableoid::regclass, t.ctid is null as no_ctid)
select * from m order by (target).id;
table t order by id;
rollback;
begin;
merge into t using s on t.id = s.id and b = 1 when matched then update set a = 0 returning *;
merge into t using s on t.id = s.id and b = 0 when matched then delete returning *, old.a, new.a;
merge into t using s on t.id = s.id when not matched and b = 5 then insert values (s.id) returning with (old as o, new as n) o.*, n.*, s.*;
merge into t using s on t.id = s.id when matched then do nothing returning 1;
merge into t using s on t.id = s.id when not matched by source then do nothing returning merge_action() \gdesc
merge into t using s on t.id = s.id when not matched by source then delete;
table t order by id;
rollback;

-- Any source may be the side that has no row.
create function try(source text, condition text default 't.id = s.id') returns setof text language plpgsql as $$
declare actions text; lines text[];
begin
  foreach actions in array array['', 'when not matched and s.id is not null then insert values (s.id + 100, 0)'] loop
    begin
      execute format('with c as (select 1 as id union all select 7), m as (merge into t using %s on %s
        when matched then update set a = 1 when not matched by source then delete %s
        returning concat_ws('' '', merge_action(), t.id, s) as line) select array_agg(line order by line) from m',
        source, condition, actions) into lines;
      raise sqlstate 'U0001';
    exception when sqlstate 'U0001' then
      return next array_to_string(lines, '; ');
    end;
  end loop;
end $$;
select try('(select 1 as id, ''fixed'' as label) s');
select try('(select id, ''fixed'' as label from s) s');
select try('(select null::int as id) s', 't.id = coalesce(s.id, 2)');
select try('(select id from s where false) s');
select try('(select max(id) - 4 as id from s) s');
select try('(values (2), (9)) s (id)');
select try('generate_series(4, 5) s (id)');
select try('c s');
select try('s', 't.id = s.id and t.a > 10');
select try('s', 't.id = s.id and exists (select from s x where x.b = t.id)');
select try('s', 't.id = s.id and s.b in (select id from t)');
select try('s', 'false');
select try('s left join c on c.id = s.id');
select try('c left join s on c.id = s.id', 't.id = c.id');
select try('(select 2 as id) s full join (select 3 as other) o on false', 't.id = coalesce(s.id, other)');

-- What each action may refer to.
merge into t using s on t.id = s.id when not matched by source and s.b = 1 then delete;
merge into t using s on t.id = s.id when not matched by source then update set a = b;
merge into t using s on t.id = s.id when not matched by target and t.a = 1 then do nothing;
merge into t using s on t.id = s.id when not matched by source then delete when not matched by source then do nothing;
merge into t using s on t.id = s.id when not matched then do nothing when not matched by target then do nothing;
merge into t using s on t.id = s.id when matched then delete returning id;
merge into t using s on t.id = s.id when matched and old.a = 1 then delete;
merge into t using s on t.id = s.id when matched and merge_action() = 'DELETE' then delete;
select merge_action();
update t set a = a returning merge_action();
with m as (merge into t using s on false when matched then delete) select * from m;
select * from (with m as (merge into t using s on false when matched then delete returning 1) select * from m) x;
with recursive c as (select 1) merge into t using c on false when matched then delete;
create view writing as with m as (merge into t using s on false when matched then delete returning 1) select * from m;

-- In subqueries, WITH, COPY, prepared statements and routines.
begin;
merge into t using (values (1), (8)) s (id) on t.id = s.id when matched then update set a = 0 when not matched then insert values (s.id)
  returning (select lower(merge_action())), (select count(*) from s where merge_action() = 'INSERT'),
    (with c as not materialized (select merge_action() as x) select c1.x || c2.x from c c1, c c2);
with unread as (merge into t using (values (8)) s (id) on t.id = s.id when matched then delete) select count(*) from t;
with moved as (merge into t using (values (4)) v (id) on t.id = v.id when matched then delete returning t.*)
merge into s using moved on s.id = moved.id when not matched then insert values (moved.id, a) returning merge_action(), s.*;
copy (merge into t using (values (3)) s (id) on t.id = s.id when matched then update set a = 3 returning merge_action(), old.a, t.*) to stdout;
prepare put(int, int) as merge into t using (select $1 as id) s on t.id = s.id
  when matched then update set a = $2 when not matched then insert values ($1, $2) returning merge_action(), old.a, new.a;
execute put(9, 1);
execute put(9, 2);
create function put(int) returns text language sql as $$
  merge into t using (select $1 as id) s on t.id = s.id
  when matched then delete when not matched then insert values ($1) returning merge_action() $$;
select put(10), put(10);
create function puts() returns setof text language plpgsql as $$
declare action text; r record;
begin
  merge into t using (select 11 as id) s on t.id = s.id when not matched then insert values (s.id) returning merge_action() into strict action;
  return next action || ' ' || found;
  for r in merge into t using (select 11 as id) s on t.id = s.id when matched then update set a = 1 returning merge_action() as action, t.a loop
    return next r.action || ' ' || r.a;
  end loop;
  return query merge into t using (select 11 as id) s on t.id = s.id when matched then delete returning merge_action();
end $$;
select puts();
table t order by id;
rollback;
copy (merge into t using s on false when matched then delete) to stdout;

-- Views.
create view v as select a as amount, id, a * 2 as twice, 'fixed' as label from t where a between 15 and 100;
create view checked as select * from v where id < 50 with cascaded check option;
create view barrier with (security_barrier) as select * from t where id > 2;
alter view v alter amount set default 55;
begin;
with m as (
  merge into v using (values (1), (2), (6)) s (id) on v.id = s.id
  when matched then update set amount = twice
  when not matched then insert (id) values (s.id + 10)
  when not matched by source and amount = 30 then delete
  when not matched by source then update set amount = 0
  returning merge_action(), s.id, v, old as before, new as after)
select * from m order by (v).id;
table t order by id;
rollback;
begin;
merge into v using (values (2)) s (id) on v.id = s.id when not matched by source then delete;
table t order by id;
merge into checked c using (values (2)) s (id) on c.id = s.id when matched then delete returning c.*;
rollback;
begin;
merge into barrier b using (values (3)) s (id) on b.id = s.id and 10 / (b.id - 1) > 0
  when not matched by source and 10 / (b.id - 2) > 0 then delete returning b.*;
rollback;
create view unlisted as select *, exists (select from s where s.b = t.id) as flag from t where not exists (select from s where s.id = t.id + 1);
begin;
merge into unlisted u using (values (1), (2)) x (id) on u.id = x.id when not matched by source and not flag then update set a = 0
  when matched then update set a = 1 returning merge_action(), old.*, new.a;
with m as (
  merge into unlisted u using (values (2), (9)) x (id) on u.id = x.id when not matched by source then delete
  when not matched then insert values (x.id) returning merge_action(), u.*)
select * from m order by id;
rollback;
merge into checked c using (values (2)) s (id) on c.id = s.id when matched then update set amount = 0;
merge into checked c using (values (60)) s (id) on c.id = s.id when not matched then insert (id, amount) values (s.id, 20);
merge into v using s on v.id = s.id when matched then update set twice = 1;
merge into v using s on v.id = s.id when not matched then insert (label) values ('x');
create view sums as select id, sum(a) as a from t group by id;
merge into sums using s on sums.id = s.id when matched then delete;
merge into sums using s on sums.id = s.id when matched then do nothing;
create function instead() returns trigger language plpgsql as $$
begin
  if tg_level = 'STATEMENT' then raise notice '% % %', tg_when, tg_op, tg_table_name; return null; end if;
  if new.id = 5 then return null; end if;
  new.a := new.a + 1000;
  return case tg_op when 'DELETE' then old else new end;
end $$;
create trigger changes instead of update or delete on sums for each row execute function instead();
create trigger changes instead of update on barrier for each row execute function instead();
merge into sums using s on sums.id = s.id when matched then delete when not matched then insert values (1);
merge into barrier using s on barrier.id = s.id when matched then update set a = 1 when not matched then insert values (1);
create trigger inserts instead of insert on sums for each row execute function instead();
create trigger statements before insert or update or delete on sums execute function instead();
with m as (
  merge into sums using (values (1), (5), (6)) s (id) on sums.id = s.id
  when matched then update set a = 1 when not matched then insert values (s.id, 2) when not matched by source and sums.id > 2 then delete
  returning merge_action(), sums.*, old as before, new as after)
select * from m order by id;
merge into sums using (values (2)) s (id) on sums.id = s.id when matched then delete returning sums.*;
create view above as select a, id from sums where id > 1;
merge into above using (values (1), (2)) s (id) on above.id = s.id when matched then update set a = 7 returning old, new;

-- Partitions and row movement, with transition tables.
create table p (k int, v text) partition by range (k);
create table low (v text, k int);
alter table p attach partition low for values from (0) to (10);
create table high partition of p for values from (10) to (20);
insert into p values (1, 'a'), (2, 'b'), (11, 'c'), (12, 'd');
with m as (
  merge into p using (values (1), (3)) s (k) on p.k = s.k
  when matched then update set k = 15
  when not matched then insert values (s.k, 'new')
  when not matched by source and p.k = 11 then update set k = 5
  when not matched by source then delete
  returning merge_action(), p.*, p.tableoid::regclass as place, old.tableoid::regclass as was, new.tableoid::regclass as is)
select * from m order by k;
create function gone() returns trigger language plpgsql as $$
begin raise notice '% %', tg_op, (select array_agg(k order by k) from removed); return null; end $$;
create trigger deleted after delete on p referencing old table as removed execute function gone();
create trigger updated after update on p referencing old table as removed execute function gone();
merge into p using (values (5)) s (k) on p.k = s.k when matched then update set v = 'kept' when not matched by source and p.k > 9 then delete;
select tableoid::regclass, * from p order by k;

-- Privileges.
begin;
create role merge_clerk;
grant select (id), update on t to merge_clerk;
grant select, delete on v to merge_clerk;
set role merge_clerk;
merge into t using (values (1)) s (id) on t.id = s.id when matched then update set a = 1 returning merge_action(), t.id;
merge into v using (values (2), (3)) s (id) on v.id = s.id when not matched by source then delete returning v.*;
savepoint s;
merge into t using (values (1)) s (id) on t.id = s.id when matched then update set a = 1 returning old.a;
rollback to s;
merge into t using (values (1)) s (id) on t.id = s.id when not matched by source then delete;
rollback to s;
merge into v using (values (2)) s (id) on v.id = s.id when matched then update set amount = 20;
rollback;
