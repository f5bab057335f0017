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

-- The killed folder has what comes before this in its pages, and the rest only in its log.
checkpoint;

update shop.purchase set state = 'paid', note = repeat('long ', 3000 * id::int) where id <= 2;
update shop.purchase set note = repeat('grown ', 40) where id % 25 = 0;
delete from shop.customer where id = 7;
alter table shop.customer add level int not null default 3, drop home;
create table later as select g, md5(g::text) from generate_series(1, 30) g;
create table dropped (id int primary key);
drop table dropped;

-- This stays last, and never commits.
begin;
update shop.purchase set amount = 0, id = -id where id < 100;
delete from later;
create table unfinished (id int primary key);
