-- The json type keeps escapes that stand for no character. What decodes strings refuses them.
\pset format unaligned
\pset tuples_only on
\set VERBOSITY sqlstate
create table docs (id int, j json);
insert into docs values (1, '{"k": "\ud800z", "n": 1}'), (2, '["\ude04", 1]'), (3, '{"k": ["\u0000"], "n": 1}'), (4, '{"k": "\\ud800 \ud83d\ude04", "n": 1}');
select j, json_typeof(j), j #> '{NULL}', to_json(j), json_build_array(j) from docs order by id;
select json_array_length(j), json_array_elements(j) from docs where id = 2;
select j -> 'k', j ->> 'k', json_strip_nulls(j) from docs where id = 4;
select j -> 'k' from docs where id = 1;
select j ->> 'n' from docs where id = 1;
select j -> 'n' from docs where id = 3;
select j -> 1 from docs where id = 2;
select j -> 0 from docs where id = 1;
select j #> '{}' from docs where id = 1;
select json_extract_path_text(j, 'n') from docs where id = 3;
select json_each(j) from docs where id = 1;
select json_object_keys(j) from docs where id = 3;
select json_array_elements_text(j) from docs where id = 2;
select json_strip_nulls(j) from docs where id = 1;
select r.* from docs, json_to_record(j) r (n int) where id = 1;
select j::jsonb from docs where id = 1;
