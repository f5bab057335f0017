-- The type jsonpath, its language and its functions.
\set VERBOSITY default
set timezone = 'America/New_York';

-- Normalised text.
select p::jsonpath from unnest(array[
  'lax $.a.*[*]', 'STRICT $."a b"[1, 2 to last - 1].**{1 to last}.**{2}', '$x.size() + -$"y z" * (2 - 1)',
  '$ ? (@.a == 1 || !(@.b <> null) && exists(@.c) || (@ < true) is unknown)', '- -0x1F + 1_000.5e-1 + .5',
  '$ ? (@ starts with $p && @ like_regex "^a" flag "mii")', '"\u00e9\x41\u{1F600}\ud83d\ude00\n\q"',
  '(1).type()', '$.decimal(+5, -2).time(3).datetime("HH24")', '$.last.type /* comment */ .size ( )']) p;
select ''::jsonpath;
select '$.a b'::jsonpath;
select '$ ? (@.a)'::jsonpath;
select '1a'::jsonpath;
select '"open'::jsonpath;
select '"\ud83d"'::jsonpath;
select '@.a'::jsonpath;
select '$ ? (last > 1)'::jsonpath;
select '$ like_regex "(" '::jsonpath;
select '$ like_regex "a" flag "z"'::jsonpath;
select '$ like_regex "a" flag "x"'::jsonpath;
select '$.decimal(1, 2, 3)'::jsonpath;

-- Stored, in arrays, and as a default.
create table rules (id int primary key, path jsonpath default '$.a', more jsonpath[]);
insert into rules values (1, default, '{$.b,"$[1, 2]"}'), (2, '$.b[*] ? (@ > 1)', null);
select *, jsonb_path_query_array('{"a": 1, "b": [1, 2, 3]}', path) from rules order by id;
select id from rules order by path;
select pg_typeof(more), more[2]::text from rules where id = 1;

-- Lax and strict mode.
create table docs as select '{"a": [{"b": 1}, {"b": [2, 3]}, {"c": "x"}], "n": null}'::jsonb as doc;
select p, jsonb_path_query_array(doc, p) from docs, unnest(array[
  '$.a.b', '$.a[*].b[*]', '$.a[last].*', '$.a[0, 1 to 9].b.size()', '$.**.b', 'strict $.**.b', '$.**{last}',
  '$.a ? (@.b > 2)', 'strict $.a[*] ? ((@.b > 2) is unknown)', '$.a ? (!exists(@.b)).c', '$.n == null',
  '$.a.b == "x"', '-$.a.b', '$.a[0].b * 7 % 4 / 2', '$.a.keyvalue()', '$.*.type()']::jsonpath[]) p;
select jsonb_path_query(doc, 'strict $.a.b') from docs;
select jsonb_path_query(doc, 'strict $.a[*].b') from docs;
select jsonb_path_query(doc, 'strict $.a[*].b', silent => true) from docs;
select jsonb_path_query(doc, 'strict $.a[3]') from docs;
select jsonb_path_query(doc, '$.a.b + 1') from docs;
select jsonb_path_query(doc, '1 / 0') from docs;
select jsonb_path_query(doc, '$.a.b ? (@ >= $least)', '{"least": 2}') from docs;
select jsonb_path_query(doc, '$missing', silent => true) from docs;
select jsonb_path_query(doc, '$', '[]') from docs;

-- The other functions, and the operators.
select jsonb_path_exists(doc, '$.a.c'), jsonb_path_match(doc, '$.a.b > 2'), jsonb_path_query_first(doc, '$.a.b'),
  jsonb_path_query_first(doc, '$.z'), doc @? '$.z', doc @? 'strict $.z', doc @@ '$.a.c starts with "x"', doc @@ '$.a',
  jsonb_path_exists_opr(doc, '$.n'), jsonb_path_match_opr(doc, '$.n') from docs;
select jsonb_path_match(doc, '$.a') from docs;

-- Methods.
select p, jsonb_path_query_array('[-1.55, "12", "yes", true]', p) from unnest(array[
  '$[0].abs()', '$[0].floor()', '$[0].ceiling()', '$[0, 1].double()', '$[0, 1].number()', '$[0, 1].decimal(3, 1)',
  '$[0, 1].integer()', '$[0, 1].bigint()', '$[2, 3].boolean()', '$.string()']::jsonpath[]) p;
select jsonb_path_query('"x"', '$.double()');
select jsonb_path_query('"inf"', '$.number()');
select jsonb_path_query('123', '$.decimal(2)');
select jsonb_path_query('{}', '$.string()');

-- Dates and times.
select jsonb_path_query('["2024-03-10", "12:34:56.5", "12:34:56+05:30", "2024-03-10T02:30:00", "2024-03-10 02:30:00Z"]',
  '$.datetime()');
select jsonb_path_query('"10/03/24 5 PM -03"', '$.datetime("DD/MM/YY HH12 AM TZH")');
select jsonb_path_query('"10/03/24 5"', '$.datetime("DD/MM/YY")');
select jsonb_path_query('"noon"', '$.datetime()');
select jsonb_path_query('"2024-03-10"', '$.time()');
select jsonb_path_query('"2024-03-10"', '$.timestamp_tz()', silent => true);
select p, jsonb_path_query_tz('"2024-03-10 02:30:00.567+01"', p) from unnest(array[
  '$.date()', '$.time(1)', '$.time_tz()', '$.timestamp(0)', '$.timestamp_tz(2).string()']::jsonpath[]) p;
select jsonb_path_exists_tz(d, '$[*] ? (@.datetime() > $[0].datetime())'),
  jsonb_path_match_tz(d, '$[0].datetime() == $[1].datetime()'), jsonb_path_query_array_tz(d, '$.timestamp_tz()'),
  jsonb_path_query_first_tz(d, '$.date()')
from (select '["2024-03-10", "2024-03-10T05:00:00Z"]'::jsonb d) s;

-- Only the functions without _tz can be indexed.
create index on docs (jsonb_path_query_first(doc, '$.a.b'));
create index on docs (jsonb_path_query_first_tz(doc, '$.a.b'));
create view found as select doc @? '$.a ? (@.b == 1)' as has, jsonb_path_query(doc, '$.a.b', silent => true) from docs;
select * from found;
select pg_get_indexdef(indexrelid) from pg_index where indrelid = 'docs'::regclass;

-- An evaluation that would take years can be cancelled.
set statement_timeout = '200ms';
select jsonb_path_exists(jsonb_agg(g), '$[*] ? (exists($[*] ? (exists($[*] ? (exists($[*] ? (@ < 0)))))))')
from generate_series(1, 1000) g;
