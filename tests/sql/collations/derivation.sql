-- Which collation an expression has.
create table t (id int, d text, en text collate "en-x-icu", sv text collate "sv-x-icu", c text collate "C");
insert into t select i, w, w, w, w from unnest('{z,ä,B,a}'::text[]) with ordinality u (w, i);

select collation for (d), collation for (en || d), collation for (d || sv), collation for (en || sv),
       collation for (en || sv || c collate "POSIX"), collation for (upper(en)),
       collation for (case when en < 'b' then sv else d end), collation for (id::text),
       collation for ((select en collate "C")), collation for (array[en]), collation for ((array[sv])[1]),
       collation for (coalesce(d, c)), collation for (nullif(d, en)), collation for ('x')
from t where id = 1;
select en collate "C" < sv collate "POSIX" from t;

-- Two implicit collations conflict, which matters only where one is needed.
select en || sv, length(en || sv), en like sv, en < sv collate "C" from t order by id;
select en < sv from t;
select en = sv from t;
select en < sv from t where false;
select upper(en || sv) from t;
select lower(en || sv) from t;
select initcap(en || sv) from t;
select en ilike sv from t;
select en ~ sv from t;
select greatest(en, sv) from t;
select min(en || sv) from t;
select array[en] < array[sv] from t;
select id from t where en || sv < 'b';
select id from t where en < any (array[sv]);
select id from t where (en, id) < (sv, 1);
select id from t order by en || sv;
select id from t order by upper(case when id > 1 then en else sv end);
select id from t order by (en || sv) collate "sv-x-icu";
select en || sv from t group by 1;
select distinct en || sv from t;
select string_agg(d, '' order by en || sv) from t;
select count(distinct en || sv) from t;
select rank() over (order by en || sv) from t;
select string_agg(en, '' order by sv), string_agg(sv, '' order by en) from t;
select x from (select en || sv x from t) s order by x;
select x from (select en || sv x from t) s where x < 'b' order by x collate "C";
select * from (values ('a' collate "C"), ('b' collate "POSIX")) v;
create table copy as select en || sv x from t;
create index on t ((en || sv));
create index on t ((en || sv) collate "C");
create table parts (like t) partition by list ((en || sv));
create view pairs as select en < sv less from t;
select * from pairs;

-- Set operations.
select en from t union select sv from t;
select en from t intersect select sv from t;
select en from t except all select sv from t;
select count(*) from (select en from t union all select sv from t) s;
select en from t union all select sv from t order by 1;
select en collate "C" from t union select sv from t order by 1;
select en collate "C" from t union all select sv collate "POSIX" from t;
select d from t union select sv from t order by 1;
select 'Ä' union select en from t order by 1;
with recursive r (x) as (select 'a'::text union all select x || en from r, t where false) select * from r;
with recursive r (x) as (select 'a' collate "en-x-icu" union all select x || en from r, t where false)
select * from r;

-- Domains.
create domain label as text;
create domain swedish as text collate "sv-x-icu";
create domain early as text check (value < 'b');
select en::label from t order by 1;
select en::swedish from t order by 1;
select (en collate "C")::swedish from t order by 1;
select en::varchar(5)::label from t order by 1;
select collation for (id::label), collation for (array[en]::label[]), collation for ('a'::swedish)
from t where id = 1;
select en::early from t where id = 3;

-- Fields.
create type name_pair as (plain text, sv text collate "sv-x-icu");
create function pairs() returns setof name_pair language sql as 'select d, d from t';
select sv from pairs() order by sv;
select (p).sv from (select row(d, d)::name_pair p from t) s order by 1;
select (p).f1 from (select row(en) p from t) s order by 1;
select (s).en from (select t s from t) q order by 1;
select x from jsonb_to_recordset('[{"x": "B"}, {"x": "a"}]') r (x text collate "en-x-icu") order by 1;
create view listed as select * from jsonb_to_recordset('[]') r (x text collate "en-x-icu", y text);
select pg_get_viewdef('listed');
select * from jsonb_to_recordset('[]') r (x int collate "C");
select row('a'::text, 1) < (select en, 1 from t where id = 3);

-- Aggregates and windows.
select min(en), max(en), min(sv), max(sv), min(d), max(d), min(en::char(3)), max(array[sv]), min(array[en]) from t;
select array_agg(distinct en), array_agg(distinct sv), string_agg(distinct d, '') from t;
select percentile_disc(0) within group (order by en), mode() within group (order by en) from t;
select min(en) over (order by id), rank() over (order by sv) from t order by id;
select min(d collate "en-x-icu"), min(d) from t;
select width_bucket('ä', array['a', 'b', 'z'] collate "en-x-icu");
create function smaller(a text, b text) returns text language sql strict as 'select least(a, b)';
create aggregate smallest(text) (sfunc = smaller, stype = text);
select smallest(en), smallest(d) from t;

-- Arrays follow their collation, and the fields of a row each their own.
select array[en] from t order by 1;
select array[sv::char(2)] from t order by 1 desc;
select array['a'] < array['B' collate "en-x-icu"], greatest(array['a'], array['B' collate "en-x-icu"]);
select row(1, en) from t order by 1;
select row(d, d)::name_pair from t order by row('x', d)::name_pair;
select array[row('x', d)::name_pair] from t order by 1;
select row('x', 'a')::name_pair < row('x', 'B')::name_pair, row('a', 'x')::name_pair < row('B', 'x')::name_pair;
create extension citext;
select en::citext from t order by 1;
select min(sv::citext), max(sv::citext), bool_and(en::citext < 'Z' or id = 1) from t;

-- A foreign key joins columns of any collations.
create table parent (k text collate "en-x-icu" primary key);
create table child (k text collate "sv-x-icu");
insert into parent values ('a');
insert into child values ('a');
alter table child add foreign key (k) references parent on update cascade on delete cascade;
insert into child values ('a');
insert into child values ('b');
update parent set k = 'c';
select * from child;

select 'a' collate nowhere."C";
select 'a' collate "nothing";
select 1 collate "C";

\set VERBOSITY sqlstate
select id from t where en not in (select sv from t);
select count(*) from t a join t b on a.en = b.sv;
create view joined as select en || sv x from t;
create materialized view kept as select en || sv x from t;
