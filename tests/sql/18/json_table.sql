-- JSON_TABLE.
\set VERBOSITY default
create table shelves (id int, j jsonb);
insert into shelves values
  (1, '[{"title": "A", "year": 1990, "tags": ["x", "y"], "loans": [{"by": "p", "days": [1, 2]}, {"by": "q"}]},
        {"title": "B", "year": "new", "tags": []}]'),
  (2, '[]'), (3, null), (4, '[{"title": ["C"], "tags": ["z"]}]');

select s.id, b.* from shelves s, json_table(s.j, '$[*]' columns (
  n for ordinality, title text, year int default 0 on empty default -1 on error, tags text[], quoted text format json path '$.title',
  whole jsonb path '$.title' with wrapper, bare text path '$.title' omit quotes,
  lent bool exists path '$.loans', lent_int int exists path '$.loans', lent_text text exists path 'strict $.loans' unknown on error)) b
order by 1, 2;

-- A nested path is an outer join, and its siblings are a union. Its columns come last.
select s.id, b.* from shelves s left join json_table(s.j, '$[*]' as books columns (
  nested path '$.tags[*]' columns (tag_number for ordinality, tag text path '$'),
  title text,
  nested '$.loans[*]' as loans columns ("by" text, nested '$.days[*]' columns (days int path '$')))) b on true;

select * from json_table('[1, 2, 3]', '$[*] ? (@ > $least)' passing 1 as least, 10 as factor columns (
  scaled int path '$ * $factor', nested '$ ? (@ < 3).keyvalue()' columns (key text), nested '$.type()' columns (type text path '$'))) as t (a);
select * from json_table('["2024-03-10"]', '$[*].datetime()' columns (d date path '$', type text path '$.type()'));
select json_table.* from lateral json_table('{"a b": 1, "nested": 2, "path": 3}', '$' columns ("a b" int, nested int, path int));
select (select count(*) from json_table(j, '$.**' columns (n for ordinality))) from shelves order by id;
select sum(v), count(*) from json_table((select jsonb_agg(jsonb_build_object('a', array[g, g])) from generate_series(1, 5000) g),
  '$[*].keyvalue()' columns (nested '$.value[*] ? (@ > 0).abs()' columns (v int path '$')));
create sequence fallback;
select * from json_table('[{}, {"a": 0}, {}]', '$[*]' columns (a int default nextval('fallback') on empty));

select * from json_table('1', 'strict $.a' columns (a int));
select * from json_table('1', 'strict $.a' columns (a int) error on error);
select * from json_table('1', '$' columns (a int path 'strict $.a', nested 'strict $.b' columns (b int)) error on error);
select * from json_table('1', '$' columns (a int error on empty));
select * from json_table('[1, 2]', '$' columns (a int path '$[*]' error on error));
select * from json_table('[1, 2]', '$' columns (a json path '$[*]' error on error));
select * from json_table('1', '$' columns (a float4 exists path '$'));
select * from json_table('1', '$' columns (a int) null on error);
select * from json_table('1', '$' columns (a int true on empty));
select * from json_table('1', '$' columns (a jsonb unknown on error));
select * from json_table('1', '$' columns (a int exists empty object on error));
select * from json_table('1', '$' as a columns (a int));
select * from json_table('1', '$' columns (nested '$' as b columns (a int), nested '$' as b columns (c int)));
select * from json_table('1', '$' columns (a for ordinality, b for ordinality));
select * from json_table('1', '$' columns (a int)) t (a, b);
select * from json_table('1', '$' || '' columns (a int));
select * from json_table('1', '$ $' columns (a int));
select * from json_table('1', '$' columns ());
select * from json_table('1', '$');
select * from json_table('1', '$' columns (a text format json exists));

create table books (shelf int, title text);
insert into books select id, title from shelves, json_table(j, '$[*]' columns (title text)) returning *;
update books set title = t.new from json_table('[{"old": "A", "new": "D"}]', '$[*]' columns (old text, new text)) t
where title = t.old returning books.*;

create domain label as varchar(3);
create view catalogue as
select s.id, b.title, b.tag, b.year from shelves s, json_table(s.j, '$[*]' passing s.id as shelf, 'a' as "Other" columns (
  n for ordinality, title label default '?' on error, year numeric(4) error on empty, tags text format json omit quotes,
  all_tags jsonb path '$.tags[*]' with conditional wrapper empty on empty, lent bool exists true on error,
  nested '$.tags[*]' as tags_path columns (tag text path '$')) error on error) b
where s.id < 4;
alter table shelves rename j to doc;
select pg_get_viewdef('catalogue');
select * from catalogue where tag <> 'x' or tag is null;
drop domain label;
