-- What PostgreSQL 16 to 18 added to definitions, for test_newer_dumps.py.
create role reader;
create role keeper;
create role "Night ""shift""";
create role lazy noinherit;
grant reader to keeper with inherit false;
grant "Night ""shift""" to keeper with set false, admin true;
grant reader to lazy with inherit true;
grant pg_maintain to lazy;

create domain code as text constraint code_given not null check (value <> '');
create table items (
  id uuid primary key default uuidv7(),
  price int constraint price_given not null constraint sane check (price < 100) not enforced,
  doubled int generated always as (price * 2) not null check (doubled > 0),
  tripled int generated always as (price * 3) stored,
  label text storage external collate pg_unicode_fast,
  folded text generated always as (casefold(label)),
  lasts interval default 'infinity',
  serial_number int generated always as identity,
  own code default 'x',
  constraint lasts_given not null lasts no inherit);
comment on constraint price_given on items is 'Nothing is free';
insert into items (price, label) values (1, 'Straße'), (500, null);
alter table items add constraint label_given not null label not valid;
create table renamed_from (a int not null, item uuid references items not enforced);
insert into renamed_from values (1, '00000000-0000-0000-0000-000000000000');
alter table renamed_from rename to notes;

create table events (k int constraint k_given not null, n int, next int generated always as (n + 1),
                     kept int generated always as (n) stored, item uuid) partition by list (k);
create table events_1 partition of events for values in (1);
create table events_2 partition of events (kept generated always as (-n) stored) for values in (2);
insert into events (k, n) values (1, 1), (2, 2), (2, null);
alter table events add constraint n_given not null n not valid,
  add constraint loose foreign key (item) references items not enforced;
create view summary as
  select any_value(doubled), array_sort(array_agg(price), descending => true) from items where price < 10;

grant maintain on items to keeper with grant option;
grant all on notes to reader;
grant maintain on notes to reader;
