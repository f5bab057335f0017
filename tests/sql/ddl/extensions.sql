select 'a'::citext;
select digest('a', 'md5');
select uuid_generate_v4();
create extension plpgsql;
create extension if not exists plpgsql with schema pg_catalog;
begin;
create extension citext;
select 'a'::citext = 'A';
rollback;
select 'a'::citext;
create extension pgcrypto schema nowhere;
create schema tools;
create extension if not exists "uuid-ossp" with schema tools version '1.1' cascade;
create extension pgcrypto;
create extension citext;
create extension citext;
comment on extension citext is 'ignores case';
\dx
select extname, extnamespace::regnamespace, extversion from pg_extension order by 1;
select name, default_version, installed_version from pg_available_extensions where name in ('citext', 'pgcrypto') order by 1;

select name, encode(digest('abc', name), 'hex') from unnest('{md5,sha1,SHA224,sha256,sha384,sha512}'::text[]) name;
select digest('\x00ff'::bytea, 'sha1'), digest(null::text, 'md5'), digest('', 'md5');
select digest('a', 'nothing');
select hmac('data', 'key', 'sha256'), hmac('\x01'::bytea, ''::bytea, 'md5');
select length(gen_random_bytes(16)), gen_random_bytes(16) = gen_random_bytes(16);
select gen_random_bytes(0);
select gen_random_bytes(1025);
select substr(public.gen_random_uuid()::text, 15, 1), substr(tools.uuid_generate_v4()::text, 15, 1), tools.uuid_nil();
select uuid_generate_v4();
create table things (id uuid default tools.uuid_generate_v4(), body text, sum bytea generated always as (digest(body, 'md5')) stored);
create index on things (digest(body, 'sha1'));
insert into things (body) values ('x'), ('y');
select count(distinct id), min(sum::text) from things;
\d things
drop function digest(text, text);
drop extension "uuid-ossp";
drop schema tools;
drop extension "uuid-ossp", pgcrypto cascade;
drop extension pgcrypto;
drop extension if exists pgcrypto;
\d things

create table people (id int, email citext primary key, nick citext default 'Anon' check (nick <> 'root'), aliases citext[]);
insert into people values (1, 'Ann@Example.com', 'ann', '{Annie,AE}'), (2, 'bob@example.com', 'ANN', '{bobby}'), (3, 'Cy@other.org', default, null);
insert into people values (4, 'ANN@example.COM');
insert into people values (4, 'd', 'ROOT');
insert into people values (4, 'BOB@example.com') on conflict (email) do update set id = 20 returning id, email;
\d people
select pg_typeof(email), pg_typeof(aliases), pg_typeof(aliases[1]), pg_typeof(email || 'x'), pg_typeof(lower(email)), pg_typeof(coalesce(email, 'x')),
       pg_typeof(coalesce(email, 'x'::text)), pg_typeof(nullif(email, 'x')), pg_typeof(array[email]), pg_typeof(case when true then email end) from people limit 1;
select pg_typeof(min(email)), min(email), max(email), pg_typeof(array_agg(email)), count(distinct nick), array_agg(id order by email desc) from people;
select column_name, data_type, udt_schema, udt_name, domain_name from information_schema.columns where table_name = 'people' order by ordinal_position;
select typname, typtype, typcategory, typlen, typbasetype, typelem::regtype from pg_type where typname like '%citext%' order by 1;
select count(*) from information_schema.domains where domain_name = 'citext';
\dD
\dT
select email, nick from people \gdesc
select id from people where email = 'ann@EXAMPLE.com';
select id from people where email = 'ann@EXAMPLE.com'::text;
select id from people where email = 'ann@EXAMPLE.com'::varchar;
select id from people where email::text = 'ann@example.com';
select id from people where email in ('CY@OTHER.ORG', 'x');
select id from people where email = any ('{CY@OTHER.ORG}');
select id from people where email = any (array['CY@OTHER.ORG']);
select id from people where email > 'B' and email <= 'CZ' order by email;
select id from people where email between 'a' and 'BZ' order by email desc;
select id from people where email is not distinct from 'CY@other.org';
select id, case nick when 'Ann' then 'yes' end, nullif(nick, 'anon'), greatest(nick, 'ANO') from people order by id;
prepare by_email as select id from people where email = $1;
execute by_email ('BOB@EXAMPLE.COM');
select parameter_types from pg_prepared_statements;
select id, email like 'ann%', email not like '%EXAMPLE%', email ilike 'B%', email like 'c_@%'::text, email ~ '^a', email !~ 'ORG$', email ~* 'BOB',
       email similar to '(a|B)%', email like any ('{ANN%}'), 'ANN' like nick, 'ANN'::text like nick, email like 'ANN!@%' escape '!' from people order by id;
select id from people where email like 'ANN%';
select strpos(email, 'EXAMPLE'), replace(email, 'EXAMPLE.', '$.'), split_part(email, 'EXAMPLE', 1), translate(email, 'ae', '12'),
       position('EXAMPLE' in email), length(email), upper(email), starts_with(email, 'ann') from people where id = 1;
select regexp_match(email, 'EX(A)'), regexp_match(email, 'EX(A)', 'c'), regexp_replace(email, 'e', '_'), regexp_replace(email, 'e', '_', 'g'),
       regexp_split_to_array(email, 'a') from people where id = 1;
select regexp_matches(email, 'a.', 'g'), regexp_split_to_table(email, 'e') from people where id = 1;
select lower(nick), count(*) from people group by nick order by nick;
select count(*) from (select nick from people union select 'anon') s;
select count(*) from (select distinct nick from people) s;
select id, rank() over (order by nick) from people order by id;
select a.id, b.id from people a join people b on a.nick = b.nick and a.id < b.id;
select id from people where nick in (select 'ANON'::citext);
select id, 'annie' = any (aliases), aliases @> '{ae}', aliases && '{BOBBY}', aliases = '{annie,ae}', array_position(aliases, 'ae'), array_remove(aliases, 'ANNIE'),
       aliases || 'x'::citext, aliases::text[] @> '{ae}' from people order by id;
select row('a'::citext, 1) = row('A'::citext, 1), '{A}'::text[]::citext[] = '{a}', array['A']::citext[] = array['a'::citext];
create index on people using gin (aliases);
create index on people (nick citext_pattern_ops);
create index on people using hash (nick);
create index on people (lower(nick)) where nick <> 'X';
select indexdef from pg_indexes where tablename = 'people' order by 1;
select id from people where aliases @> '{ANNIE}';
select 12::citext, '12'::citext::int, true::citext, 'a '::char(3)::citext || '|', 'Abc'::citext::varchar(2), 'Abc'::citext::char(4), 'Ab'::citext::name,
       '{"a": 1}'::citext::jsonb, to_jsonb('Ab'::citext), to_json(array['Ab'::citext]), format('%s %L', 'A'::citext, 'B'::citext), concat('A'::citext, 1);
select 'a'::citext(3);
select 'a'::citext + 1;
select 'a'::citext = 1;
create table logins (email citext references people on update cascade, plain text);
insert into logins values ('ANN@EXAMPLE.COM', 'X'), ('cy@OTHER.org'::text, 'x'::citext), ('Bob@example.com'::varchar, null);
insert into logins values ('nobody');
delete from people where id = 1;
select id from people join logins using (email) order by id;
create unique index on logins (plain);
alter table logins alter plain type citext;
alter table people alter nick type text;
select count(distinct nick) from people;
create domain address as citext check (value like '%@EXAMPLE.COM');
select 'a@example.com'::address = 'A@Example.com', 'a@example.com'::address = 'A@Example.com'::citext;
select 'a@b'::address;
create view found as select id from people where email = 'CY@OTHER.ORG' or email like 'BOB%' or email in ('x', 'y');
select * from found order by id;
select pg_get_viewdef('found');
create function shout(citext) returns citext language sql as 'select upper($1)::citext';
select shout('a') = 'a', shout(email) from people where id = 3;
\df shout
create table split (c citext) partition by list (c);
create table split_a partition of split for values in ('Apple');
insert into split values ('APPLE');
select * from split where c = 'apple';
copy (select email, aliases from people order by id) to stdout;
drop type citext;
drop domain citext;
drop view found;
drop table split, logins;
drop extension citext;
drop extension citext cascade;
create extension citext schema tools;
select 'a'::citext;
set search_path = public, tools;
select 'a'::citext = 'A', pg_typeof('a'::citext);
