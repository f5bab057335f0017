-- Three-valued logic, and what each kind of function makes of a null.
\pset format unaligned
\pset tuples_only on
\pset null (null)
create table shirt (id int primary key, size text check (size in ('S', 'M')), code int unique);
insert into shirt values (1, 'S', 10), (2, null, null), (3, 'M', null);
insert into shirt values (4, 'XL', 40);
select 'not', id from shirt where not (size = 'S') order by id;
select 'not in', count(*) from shirt where id not in (select code from shirt);
select 'not exists', count(*) from shirt a where not exists (select from shirt b where b.code = a.id);
select 'equals null', count(*) from shirt where code = null;
select null::int > all (select id from shirt where false), null::int = any (select id from shirt where false);
select (1, null::int) = (2, 5), (1, null::int) = (1, 5), null and false, null or true;
select count(code), sum(code), max(size) from shirt where id = 2;
select size from shirt order by size desc;
select code, count(*) from shirt group by code order by code;
select id from shirt where code not between 1 and 5 or not (code in (10, null)) order by id;
select id from shirt where code = any (array[10, null]) or code <> all (array[1, null]) order by id;
delete from shirt where not (size = 'S' and code = 10) returning id;
select 1 in (2, null), 1 in (1, null), 1 not in (2, null), null in (1), 5 between null and 1, 5 not between null and 9;
select null::int = any ('{}'), null::int = all ('{}'), 1 = any (null::int[]), 1 <> all ('{1,null}');
select (1, null::int) < (2, 0), (1, null::int) < (1, 0), (1, null::int) <> (2, null::int), (null::int, 1) is distinct from (null::int, 1);
select row(1, null) is null, row(1, null) is not null, row(null, null) is null, array[null] is null;
select array[1, null] = array[1, null], array[1, null] @> array[null::int], array[1, null] > array[1, 2];
select null::bool is unknown, null::bool is not true, not null::bool, case null when null then 1 else 2 end, nullif(1, null), nullif(null, 1);
select greatest(1, null), least(null::int, null), 'a' || null, concat('a', null), concat_ws(null, 'a'), concat_ws(',', null, 'a', '');
select array[1] || null::int, array[1] || null::int[], array_remove(array[1, null], null), array_position(array[1, null], null), num_nulls(1, null);
select format('%s|%L', null, null), quote_nullable(null), quote_literal(null), null like '%', 'null'::jsonb is null, '{"a": null}'::jsonb ->> 'a';
select string_agg(x, null), array_agg(x), json_agg(x), bool_and(x = 'a'), count(distinct x) from (values ('a'), (null), ('b')) v (x);
