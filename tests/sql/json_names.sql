-- The words of SQL/JSON remain names, as they are in PostgreSQL 15.
create table json_table (json_value int, json json, format json, path text, nested int, keys int, error int);
insert into json_table (json_value, json, format) values (1, '[]', '{}');
select json_value, json_table.json, format, json_value json_query, 1 format from json_table;
select count(*) from json_table format;

create function json_value(doc jsonb, key text) returns text language sql as $$ select 'own ' || (doc ->> key) $$;
create function json_query(a int, b int, c int default 0) returns int language sql as 'select a + b + c';
create function json_array(variadic int[]) returns int language sql as 'select cardinality($1)';
create function json_table(int, int) returns setof int language sql as 'values ($1), ($2)';
create aggregate json_arrayagg(int) (sfunc = int4pl, stype = int);
select json_value('{"a": 1}', 'a'), json_value(key => 'a', doc => '{"a": 2}'), json_query(1, 2), json_query(1, 2, 3),
  json_array(7, 8), json_array(variadic array[1]);
select json_arrayagg(g), json_arrayagg(distinct g), json_arrayagg(g order by g) filter (where g > 1) from json_table(1, 2) g;
select json_arrayagg(g) over (order by g) from json_table(1, 2) g;
create view own as select json_value('{"a": 1}', 'a') as v;
select * from own;
select json('[1]'::text), json_object('{a,1}');
