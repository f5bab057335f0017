-- jsonpath and SQL/JSON in every kind of definition, for test_json_dumps.py.
create type place as (city text, zip int);
create domain document as text check (value is json object with unique keys);
create table orders (
  doc document check (json_exists(doc, '$.id ? (@ > $least)' passing 0 as least error on error)),
  id int generated always as (json_value(doc, '$.id' returning int error on empty)) stored,
  rule jsonpath default 'strict $.lines[*] ? (@.sku like_regex "^a''" flag "i")',
  origin jsonb default json_object('via': json_array('web', null), 'by': null absent on null returning jsonb));
create index on orders (json_query(doc, '$.lines[*].sku' with conditional wrapper empty array on empty));
create index on orders ((doc is json scalar)) where doc::jsonb @? '$.lines';
insert into orders values
  ('{"id": 1, "to": {"city": "Oslo"}, "lines": [{"sku": "A''1", "n": 2, "tags": ["x", "y"]}, {"sku": "b"}]}'),
  ('{"id": 2}');

create view lines as
select id, json_query(doc, '$.to' returning place) as destination, jsonb_path_exists(doc::jsonb, rule, silent => true), line.*
from orders left join json_table(doc, '$.lines[*]' passing id as "Order" columns (
  position for ordinality, sku varchar(5), n numeric(3, 1) default abs(-1) on empty, own int path '$"Order"',
  tagged bool exists path '$.tags', raw text format json path '$.sku' omit quotes,
  nested '$.tags[*]' columns (tag text path '$'))) line on true;
create view summaries as
select json_objectagg(id: json(doc) with unique keys returning jsonb) as by_id,
  json_arrayagg(doc format json order by id desc returning text) filter (where id > 1) as later,
  json_array(select json_scalar(g) from generate_series(1, 2) g) as counted,
  json_serialize(min(doc) returning bytea) as first, bool_and(doc is not json array) as no_arrays
from orders;
create function label_of(doc jsonb) returns text return json_value(doc, '$.label' default 'none' on empty);
