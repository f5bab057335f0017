-- Corners of arrays and JSON, and the paths that long operands take.
\pset format unaligned
\pset tuples_only on
\pset null (null)
select array_position('{}'::int[], 1, null), array_position('{1}'::int[], null, null);
select array_position('{1}'::int[], 1, null);
select array_fill(1, '{1}', '{{1}}');
select generate_subscripts('[2:3][5:7]={{1,2,3},{4,5,6}}'::int[], 2, true), generate_subscripts('{}'::int[], 1);
create table lists (a int[]);
insert into lists (a[2:1]) values ('{}') returning a;
create table long as select array_agg(n order by md5(n::text)) a, array_agg(n::numeric(5, 1)) filter (where n % 2 = 0) evens, array_agg(n + 100) later from generate_series(1, 100) n;
select a::numeric[] @> evens, evens @> a::numeric[], a && later, a && (later || 7), (a || null::int) @> (a || null::int), (a || null::int) && (later || null::int), a <@ (later || a) from long;
select to_jsonb(a) @> to_jsonb(evens), to_jsonb(evens) @> to_jsonb(a), to_jsonb(a) @> (to_jsonb(evens) || '"2"'), (to_jsonb(a) || '[[1, 2]]') @> (to_jsonb(evens) || '[[2]]'), to_jsonb(a) @> (to_jsonb(evens) || '[[2]]') from long;
select '{"a": 1, "b": 2, "c": 3}'::jsonb - '{c,NULL,a,x}'::text[], '["a", 1, "1", ["a"]]'::jsonb - '{a,1}'::text[];
select json_strip_nulls('{ "a": null, "b": [null, {"c": null}, 1.50], "\u0064": "\u00e9\/" }'), jsonb_strip_nulls('{"a": {"b": null}}'), json_strip_nulls(' null ');
select n, '[1, [2], "c"]'::json -> n, '[1, [2], "c"]'::jsonb -> n from generate_series(-4, 3) n;
-- Where the row's type comes from.
select * from json_to_record('{"a": 1, "\u0061": 2}') t (a int);
select json_populate_recordset(null::record, '[]');
select jsonb_populate_record(null::record, null);
select * from json_populate_recordset(row(0, 5), '[{"f1": "1"}, {"a": 2}]') t (a int, b int);
select * from jsonb_populate_record(row(0, 5), '{"f2": 1}') t (a int, b int);
\set VERBOSITY sqlstate
select * from json_populate_recordset(row(0, 5), '[{"a": "1"}]') t (a text, b text);
select * from jsonb_populate_recordset(row(0), '[{"a": "1"}]') t (a int, b int);
