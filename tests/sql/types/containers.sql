-- Arrays, composites, enums and domains.
\pset format unaligned
\pset tuples_only on
\pset null (null)
select '{ 1, 2 ,NULL}'::int[], '{"a b","",null,"null","\"",a\,b}'::text[], '[0:1][2:2]={{1},{2}}'::int[], array[[1, 2], [3, 4]], array[]::int[], array[1, 2.5];
select '{{1},{2,3}}'::int[];
select '{1,2'::int[];
select '{a}'::int[];
select array[[1], [2, 3]];
select a[1], a[4], a[2:], a[:1], a[3:2], array_dims(a[2:3]), a[null] from (values (array[1, 2, 3])) v (a);
select a[2][1], a[2], a[1:2][2:2], cardinality(a), array_ndims(a), array_upper(a, 2), array_length(a, 3) from (values ('{{1,2},{3,4}}'::int[])) v (a);
select 0 || array[1] || 2, array[[1, 2]] || array[3, 4], array_replace('{1,2,1}', 1, 5), array_positions('{a,b,a}'::text[], 'a'), array_fill(7, '{2}', '{0}'), trim_array('{1,2,3}'::int[], 1);
select '{1,2}'::int[] @> '{2,2}', '{1}'::int[] && '{}', array_to_string('{1,null,3}'::int[], ',', '*'), '{1.5,2.5}'::numeric[]::int[], array_length('{}'::int[], 1);
select * from unnest('{{1,2},{3,4}}'::int[], '{a}'::text[]) with ordinality;
select array_agg(array[x, x]), array(select generate_subscripts('[3:4]={1,1}'::int[], 1)) from generate_series(1, 2) x;
create table grid (a int[]);
insert into grid values (null), ('{1}');
update grid set a[3] = 9;
update grid set a[0:1] = '{7,8}' returning a;
create type pair as (n int, s text);
select '(1,"a ""b"", c")'::pair, '(,)'::pair, '(1,"")'::pair, (row(1, 'x')::pair).s, row(row(1, 'a b'), array['x y', null]), array[row(1, 'a')::pair];
select '(1)'::pair;
select '(1,2,3)'::pair;
select p from (values ('(2,a)'::pair), ('(1,)'), ('(1,b)'), (null)) v (p) order by p;
create type mood as enum ('sad', 'happy');
alter type mood add value 'fine' before 'happy';
select 'sad'::mood < 'fine', enum_range(null::mood), enum_last(null::mood), max(m), 'happy'::text::mood from unnest('{fine,happy,sad}'::mood[]) m;
select 'angry'::mood;
select 'sad'::mood = 'sad'::text;
create domain positive as int not null check (value > 0);
select 1::positive + 1, pg_typeof(1::positive + 1), pg_typeof(coalesce(1::positive, 2::positive)), '{1,2}'::positive[], to_json(1::positive);
select 0::positive;
select null::positive;
select '{1,0}'::positive[];
select array[1, null]::positive[];
select '{{}}'::int[];
create domain document as jsonb;
create domain keys as text[];
create domain moment as timestamptz;
create domain blob as bytea;
select d -> 'a', d #> k, d - k, jsonb_typeof(d), to_json(k), to_jsonb(d), k[1], k || 'b'::text, 'a' = any (k), cardinality(k), d = d, k < k
  from (values ('{"a": 1}'::document, '{a}'::keys)) v (d, k);
set timezone = 'Asia/Tokyo';
select to_char(m, 'HH24'), m + interval '1 day', extract(hour from m), m::date, to_json(m), max(m), length(b), substr(b, 2)
  from (values ('2020-01-01 20:00+00'::moment, 'é'::blob)) v (m, b) group by m, b;
