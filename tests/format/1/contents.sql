-- What the stored folders hold. After changing this or the format, run tests/format/regenerate.
-- Everything must come out the same each time: no clock, and nothing random.

create role keeper login connection limit 5;
create role readers;
grant readers to keeper;
alter role keeper set work_mem = '1MB';
create schema shop authorization keeper;
alter default privileges in schema shop grant select on tables to readers;

create type shop.state as enum ('new', 'paid');
create type shop.place as (city text, zip int);
create domain shop.price as numeric(10, 2) check (value >= 0);

create table shop.customer (
  id int generated always as identity primary key,
  name text not null unique,
  home shop.place
);
create table shop.purchase (
  id bigserial primary key,
  customer int references shop.customer on delete cascade,
  state shop.state default 'new',
  amount shop.price,
  doubled numeric generated always as (amount * 2) stored,
  note text check (note <> '')
);
create index on shop.purchase (state, amount desc nulls last) include (customer);
create index on shop.purchase (length(note)) where state = 'paid';
create view shop.total as select customer, sum(amount) from shop.purchase group by customer;
comment on table shop.purchase is 'One row for each sale';
grant update (note) on shop.purchase to readers;

insert into shop.customer (name, home)
  select 'customer ' || g, row('Århus', 8000 + g)::shop.place from generate_series(1, 20) g;
insert into shop.purchase (customer, amount) select 1 + g % 20, g / 7.0 from generate_series(1, 600) g;

-- The stored form of each type, and its form in an index key.
create table typed (
  a bool, b int2, c int4, d int8, e float4, f float8, g numeric, h text, i char(4), j bytea, k date,
  l time, m timestamp, n timestamptz, o interval, p uuid, q json, r jsonb, s inet, t varbit,
  u int[], v text[]
);
create index on typed (a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, r, s, t, u, v);
insert into typed default values;
insert into typed values (
  true, -2, 70000, -5000000000, 1.5, -2.25e100, 12345678901234567890.0625, 'ünï', 'ab', '\x00ff',
  '2001-02-03', '04:05:06.7', '1969-07-20 20:17', '2038-01-19 03:14:08+01', '1 year 2 days 3 s',
  'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"a":  1}', '{"b": [1.0, null, "x"], "a": {}}',
  '2001:db8::1/64', '10110', '[0:1][1:2]={{1,2},{3,NULL}}', '{"", "a b"}'
);

create extension citext;
create extension pgcrypto;
create table shop.visit (day date, who citext, detail jsonb, pages int[], digest bytea,
                         primary key (day, who)) partition by range (day);
create table shop.old_visit partition of shop.visit for values from (minvalue) to ('2020-01-01')
  partition by hash (who);
create table shop.old_visit0 partition of shop.old_visit for values with (modulus 2, remainder 0);
create table shop.old_visit1 partition of shop.old_visit for values with (modulus 2, remainder 1);
create table shop.new_visit partition of shop.visit default partition by list (day);
create table shop.leap_visit partition of shop.new_visit for values in ('2020-02-29', '2024-02-29');
create table shop.other_visit partition of shop.new_visit default;
create index on shop.visit using gin (detail, pages);
create index on shop.visit using gin (detail jsonb_path_ops);
create function shop.fingerprint(body text, algorithm text default 'md5') returns bytea immutable
  return digest(body, algorithm);
create function shop.sign() returns trigger language plpgsql as $$
begin
  new.digest := shop.fingerprint(new.who, tg_argv[0]);
  return new;
end $$;
create trigger sign before insert or update of who on shop.visit
  for each row when (new.who <> '') execute function shop.sign('sha1');
insert into shop.visit
  select date '2019-12-01' + g * 3, 'Guest' || g, jsonb_build_object('n', g / 2.0, 'k' || g % 3, array['x']),
         array[g % 4, g] from generate_series(1, 40) g;
create materialized view shop.regular as select who, cardinality(pages) from shop.visit;
create unique index on shop.regular (who);
create materialized view shop.unfilled as select name from shop.customer with no data;

-- The killed folder has what comes before this in its pages, and the rest only in its log.
checkpoint;

update shop.purchase set state = 'paid', note = repeat('long ', 3000 * id::int) where id <= 2;
update shop.purchase set note = repeat('grown ', 40) where id % 25 = 0;
delete from shop.customer where id = 7;
alter table shop.customer add level int not null default 3, drop home;
create table later as select g, md5(g::text) from generate_series(1, 30) g;
create table dropped (id int primary key);
drop table dropped;
update shop.visit set day = day + 400, pages = pages[2:] where pages @> '{1}';
update shop.visit set detail = detail - 'k0' where detail ? 'k0';
refresh materialized view concurrently shop.regular;

-- This stays last, and never commits.
begin;
update shop.purchase set amount = 0, id = -id where id < 100;
delete from later;
update shop.visit set day = day - 1000, detail = '{}';
create table unfinished (id int primary key);
