-- JSON_EXISTS, JSON_VALUE and JSON_QUERY.
\set VERBOSITY default
set timezone = 'UTC';
create table docs (id int primary key, j jsonb);
insert into docs values (1, '{"a": 1.5}'), (2, '{"a": "12"}'), (3, '{"a": [1, 2]}'), (4, '{"a": null}'), (5, '{}'), (6, null),
  (7, '{"a": true}'), (8, '{"a": {"x": 1, "y": "z"}}');
select id, json_exists(j, '$.a'), json_exists(j, 'strict $.a[1]' true on error), json_exists(j, 'strict $.a' unknown on error),
  json_value(j, '$.a'), json_value(j, '$.a' returning int default 0 on empty default -1 on error),
  json_value(j, '$.a' returning numeric(3, 2)) from docs where j is not null order by id;
select json_value('"12"', '$' returning jsonb), json_value('true', '$' returning json), json_exists(null, '$' true on error);
select id, json_query(j, '$.a'), json_query(j, '$.a[*]' with conditional wrapper), json_query(j, '$.a[*]' with array wrapper),
  json_query(j, '$.a' returning text omit quotes on scalar string), json_query(j, '$.a' returning varchar(4) keep quotes),
  json_query(j, '$.a[*]' without wrapper empty array on empty empty object on error) from docs order by id;

create type point2 as (x int, y text);
create domain positive as int not null check (value > 0);
select id, json_query(j, '$.a' returning int[]), json_query(j, '$.a' returning point2),
  json_value(j, '$.a' returning positive default 7 on empty default 9 on error) from docs where id not in (4, 6) order by id;
select json_value('null', '$' returning positive default 9 on error), json_value(null, '$' returning positive default 9 on error);
select json_query('"{1,2}"', '$' returning int[] omit quotes), json_query('"[1]"', '$' omit quotes),
  json_query('[1]', '$' returning bytea format json), json_value('"(1,b)"', '$' returning point2);
select json_value('{}', '$.a' returning positive);
select json_value('0', '$' returning positive error on error);
select json_query('{}', '$.a' returning int empty on empty);

select json_exists('1', 'strict $.a' error on error);
select json_value('1', '$.a' error on empty);
select json_value('1', '$.a' error on error);
select json_value('[1]', '$' error on error);
select json_value('[1, 2]', '$[*]' error on error);
select json_query('[1, 2]', '$[*]' error on error);
select json_value('"a"', '$' returning int error on error);
select json_query('1', '$' returning int[] error on error);
\set VERBOSITY terse
select json_value('{', '$');
\set VERBOSITY default
select json_value('1', '$x');

-- The document, the path and the variables.
select json_value('{"a": 1}'::json, '$.a'), json_value('2'::bytea format json, '$'), json_value('3', '$' || ''), json_value('4', null);
select json_value(1, '$');
select json_value('1', 1);
select json_query('null', '$x' passing 1.5::float8 as x), json_query('null', '$"X y"' passing 'a' as "X y"),
  json_query('null', '$x[1]' passing array[1, 2] as x), json_query('null', '$x.a' passing '{"a": 1}' format json as x),
  json_query('null', '$x.type()' passing null as x), json_query('null', '$x' passing true as x, false as x);
select json_value('"2024-03-10 12:00:00+03"', '$.datetime()'), json_value('"2024-03-10"', '$.datetime()' returning timestamp),
  json_exists('"2024-03-10"', '$ ? (@.datetime() < $now)' passing timestamptz '2024-03-11' as now),
  json_query('null', '$x' passing timetz '12:00+02' as x);
prepare find (text, int) as select id from docs where json_exists(j, $1::jsonpath passing $2 as n) order by id;
execute find('$.a ? (@ > $n)', 1);

-- A default is computed only when it is needed.
create sequence fallback;
select id, json_value(j, '$.a' returning int default nextval('fallback') on empty default -nextval('fallback') on error) from docs order by id;
select json_value('{}', '$.a' default '"a"'::jsonb on empty), json_value('{}', '$.a' default 1 on empty), json_value('{}', '$.a' default null on empty);
select json_value('{}', '$.a' returning varchar(2) default 'abc' on empty);
select json_value(j, '$' default id on error) from docs;
select json_value(j, '$' default id + 1 on error) from docs;
select json_value(j, '$' default generate_series(1, 2) on error) from docs;
select json_value(j, '$' returning date default 1 on error) from docs;
select json_value(j, '$' default 'a' collate "C" on error) from docs;

select json_exists('1', '$' null on error);
select json_value('1', '$' empty array on empty);
select json_query('1', '$' true on error);
select json_query('1', '$' with wrapper omit quotes);
select json_value('1', '$' returning text format json);
select json_query('1', '$' returning int format json);
select json_exists('1', '$' returning int);
select json_exists('1', '$' true on empty);
select json_value('1', '$' with wrapper);
select json_value('1', '$' null on error null on empty);
select json_value('1');
select json_query('1', '$', 1);

-- In definitions.
create table orders (
  doc text check (json_exists(doc, '$.id ? (@ > $least)' passing 0 as least)),
  id int generated always as (json_value(doc, '$.id' returning int error on empty error on error)) stored,
  extra jsonb default json_query('[1]', '$[*]' with wrapper default '[]' on error));
create unique index orders_code on orders (json_value(doc, '$.code' returning varchar(5) default lower('NONE') on empty));
create index on orders (json_exists(doc, '$ ? (@.datetime("HH24") < $t)' passing time '12:00' as t));
create index on orders (json_exists(doc, '$ ? (@.datetime() < $t)' passing time '12:00' as t));
create index on orders (json_value(doc, '$.date()'));
create index on orders (json_value(doc, doc));
insert into orders values ('{"id": 1, "code": "a"}'), ('{"id": 2}');
insert into orders values ('{"id": 3}');
insert into orders values ('{"id": 0, "code": "b"}');
select * from orders where json_value(doc, '$.code' returning varchar(5) default lower('NONE') on empty) = 'none';
alter table orders alter doc set not null, add note text;
select pg_get_constraintdef(oid) from pg_constraint where conrelid = 'orders'::regclass and contype = 'c';
select pg_get_expr(adbin, adrelid) from pg_attrdef where adrelid = 'orders'::regclass order by adnum;
select pg_get_indexdef(indexrelid) from pg_index where indrelid = 'orders'::regclass order by 1;
alter table docs add check (json_exists(j, '$' error on error));
alter table docs alter j type json;
select json_value(j, '$.a'), count(*) from docs group by json_value(j, '$.a') order by 1;

create function total(doc jsonb, least_price int) returns numeric language plpgsql as $$
declare
  result numeric := json_value(doc, '$.base' returning numeric default 0 on empty);
begin
  if doc is json object and json_exists(doc, '$.prices') then
    result := result + (select sum(p) from json_table(doc, '$.prices[*] ? (@ >= $n)' passing least_price as n columns (p int path '$')));
  end if;
  return result;
end $$;
select total('{"base": 0.5, "prices": [1, 2, 3]}', 2), total('[]', 0);
create function name_of(doc jsonb) returns text immutable return json_value(doc, '$.name' default 'nobody' on empty);
select name_of('{"name": "a"}'), name_of('{}');
