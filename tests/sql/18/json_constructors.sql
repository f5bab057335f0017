-- IS JSON, and the constructors of SQL/JSON.
\set VERBOSITY default
set timezone = 'UTC';
create table texts (t text);
insert into texts values ('1'), ('"a"'), (' [1, {"a": 1, "a": 2}]'), ('{"a": {"a": 1}}'), ('{"a": 1, "\u0061": 2}'), ('{'), (''), ('1 2'), (null);
select t, t is json as json, t is not json value as not_json, t is json scalar as scalar, t is json array as "array",
  t is json object without unique as object, t is json with unique keys as "unique" from texts;
select '{"a": 1, "a": 2}'::json is json with unique, '{"a": 1, "a": 2}'::jsonb is json object with unique,
  '[]'::bytea is json array, '1'::varchar is json, null is json, not '1' is json is true;
select 1 is json;
select '\xff'::bytea is json;

select json('{"a":  1}'), json(' 1 '::bytea format json encoding utf8), json('{"a":  1}'::jsonb), json(null),
  json('{"a": 1}' with unique keys), json('{"a": 1, "a": 2}' without unique);
select json('[{"a": 1, "a": 2}]' with unique);
select json(1);
select json('1'::json with unique);
select json('1' format json encoding utf8);
select json('1'::bytea format json encoding latin1);

select json_scalar(1.50), json_scalar('a"'), json_scalar(true), json_scalar(null), json_scalar(timestamptz '2024-01-02 03:04'),
  json_scalar('{}'::jsonb), json_scalar(array[1]);
select json_serialize('{"a":  1}'), json_serialize('[1]'::json returning bytea), json_serialize(null),
  json_serialize('12'::bytea returning char(4)), pg_typeof(json_serialize('1' returning varchar));
select json_serialize('123' returning varchar(2));
select json_serialize('1' returning jsonb);
select json_serialize(1);

select json_object(), json_object(returning jsonb), json_object('a': 1, 'b' value null, 3: array[1], true: row(1, 'x'));
select json_object('a': null, 'b': '[1]' format json, 'c': '[1]' absent on null), json_object('a': '1'::jsonb, 'a': 2),
  json_object('a': json_object('b': json_array(1) returning text)), json_object('a': 1 returning bytea format json encoding utf8);
select json_object('a': null, 'a': 1 absent on null with unique keys);
select json_object(1: 1, '1': 2 with unique returning jsonb);
select json_object(null: 1);
select json_object(null: 1 returning jsonb);
select json_object(array[1]: 1);
select json_object('a': 1 format json);
select json_object('a': 1 returning int);
select json_object('a': 1 returning record);
select json_object('a': 1 returning text format json encoding utf8);
select json_object('a': 1 returning bytea format json encoding utf16);
select json_object('{a,1}'), json_object('{a}', '{1}');

select json_array(), json_array(null), json_array(1, null, 'a' null on null), json_array('{}' format json, '1'::jsonb),
  json_array(1 returning char(5)), json_array((select 1), 2), json_array((select 1));
select json_array(select g from generate_series(1, 3) g order by g desc), json_array(select 1 where false),
  json_array(values ('[1]'), (null) format json returning jsonb), json_array((select 1) union select 2 order by 1),
  json_array(select t from texts where t is json scalar format json), json_array(select '1' format json);
select json_array(select 1, 2);

create domain short_json as jsonb check (length(value::text) < 6);
select json_array(1 returning short_json);
select json_array(1, 2, 3 returning short_json);

create table pairs (id int, k text, v int);
insert into pairs values (1, 'a', 1), (2, 'b', null), (3, 'c', 3), (4, 'b', 4);
select json_arrayagg(v), json_arrayagg(pairs) filter (where id < 3) from pairs;
select json_arrayagg(v order by id desc null on null returning jsonb),
  json_arrayagg(v::text format json order by v returning text), json_arrayagg(v) filter (where false) from pairs;
select json_objectagg(k: v), json_objectagg(k value v absent on null returning jsonb),
  json_objectagg(k: v with unique) filter (where id < 4) from pairs;
select json_objectagg(k: v absent on null with unique keys) from pairs;
select k, json_arrayagg(id) from pairs group by k having json_arrayagg(v returning jsonb) @> '4' order by k;
select json_arrayagg(v) over w, json_objectagg(k: v returning jsonb) over (order by id rows 1 preceding) from pairs window w as (order by id);
select json_arrayagg(v order by v) over () from pairs;
select 1 from pairs where json_arrayagg(v) is null;
select * from json_object('a': 1), json_array(1) a, json_scalar(2);

\set VERBOSITY terse
select json('{');
\set VERBOSITY default

-- Syntax errors.
select json();
select json_scalar(1, 2);
select json_scalar('1' format json);
select json_object('a': 1, 'b');
select json_object('a', 'b': 1);
select json_array(1 with unique);
select json_array(1 absent null);
select json_objectagg(k, v) from pairs;
select json_objectagg(k: v, k: v) from pairs;
select json_arrayagg(distinct v) from pairs;
select json_array(1) over ();

-- In definitions.
create table notes (
  id int, body text constraint body_is_object check (body is json object with unique keys),
  tags jsonb default json_array('new' returning jsonb),
  summary text generated always as (json_object('id': id, 'body': body format json absent on null returning text)) stored);
create index notes_valid on notes ((body is not json));
create index notes_object on notes (json_object('id': id returning jsonb)) where body is json;
create index on notes (json_array(id * interval '1 day' returning jsonb));
insert into notes (id, body) values (1, '{"a": 1}'), (2, null);
insert into notes (id, body) values (3, '[]');
select * from notes where json_object('id': id returning jsonb) = '{"id": 1}' and body is json;
alter table notes rename body to content;
select pg_get_constraintdef(oid), pg_get_constraintdef(oid, true) from pg_constraint where conrelid = 'notes'::regclass;
select pg_get_expr(adbin, adrelid) from pg_attrdef where adrelid = 'notes'::regclass order by adnum;
select pg_get_indexdef(indexrelid) from pg_index where indrelid = 'notes'::regclass order by 1;
create view built as
select json_arrayagg(p.v order by p.id desc null on null returning text) filter (where p.id > 1) as a,
  json_objectagg(p.k: count(*) with unique) over (order by p.k) as b, json(p.id::text with unique) as c, json_scalar(p.k) as d,
  json_serialize(p.id::text::bytea format json encoding utf8 returning varchar(9)) as e
from pairs p, notes where p.id < 4 group by p.id, p.k;
select pg_get_viewdef('built');
select * from built order by d::text;
