-- json keeps its text; jsonb keeps its meaning.
\pset format unaligned
\pset tuples_only on
\pset null (null)
select j::json, j::jsonb from (values (' {"b": 1.50, "aa": [1e2, -0], "b": "\u00e9\n\/\ud83d\ude00"} '), ('null'), ('[ ]'), ('1e-3')) v (j);
select '"\u0000"'::json, '"\ud800"'::json, '1e999999'::json;
select '"\u0000"'::jsonb;
select '"\ud800"'::jsonb;
select ''::json;
select '{"a": 1,}'::jsonb;
select '[01]'::json;
select '{a: 1}'::json;
select '[1] 2'::jsonb;
select '"\x"'::json;
select 'tru'::json;
select repeat('[', 1000000)::jsonb;
select '1'::json = '1'::json;
create table doc (id int primary key, j json, b jsonb unique);
insert into doc select id, t::json, t::jsonb from (values (1, '{"a": {"b": [10, {"c":  "x"}]}, "n": null, "s": "q\"r"}'),
  (2, '[1, "a",  null, [2]]'), (3, '"a"'), (4, '1.0'), (5, '[]'), (6, 'null'), (7, 'true'), (8, '{}')) v (id, t);
insert into doc values (9, null, '1.00');
select b, jsonb_typeof(b), json_typeof(j) from doc order by b;
select j -> 'a', b -> 'a', j ->> 's', b ->> 's', j -> 'n', b ->> 'n', j -> -1, b -> -1, j ->> 1, b ->> 0 from doc order by id;
select j #> '{a,b,1}', b #>> '{a,b,-1,c}', j #>> '{}', b #> '{3,0}', json_extract_path_text(j, 'a', 'b', '0'), b #> '{a,null}', b['a']['b'][0] from doc order by id;
select b ? 'a', b ?| '{n,z}', b ?& '{a,s}', b @> '"a"', b @> '{"a": {"b": [{}]}}', b @> '[[2], 1]', b <@ '[1, true]', b @> '[]' from doc order by id;
select b || '{"a": 1}', b || '[0]', jsonb_strip_nulls(b), json_strip_nulls(j) from doc order by id;
select b - 'a', b - '{n,s}'::text[], b #- '{0}', jsonb_pretty(b) from doc where id in (1, 2, 5) order by id;
select '[1, 2, 3]'::jsonb - -1, '[1]'::jsonb - 5, '{"a": [1, 2]}'::jsonb #- '{a,0}';
select '1'::jsonb - 'a';
select '{}'::jsonb - 0;
select jsonb_set(b, p, '9'), jsonb_set(b, p, '9', false), jsonb_set_lax(b, p, null, true, 'delete_key')
  from (values ('{"a": [1, 2]}'::jsonb)) v (b), (values ('{a}'::text[]), ('{z}'), ('{a,-1}'), ('{a,5}'), ('{a,-5}'), ('{z,y}'), ('{a,0,x}')) w (p);
select jsonb_insert('[1, 2]', '{1}', '9'), jsonb_insert('[1, 2]', '{1}', '9', true), jsonb_set('{}', '{a}', null), jsonb_set_lax('{}', '{a}', null);
select jsonb_insert('{"a": 1}', '{a}', '9');
select jsonb_set('[1]', '{x}', '9');
update doc set b['k'][2]['m'] = '1' where id = 8 returning b;
update doc set b[2] = null where id = 5 returning b;
update doc set b['s']['t'] = '1' where id = 1;
select * from json_each('{"b": [1,  2], "a": "x", "b": null}');
select * from jsonb_each_text('{"b": [1,  2], "a": "x", "c": null}');
select json_array_elements('[1, "a", {"b":  null}]'), jsonb_array_elements_text('[1, "a", null]'), jsonb_object_keys('{"bb": 1, "c": 2}');
select json_array_length('[1, [2, 3]]'), '1.5'::jsonb::int, '1.5'::jsonb::float8, 'true'::jsonb::bool, '{"a":1}'::jsonb::json, '"a"'::jsonb::text;
select jsonb_array_length('{}');
select jsonb_each('[]');
select json_array_elements('1');
select '"1"'::jsonb::int;
set timezone = 'Asia/Kolkata';
select to_json(r), to_jsonb(r) from (select 1.50 n, 'NaN'::float8 f, 1e20::float8 g, E'a\t"' s, date '2020-01-02' d, timestamptz '2020-01-02 03:04:05.6' t,
  interval '1 day' i, '{{1,2},{3,null}}'::int[] a, row(1, 'x') r, '\x01'::bytea y, '{"k":  1}'::json j, null z, true b) r;
select row_to_json(row(1, array[2, 3]), true), array_to_json('{{1,2},{3,4}}'::int[], true), to_json('{}'::int[]);
select json_build_object('a', 1, 2, null, true, array['x']), jsonb_build_object('b', 1, 'a', 'x', 'b', 2), json_build_array(1, 'a', null), jsonb_build_array(variadic array[1, 2]), json_build_object();
select json_build_object('a');
select json_build_object(null, 1);
select jsonb_build_object(array[1], 1);
select json_object('{a,1,b,null}'), jsonb_object('{{a,1},{b,2}}'), json_object('{a}', '{x}');
select json_agg(x), json_agg(v), jsonb_agg(v), json_object_agg(x, y), jsonb_object_agg(x, y) from (values (2, 'a'), (1, null)) v (x, y);
select json_agg(1), jsonb_object_agg('a', 1) where false;
create type part as (n int, tags text[]);
create type whole as (name varchar(3), part part, extra jsonb, at date);
select * from json_populate_record(null::whole, '{"name": "abc", "part": {"n": "1", "tags": ["x", null]}, "extra": "s", "other": 1}');
select jsonb_populate_record(row('a', null, null, '2020-01-01')::whole, '{"name": null, "part": "(1,{y})"}');
select * from jsonb_populate_recordset(null::part, '[{"n": 1}, {"tags": [["a"], ["b"]]}]');
select * from json_to_recordset('[{"a": 1.25, "b": {"c":  1}}, {}]') t (a numeric(2,1), b text);
select * from jsonb_to_record('{"a": "x"}') t (a int);
select * from jsonb_to_record('{"a": [[1], 2]}') t (a int[]);
select * from jsonb_to_recordset('[1]') t (a int);
select json_populate_record(null::whole, '{"name": "abcd"}');
