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
