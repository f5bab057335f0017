create table items (id int primary key, name text, price numeric(8, 2));
insert into items values (1, 'nail', 0.10), (2, 'saw', 12.50), (3, 'glue', null);

-- Arguments by position and name, defaults, overloading and variadics.
create function add(a int, b int default 10) returns int language sql immutable as 'select a + $2';
create function add(a text, b text) returns text language sql strict as 'select a || b';
select add(1), add(1, 2), add(b => 5, a => 1), add(1, b := null), add('x', 'y'), add('x', null);
select add(1, c => 2);
select add(1.5, 2);
create function total(variadic n numeric[]) returns numeric language sql as 'select sum(x) from unnest(n) x';
select total(1, 2.5, null), total(variadic array[4, 5]::numeric[]), total(variadic n => '{}');
select total();
create function twin(int, int default 0) returns int return 2;
create function twin(int) returns int return 1;
select twin(1);
create function id_of(id int) returns int language sql as 'select max(id) + id_of.id from items';
select id_of(100);

-- Results.
create function cheapest() returns items language sql stable as 'select * from items order by price';
select cheapest(), (cheapest()).name;
select * from cheapest();
create function dearer(than numeric) returns setof items language sql as 'select * from items where price > than';
select * from dearer(0) with ordinality;
select dearer(1);
select i.id, d.name from items i left join lateral dearer(i.price) d on true order by 1;
create function split(n int, out half int, out rest int) language sql as 'select n / 2, n % 2';
select split(7), (split(9)).half;
select * from split(7);
create function names() returns table (id int, shout text) language sql as 'select id, upper(name) from items';
select * from names() n where n.id > 1;
create function numbers(n int) returns table (k int) language sql as 'select generate_series(1, n)';
select * from numbers(2);
select numbers(2), numbers(3);
create function anything() returns record language sql as $$select 1, 'a'::text$$;
select anything();
select * from anything() as t (a int, b text);
select * from anything();
create function nothing() returns int language sql as 'select 1 where false';
select nothing() is null;
create function wide() returns bigint language sql as 'select 1';
select pg_typeof(wide()), wide();
create function label(i items) returns text language sql as $$select i.name || ':' || $1.id$$;
select label(items), items.label, label(items.*) from items order by id;

-- Polymorphism.
create function first_of(anyarray) returns anyelement language sql as 'select $1[1]';
select first_of(array[3, 4]), first_of(array['a']), pg_typeof(first_of(array[now()]));
select first_of('{1}');
create function pair(anycompatible, anycompatible) returns anycompatiblearray language sql as 'select array[$1, $2]';
select pair(1, 2.5), pair('a', 'b');
create function least_of(variadic anyarray) returns anyelement language sql as 'select min(x) from unnest($1) x';
select least_of(3, 1, 2), least_of('b'::text, 'a');

-- Writes, and what each volatility sees.
create function sell(item int) returns numeric language sql as $$
  update items set price = price * 2 where id = item;
  select price from items where id = item $$;
select id, price, sell(id) from items order by id;
create function counted_stable() returns bigint language sql stable as 'select count(*) from items';
create function counted_volatile() returns bigint language sql as 'select count(*) from items';
insert into items select n, counted_stable() || '/' || counted_volatile() from generate_series(10, 12) n returning name;
create function forget() returns void language sql as 'delete from items where id >= 10';
select forget();
create function sneak() returns int language sql stable as 'delete from items returning id';
select sneak();
begin read only;
select sell(1);
rollback;

-- The standard's syntax records what it depends on.
create function doubled(n int) returns int immutable return n * 2;
create function priced() returns setof text begin atomic select name from items where price > 0 order by 1; end;
create function named(id int) returns text return (select name from items where items.id = named.id);
select doubled(4), priced(), named(2), pg_get_function_sqlbody('named'::regproc);
drop function named;
alter table items rename name to title;
select priced();
select pg_get_functiondef('priced'::regproc), pg_get_functiondef('doubled(int)'::regprocedure);
drop table items;
alter table items rename title to name;

-- Functions in stored expressions.
create table boxes (n int default add(5) check (doubled(n) < 100), twice int generated always as (doubled(n)) stored);
create unique index on boxes (doubled(n));
create index on boxes (id_of(n));
create view sums as select add(n, n) from boxes;
insert into boxes default values;
insert into boxes default values;
insert into boxes values (50);
table sums;
drop function doubled;
drop function add;
alter function add(int, int) rename to plus;
select pg_get_viewdef('sums');
drop function plus cascade;
prepare cached as select wide();
create or replace function wide() returns bigint language sql as 'select 2';
execute cached;
begin;
create or replace function wide() returns bigint language sql as 'select 3';
execute cached;
rollback;
execute cached;
drop function wide;
execute cached;

-- Definitions that are refused.
create function doubled(n int) returns int return 1;
create or replace function doubled(n int) returns text return 'a';
create or replace function doubled(m int) returns int return 1;
create or replace procedure doubled(n int) language sql as '';
create function bad() returns int language sql as $$select 'a'::text$$;
create function bad() returns int language sql as 'select null';
create function bad() returns int language sql as 'select 1, 2';
create function bad() returns int language sql as 'select * from missing';
create function bad() returns int language sql as 'selec 1';
create function bad() returns int language sql as 'delete from items';
create function bad(a int, a int) returns int return 1;
create function bad(a int default 1, b int) returns int return 1;
create function bad(int) returns anyelement language sql as 'select 1';
create function bad() returns int language cobol as '';
create function bad() returns missing language sql as '';
set check_function_bodies = off;
create function later() returns bigint language sql as 'select count(*) from soon';
select later();
create table soon ();
select later();
drop function if exists missing(), later(text);
drop procedure later;
call later();

-- Schemas, settings and rights.
create schema hidden;
create function hidden.lower(int) returns text return 'mine';
set search_path = public, hidden;
select lower(1), lower('A');
reset search_path;
create function zone() returns text language sql set timezone = 'Asia/Tokyo' as $$select current_setting('timezone')$$;
select zone(), current_setting('timezone') = zone();
alter function zone reset all;
select current_setting('timezone') = zone();
begin;
create role routine_guest;
create function as_owner() returns text language sql security definer as $$select (current_user = session_user) || ' ' || count(*) from items$$;
create function as_caller() returns bigint language sql as 'select count(*) from items';
revoke execute on function doubled from public;
set role routine_guest;
select as_owner(), current_user;
savepoint s;
select as_caller();
rollback to s;
select doubled(1);
rollback to s;
drop function as_owner;
rollback;

create procedure restock(item int, inout note text default 'none') language sql as $$
  update items set price = 1 where id = item returning name $$;
call restock(3);
select restock(3);
create function endless(n int) returns int language sql as 'select endless(n + 1)';
\set VERBOSITY sqlstate
select endless(1);
\set VERBOSITY verbose

-- An untyped default of a polymorphic parameter takes the type of the call.
create function either(a anyelement, b anyelement = null, c anyelement = '7', first bool = true) returns anyelement
  language sql as 'select case when first then a else coalesce(b, c) end';
select either(1), either(1.5, first => false) / 2, either('x'::text, first => false);
select pg_get_function_arguments('either'::regproc);
