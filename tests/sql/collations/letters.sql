-- A new database has Unicode's letters, in the order of their code points.
show lc_ctype;
select default_collate_schema, default_collate_name from information_schema.character_sets;
select upper('éßÿµǆıſ'), lower('ÉİΣΟΔΟΣẞǅK'), initcap('élan vital d''ÉTÉ ǆx 1é ٣é é-é_é');
select upper('plain'), lower('PLAIN'), initcap('plain tEXT 1st'), upper('ⱥ𐐨'), lower('Ⱥ𐐀');
select upper('é' collate "C"), upper('é' collate "POSIX"), upper('é' collate ucs_basic),
       upper('éß' collate "C.utf8"), upper('éß' collate "en-x-icu"), upper('é'::name);
select upper('i' collate "tr-x-icu"), lower('I' collate "tr-x-icu"),
       lower('ΟΔΟΣ' collate "el-x-icu"), initcap('o''neil' collate "en-x-icu");
select 'MÜLLER' ilike 'müller', 'MÜLLER' ilike 'm_ller', 'Ü' not ilike 'ü', 'Ü' ilike 'ü' collate "C";
select 'Жук' ~* '^жук$', 'é' ~ '^\w$', 'É' ~ '[[:upper:]]', 'é' ~ '^\w$' collate "C";
select string_agg(w, ' ' order by w) from unnest('{é,Z,a,É,z}'::text[]) w;

-- What is computed and kept follows them too.
create table people (mail text, shout text generated always as (upper(mail)) stored
                     check (lower(mail) <> 'ö'));
create unique index on people (lower(mail));
insert into people values ('émile') returning shout;
insert into people values ('ÉMILE');
insert into people values ('Ö');

create extension citext;
create type pair as (name citext, n int);
create table tags (tag citext unique, list citext[] unique, both_ pair unique);
create index on tags using gin (list);
insert into tags values ('É', '{É}', '(É,1)');
insert into tags (tag) values ('é');
insert into tags (list) values ('{é}');
insert into tags (both_) values ('(é,1)');
select count(*) from tags
where tag = 'é' and tag like 'é' and tag ~ 'é' and tag in ('é', 'x') and list @> '{é}'
  and 'é' = any (list) and tag = 'é' collate "C";
select count(distinct c), min(lower(c)) from unnest('{Ж,ж,É,é}'::citext[]) c;
select count(*) from unnest('{Ж,É}'::citext[]) a join unnest('{ж,é}'::citext[]) b on a = b;
select strpos('aÉ'::citext, 'é'::citext), replace('aÉ'::citext, 'é'::citext, 'x'::citext);
select 'apple'::citext ~<~ 'Pear'::citext, 'Pear'::citext ~>=~ 'pear'::citext,
       'Pear'::citext ~>~ 'pear'::citext, 'É'::citext ~<=~ 'é'::citext,
       'a '::bpchar ~<=~ 'a'::bpchar;
select '10.0.0.7'::inet::citext;
create table by_tag (tag citext) partition by list (tag);
create table by_tag_e partition of by_tag for values in ('é');
insert into by_tag values ('É');
