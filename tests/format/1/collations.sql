-- What collations.tar.xz holds. That folder is of format 1, so it cannot be made again.
create database old locale 'C.UTF-8';
\connect old
create extension citext;
create domain swedish as text collate "sv-x-icu";
create table tags (tag citext primary key, list citext[] unique);
insert into tags values ('é', '{é}'), ('É', '{É}');
create unique index on tags (lower(tag));

create table t (s text collate "en-US-x-icu" primary key, last text collate "zu-ZA-x-icu");
insert into t select w, 'b' from unnest(array['a', 'ä', 'B', 'z', repeat('x', 2500)]) w;
insert into t select 'm' || i, 'b' from generate_series(1, 500) i;
create function shout(x text) returns text immutable language sql as 'select upper(x)';
create index on t (shout(s) collate "C");
create index on t (lower(s || last));
create view mixed as select s, s < last as less from t order by s || last;
