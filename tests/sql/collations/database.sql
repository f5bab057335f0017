-- A database whose default collation is ICU's.
\set QUIET on
select current_database() as home \gset
create database collated_wrongly template template0 locale 'xx_YY';
create database collated_wrongly template template0 locale_provider icu;
create database collated_wrongly template template0 locale_provider other;
create database collated_wrongly template template0 icu_locale 'en';
create database collated_english template template0 locale 'C' locale_provider icu icu_locale 'en-US';
create database collated_numbers template template0 locale_provider icu icu_locale 'de@colNumeric=yes' locale 'C';
create database collated_ascii template template0 locale 'C';
select datname, datlocprovider, datcollate, datctype, daticulocale,
       datcollversion = pg_database_collation_actual_version(oid) as current
from pg_database where datname like 'collated%' order by 1;
select collname, collprovider, collencoding, collcollate, collversion = pg_collation_actual_version(oid)
from pg_collation where collname in ('default', 'C', 'ucs_basic', 'C.utf8', 'de-x-icu') order by oid;

\connect collated_ascii
show lc_ctype;
create extension citext;
select upper('é'), 'É' ilike 'é', 'É'::citext = 'é', 'é' ~ '\w', upper('é' collate "C.utf8");

\connect collated_numbers
select w from unnest('{file10,File3,file2}'::text[]) w order by 1;

\connect collated_english
create extension citext;
create type pair as (a text, b jsonb);
create table t (s text primary key, c char(3), v varchar(9), n name, ci citext, list text[], j jsonb unique, p pair unique);
insert into t select w, w, w, w, w, array[w], jsonb_build_object('k', w), row('x', to_jsonb(w))::pair
from unnest('{a,B,ä,z,Z}'::text[]) w;
insert into t (s) select 'm' || i from generate_series(1, 2000) i;
analyze t;
select 'apple' < 'Banana', 'apple' < 'Banana' collate "C", upper('ß'), 'ΟΔΟΣ'::citext = 'οδος',
       least('a', 'B'), collation for ('a'::text), '"a"'::jsonb < '"B"', '{"a": 1}'::jsonb < '{"B": 1}';
select array_agg(s order by s), array_agg(s order by c), array_agg(s order by v), array_agg(s order by n),
       array_agg(s order by ci, s), array_agg(s order by list), array_agg(s order by j),
       array_agg(s order by p), array_agg(s order by row(v, 1)), array_agg(distinct s)
from t where c is not null;
select min(s), max(s), min(c), min(list), max(ci) = 'z' from t;
select s from t where s < 'c' order by s;
select s from t where s like 'Z%' or s like 'ä%' order by s;
select s from t where j < '{"k": "c"}' order by j;
select s from t where j = '{"k": "B"}';
select s from t where p < row('x', '"c"')::pair order by p;
select s from t where p = row('x', '"B"')::pair;
select s from t order by s desc limit 2;
select rank() over (order by s), s from t where c is not null;
select relname from pg_class where relname in ('t', 'pair') order by 1;
create function before(a text, b text) returns bool language plpgsql as 'begin return a < b; end';
select before('a', 'B'), before('a', 'B' collate "C"), before('a'::name, 'B');
create domain early as text check (value < 'B');
select 'a'::early;
create table r (s text) partition by range (s);
create table r_early partition of r for values from ('a') to ('M');
insert into r values ('B');
select * from r where s < 'c';

\connect :home
create database collated_wrongly template collated_english icu_locale 'sv';
create database collated_wrongly template collated_english locale 'C.UTF-8';
create database collated_copy template collated_english;
\connect collated_copy
select s from t where s < 'c' order by s;
select 'É'::citext = 'é', count(*) from t where ci = 'Ä';

\connect :home
drop database collated_english;
drop database collated_numbers;
drop database collated_ascii;
drop database collated_copy;
