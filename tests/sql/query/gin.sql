create table docs (id int primary key, j jsonb, tags text[], ns int[]);
insert into docs
select i, jsonb_build_object('n', i % 50, 'k' || i % 9, i % 2 = 0, 'in', jsonb_build_object('x', i % 7, 'list', jsonb_build_array(i % 3, 's' || i % 4, jsonb_build_object('deep', i % 11)))),
       array['t' || i % 13, 't' || i % 17], array[i % 10, i % 31, i % 10]
from generate_series(1, 2000) i;
insert into docs values (-1, null, null, null), (-2, '{}', '{}', '{}'), (-3, '[]', '{NULL}', '{NULL,1}'), (-4, '"k1"', '{""}', '{{1,2},{3,4}}'),
  (-5, '["k1", 1, null, ["k2"], {"n": 1}]', '{t1,NULL}', '[5:6]={1,2}'), (-6, '{"n": 1.00, "in": {}, "": null}', '{T1}', '{1}'),
  (-7, '1', '{t1}', '{-1}'), (-8, 'null', array[repeat('long', 5000)], (select array_agg(g) from generate_series(1, 3000) g)),
  (-9, '{"n": "1", "in": {"list": []}}', '{t1,t1}', '{2,1}'), (-10, '{"n": [1], "z": -0.0, "big": 1e30}', null, '{}');
create table conditions (c text);
insert into conditions values
  ($$j @> '{"n": 1}'$$), ($$j @> '{"n": 1.0}'$$), ($$j @> '{"n": "1"}'$$), ($$j @> '{"n": [1]}'$$), ($$j @> '{"n": 1, "k1": false}'$$),
  ($$j @> '{"in": {"x": 3}}'$$), ($$j @> '{"x": 3}'$$), ($$j @> '{"in": {"list": [1, "s2"]}}'$$), ($$j @> '{"in": {"list": [{"deep": 4}]}}'$$),
  ($$j @> '{}'$$), ($$j @> '[]'$$), ($$j @> '{"in": {}}'$$), ($$j @> '{"in": {"list": []}}'$$), ($$j @> '"k1"'$$), ($$j @> '1'$$),
  ($$j @> 'null'$$), ($$j @> '[["k2"]]'$$), ($$j @> '["k2"]'$$), ($$j @> '{"z": 0}'$$), ($$j @> '{"": null}'$$), ($$j @> null$$),
  ($$j @> '{"big": 1000000000000000000000000000000}'$$), ($$'{"n": 2}' <@ j$$), ($$j <@ '{"n": 1, "in": {}, "": null}'$$), ($$j = '{}'$$),
  ($$j ? 'k1'$$), ($$j ? 'k2'$$), ($$j ? 'x'$$), ($$j ? ''$$), ($$j ?| '{k1,k2,none}'$$), ($$j ?| '{}'$$), ($$j ?| '{NULL,z}'$$),
  ($$j ?& '{k1,n}'$$), ($$j ?& '{}'$$), ($$j ?& '{NULL}'$$), ($$j ?& '{z,NULL}'$$), ($$not j ? 'n'$$), ($$j is null$$),
  ($$j -> 'in' @> '{"x": 2}'$$), ($$j -> 'in' -> 'list' ? 's1'$$), ($$j @> any (array['{"n": 3}', '{"n": 4}']::jsonb[])$$),
  ($$tags @> '{t1}'$$), ($$tags @> '{t1,t2}'$$), ($$tags @> '{}'$$), ($$tags @> '{NULL}'$$), ($$tags @> '{""}'$$), ($$tags @> array[repeat('long', 5000)]$$),
  ($$tags && '{t1,t2}'$$), ($$tags && '{}'$$), ($$tags && '{NULL}'$$), ($$'{t3}' && tags$$), ($$tags <@ '{t1,t2}'$$), ($$tags <@ '{}'$$),
  ($$'{t1,t2}' @> tags$$), ($$tags = '{t1,t1}'$$), ($$tags = '{}'$$), ($$tags = '{NULL}'$$), ($$tags = '{t1,NULL}'$$), ($$tags > '{t8}'$$), ($$'t1' = any (tags)$$),
  ($$ns @> '{1,2}'$$), ($$ns = '{1,2}'$$), ($$ns <@ '{1,2,3,4}'$$), ($$ns @> '{2999}'$$), ($$ns && '{30,-1}' and tags @> '{t1}'$$),
  ($$ns @> '{30}' or j ? 'z' or id = 7$$), ($$ns @> '{3}' and id < 100$$), ($$ns @> array[id]$$), ($$ns @> (select array[29])$$);
create table answers (c text, rows bigint, total bigint);
create view questions as
select format('insert into answers select %L, count(*), sum(id) from docs where %s', c, c) from conditions;
create view summary as select c, rows, total, count(*) from answers group by 1, 2, 3 order by c collate "C", 2;
set enable_seqscan = off;
\set ECHO none
\set QUIET on
table questions \gexec
create index plain on docs using gin (j);
create index on docs using gin (tags array_ops);
create index concurrently on docs using gin (ns) with (fastupdate = off, gin_pending_list_limit = 128);
table questions \gexec
drop index plain, docs_tags_idx, docs_ns_idx;
create index paths on docs using gin (j jsonb_path_ops);
create index several on docs using gin (ns, tags, (j -> 'in'), (j -> 'in' -> 'list') jsonb_ops) with (fastupdate);
create index partial on docs using gin (ns) where id < 100;
table questions \gexec
begin;
update docs set j = j || '{"n": 1}', tags = tags[2:], ns = ns || 30 where id <> -4;
delete from docs where id % 3 = 0;
rollback;
reindex index concurrently several;
table questions \gexec
\set QUIET off
\set ECHO all
table summary;
truncate answers;
update docs set j = j - 'k1' || '{"z": 0}', tags = array_replace(tags, 't1', 't2') where id % 5 = 1;
update docs set ns = ns[2:] || 1, id = id + 5000 where id % 7 = 0;
update docs set j = null, tags = '{}' where id % 11 = 0;
delete from docs where tags && '{t5}';
insert into docs values (2, '{"n": 3}', '{t1}', '{30}') on conflict (id) do update set j = excluded.j, ns = excluded.ns;
update docs set ns = ns || 2999 where ns && '{1,2999}' and id <> -4;
\set ECHO none
\set QUIET on
table questions \gexec
vacuum full docs;
table questions \gexec
\set QUIET off
\set ECHO all
table summary;

prepare find (jsonb) as select count(*) from docs where j @> $1;
execute find ('{"n": 5}');
execute find ('{}');
execute find (null);
select x, (select count(*) from docs where ns @> array[x]) from unnest(array[1, null, 30, 1]) x;
select id from docs where ns @> '{30, 9}' order by id limit 3 for update;
\d docs
\d several
select indexrelid::regclass::text, amname, reloptions, (select array_agg(opcname order by n) from unnest(indclass::oid[]) with ordinality u (o, n) join pg_opclass c on c.oid = o)
from pg_index join pg_class r on r.oid = indexrelid join pg_am a on a.oid = relam where indrelid = 'docs'::regclass order by 1;
alter index several set (fastupdate = off);
alter index several set (fillfactor = 50);
alter index docs_pkey set (fastupdate = off);
alter table docs alter ns type bigint[];
select count(*) from docs where ns @> '{30}';
alter table docs alter j type json;
alter table docs alter tags type text;
alter table docs cluster on paths;

create unique index on docs using gin (j);
create index on docs using gin (id);
create index on docs using gin (j desc);
create index on docs using gin (j) include (id);
create index on docs using gin (tags jsonb_path_ops);
create index on docs using gin (j array_ops);
create index on docs using gin (j text_pattern_ops);
create index on docs using gin (j nothing_ops);
create index on docs (j jsonb_path_ops);
create index on docs using gin ((j::json));
create index on docs using gin (j) with (fillfactor = 50);
create index on docs using gin (j) with (fastupdate = perhaps);
create index on docs (id) with (fastupdate = on);

-- Other element types, and partitions.
create type color as enum ('red', 'green');
create domain numbers as numeric[];
create table kinds (id int, n numbers, f float8[], c color[], v varchar(5)[], b char(3)[], u uuid[], i interval[]) partition by list (id);
create table kinds1 partition of kinds for values in (1);
create index on kinds using gin (n, f, c, v, b, u, i);
create table kinds2 partition of kinds default;
insert into kinds values (1, '{1.0}', '{-0,NaN}', '{red}', '{a}', '{a}', array[md5('a')::uuid], '{1 day}');
insert into kinds select g, array[g], array[g], '{green}', array[g], array[g], '{}', '{}' from generate_series(2, 900) g;
select id from kinds where n @> '{1.000}';
select id from kinds where f @> '{0,NaN}';
select id from kinds where c && '{red}';
select id from kinds where v @> '{a}';
select id from kinds where v::text[] @> '{a}';
select id from kinds where b @> '{"a "}';
select id from kinds where u @> array[md5('a')::uuid];
select id from kinds where i @> '{24 hours}';
update kinds set id = 0 where n @> '{1}';
select tableoid::regclass from kinds where c @> '{red}';
