\set VERBOSITY default
create table t (id int primary key, email text, live bool default true, hits int default 0 check (hits < 10));
create unique index t_email on t (lower(email)) where live;
insert into t values (1, 'a@x'), (2, 'b@x');

insert into t values (1, 'new@x'), (3, 'A@X'), (4, 'd@x'), (4, 'e@x') on conflict do nothing returning id;
insert into t values (5, 'A@X') on conflict (id) do nothing;
insert into t values (5, 'A@X') on conflict (lower(email)) where live do update set hits = t.hits + 1, email = excluded.email returning *;
insert into t values (5, 'a@x', false) on conflict (lower(email)) where live do nothing returning id;
insert into t as old values (1, 'z'), (6, 'f@x') on conflict on constraint t_pkey
  do update set hits = old.hits + 1 returning id, hits, xmax = 0 as inserted;
insert into t values (1, 'z'), (2, 'y') on conflict (id) do update set hits = 9 where t.hits = 0 returning id;
insert into t values (2, 'z') on conflict (id) do update set hits = t.hits + 1;
insert into t values (2, 'z') on conflict (id) do update set id = 1;
insert into t values (2, 'z') on conflict (id) do update set id = 20, email = (select excluded.email || count(*) from t) returning *;
insert into t values (1, 'p'), (1, 'q') on conflict (id) do update set hits = 0;
insert into t values (7, 'p'), (7, 'q') on conflict (id) do update set hits = 0;
insert into t values (1, 'z', true, 50) on conflict do nothing;
insert into t values (8, null), (9, null) on conflict do nothing returning id;
insert into t values (1) on conflict (lower(email)) do nothing;
insert into t values (1) on conflict (hits) do nothing;
insert into t values (1) on conflict do update set hits = 0;

-- An earlier statement of the same transaction is no second time.
begin;
insert into t values (30, 'g@x') on conflict (id) do update set hits = t.hits + 1 returning hits;
insert into t values (30, 'g@x') on conflict (id) do update set hits = t.hits + 1 returning hits;
delete from t where id = 30;
insert into t values (30, 'g@x') on conflict (id) do update set hits = t.hits + 1 returning hits;
commit;
select * from t order by id;

create table pairs (a int, b int, n int default 0, unique nulls not distinct (a, b));
insert into pairs values (1, null), (1, null) on conflict do nothing;
insert into pairs values (1, null) on conflict (b, a) do update set n = 1 returning *;
create table late (id int unique deferrable);
insert into late values (1) on conflict (id) do nothing;

-- A collation or an operator class narrows the choice of arbiters.
create table narrowed (word text);
create unique index on narrowed (word collate "C");
insert into narrowed values ('a'), ('a') on conflict (word collate "C" text_ops) do nothing;
insert into narrowed values ('a') on conflict (word collate "POSIX") do nothing;
insert into narrowed values ('a') on conflict (word text_pattern_ops) do nothing;
insert into narrowed values ('a') on conflict (word no_such_ops) do nothing;
