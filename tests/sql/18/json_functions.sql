-- The JSON functions that are new since PostgreSQL 15.
create table pairs (id int, k text, v int);
insert into pairs values (1, 'a', 1), (2, 'b', null), (3, 'c', 3), (4, 'b', 4), (5, null, 5);

select json_agg_strict(v order by id), jsonb_agg_strict(v order by id), json_agg_strict(array[v]) from pairs;
select json_agg_strict(v), jsonb_agg_strict(v), json_object_agg_strict(k, v) from pairs where id = 2;
select json_agg_strict(v), jsonb_object_agg_unique(k, v) from pairs where false;
select json_object_agg_strict(k, v), jsonb_object_agg_strict(k, v), json_object_agg_unique(k, v),
  jsonb_object_agg_unique(k, v), json_object_agg_unique_strict(k, v), jsonb_object_agg_unique_strict(k, v)
from pairs where id < 4;
select json_object_agg_unique(k, v) from pairs where id < 5;
select jsonb_object_agg_unique_strict(k, v) from pairs where id < 5;
select json_object_agg_strict(k, v) from pairs;
select jsonb_object_agg_strict(k, v) from pairs;
select json_object_agg_unique(k, v) over (order by id rows 1 preceding) from pairs where id < 5;

select json_strip_nulls('[null, {"a": null, "b": [1, null]}]', true), jsonb_strip_nulls('[null, {"a": null}]', false),
  jsonb_strip_nulls(target => '{"a": [null]}', strip_in_arrays => true), jsonb_strip_nulls('null', true);

create domain positive as int not null check (value > 0);
create type item as (name varchar(2), amount positive, tags int[]);
select j, jsonb_populate_record_valid(null::item, j) from unnest(array[
  '{"name": "ab", "amount": 1, "tags": [1]}', '{"name": "abc", "amount": 1}', '{"amount": 0}', '{}',
  '{"amount": 1, "tags": 1}', '[]']::jsonb[]) j;
select jsonb_populate_record_valid(1, '{}');

select 'null'::jsonb::int, 'null'::jsonb::numeric, 'null'::jsonb::bool, 'null'::jsonb::float8;
select '"1"'::jsonb::int;
