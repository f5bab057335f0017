-- Writes that go through views.
create table notes (id int primary key, shelf int, body text);
insert into notes values (1, 1, 'mine'), (2, 2, 'secret');
create view plain as select * from notes where shelf = 1;
create view guarded with (security_barrier) as select * from notes where shelf = 1;
create view guarded_plain with (security_barrier) as select * from plain;
create function peek(text) returns bool language plpgsql cost 0.0001 as
  $$ begin raise notice 'saw %', $1; return true; end $$;
create view nosy as select * from guarded where peek(body);
create view nosy_guarded with (security_barrier) as select * from guarded where peek(body);

-- An upsert finds its row by the key, but may touch it only if every view shows it.
insert into guarded values (2, 1, '') on conflict (id) do update set shelf = 1 returning body;
insert into guarded values (2, 1, '') on conflict (id) do update set shelf = 1 where peek(guarded.body);
insert into plain values (2, 1, '') on conflict (id) do update set shelf = 1 returning body;
insert into guarded values (2, 1, '') on conflict do nothing returning body;
insert into guarded values (1, 1, '!') on conflict (id) do update set body = guarded.body || excluded.body
  returning body;
table notes order by id;
insert into nosy values (2, 1, '') on conflict (id) do update set shelf = 1;
insert into guarded_plain values (2, 1, '') on conflict (id) do update set shelf = 1;

-- No condition from above a barrier sees a hidden row.
select id from nosy;
update nosy set body = body;
update nosy_guarded set body = body where peek(body || '?');
update guarded set body = body where peek(body) and id > 0;
update guarded set body = body where id = 2 and body::int = 0;
delete from guarded using (values (1), (2)) v (n) where id = n and not peek(body);

-- Defaults come from the highest view that has one.
create table base (a int default 1, b int default 2, c int default 3);
create view lower_view as select * from base;
alter view lower_view alter b set default 20, alter c set default 30;
create view upper_view as select a, b from lower_view;
insert into upper_view values (5);
insert into upper_view values (6, default), (default, 7);
table base order by a;
update upper_view set a = default, b = default where a = 5 returning *;
update lower_view set a = default, b = default where a = 6 returning *;

create view computed as select a, a + 1 as next from base;
create view over_computed as select a from computed;
alter view computed alter next set default 0;
insert into computed (a) values (1);
insert into over_computed values (1);

-- What can be written.
create view only_computed as select a + 1 as next from base;
create view distinct_view as select distinct a from base;
create view over_distinct as select * from distinct_view;
create sequence counter;
create view over_sequence as select * from counter;
insert into only_computed default values;
update over_sequence set last_value = 1;
create view unchecked as select a + 1 from base with check option;
alter view distinct_view set (check_option = local);
create function keep() returns trigger language plpgsql as 'begin return new; end';
create trigger keep instead of insert on distinct_view for each row execute function keep();
insert into distinct_view values (1) on conflict do nothing returning a;
insert into distinct_view values (1) on conflict (a) do nothing;
select table_name, is_updatable, is_insertable_into,
       pg_relation_is_updatable(table_name::text::regclass, false) as plain,
       pg_relation_is_updatable(table_name::text::regclass, true) as with_triggers
from information_schema.views where table_name ~ 'computed|distinct|over_seq' order by 1;
select table_name, column_name, is_updatable,
       pg_column_is_updatable(table_name::text::regclass, ordinal_position::int2, true)
from information_schema.columns where table_name ~ 'computed|distinct|^base' order by 1, 2;

-- A view's default is a value like any other, which a generated column does not take.
create table doubled (a int, b int generated always as (a * 2) stored);
create view doubled_view as select * from doubled;
insert into doubled_view values (1, default), (2, default) returning *;
update doubled_view set b = default;
alter view doubled_view alter b set default 0;
insert into doubled_view values (3);
