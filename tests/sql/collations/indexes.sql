-- An index or a partition key serves a range only in its own order.
create function plan_of(query text) returns text language plpgsql as $$
declare line text; plan text := '';
begin
  for line in execute 'explain ' || query loop plan := plan || line; end loop;
  return coalesce(substring(plan from 'by_[a-z]+'), 'no index') || case when plan ~ 'Sort' then ', sorted' else '' end;
end $$;
create table t (id int, s text collate "en-x-icu", p text, list text[] collate "en-x-icu");
insert into t select i, 'm' || i, 'm' || i, array['m' || i] from generate_series(1, 3000) i;
insert into t select 0, w, w, array[w] from unnest(array['a', 'A', 'ä', 'ab', 'a b', 'B', 'b', 'z', 'Z', e'a\u200b', null]) w;
create index by_s on t (s);
create index by_swedish on t (p collate "sv-x-icu" desc, id);
create index by_list on t (list);
analyze t;

select s from t where s < 'b' order by s;
select plan_of($$select s from t where s > 'b' order by s limit 3$$);
select s from t where s > 'y' order by s desc;
select s from t where s = any ('{z,B,ä,a,Z}') order by s;
select s from t where s between 'A' and 'B' order by s;
select s from t where s < 'b' collate "C" order by s collate "C";
select s from t order by s collate "C" limit 3;
select s from t where s like 'a%' order by s;
select s from t where (s, id) > ('z', 0) order by s;
select min(s), max(s), min(s collate "C"), max(s collate "sv-x-icu"), max(p) from t;
select p from t where p > 'y' collate "sv-x-icu" order by p collate "sv-x-icu";
select plan_of($$select p from t order by p collate "sv-x-icu" limit 3$$);
select p from t where p > 'y' order by p;
select p from t where p = 'ä';
select list from t where list < '{b}' order by list;

-- The pattern classes and hash indexes keep bytes.
drop index by_s;
create index by_pattern on t (s text_pattern_ops);
create index by_hash on t using hash (s);
select s from t where s like 'a%' order by s;
select plan_of($$select s from t where s like 'ab%'$$);
select s from t where s < 'b' order by s;
select s from t order by s limit 4;

-- A change of collation rebuilds the keys.
create index by_p on t (p);
alter table t alter p type text collate "en-x-icu";
select p from t where p < 'b' order by p;
alter table t alter p type text;
select p from t where p < 'b' order by p;

create table e (s text collate "en-x-icu" check (s < 'z'));
create index on e (lower(s));
create index on e (lower(s) collate "default");
create index on e (((s || 'x') collate "POSIX"));
create index on e (upper(s) collate "C") where s > 'b';
insert into e values ('ä');
select indexdef from pg_indexes where tablename = 'e' order by 1;
alter table e alter s type text collate "sv-x-icu";
alter table e alter s type text collate "de-x-icu";
select indexdef from pg_indexes where tablename = 'e' order by 1;

-- Partial and expression indexes.
create table u as select 'Z' s union all select 'ß' union all select 'a' from generate_series(1, 1000);
create index by_late on u (s) where s > 'x';
create index by_any on u (s) where s > any (array['x', 'y']);
create index by_upper on u (upper(s));
analyze u;
select s from u where s > 'x' collate "en-x-icu";
select s from u where s > any (array['x', 'y'] collate "en-x-icu");
select s from u where upper(s collate "de-x-icu") = 'SS';
create table v as select * from u;
create index by_english on v (s) where s > 'x' collate "en-x-icu";
analyze v;
select s from v where s > 'x';
select s from v where s = 'ß';
select s from v where s > 'Y' collate "en-x-icu";
select plan_of($$select s from v where s > 'Y' collate "en-x-icu"$$);

create table w (s text collate "en-x-icu");
create unique index on w (s collate "C");
insert into w values ('a'), ('a') on conflict (s collate "C") do nothing;
insert into w values ('a') on conflict (s) do nothing;
insert into w values ('a') on conflict (s collate "POSIX") do nothing;

-- Partitions.
create table r (s text collate "en-x-icu") partition by range (s);
create table r_early partition of r for values from ('a') to ('M');
create table r_late partition of r for values from ('M') to (maxvalue);
create table r_rest partition of r default;
create table r_overlap partition of r for values from ('B') to ('c');
create index on r (s);
insert into r select unnest('{a,B,ä,m,M,z,Z,1}'::text[]);
select tableoid::regclass, s from r order by s;
select s from r where s < 'c' order by s;
select s from r where s < 'c' collate "C" order by s;
select s from r where s like 'Z%';
select s from r where s = 'B' collate "C";
create table l (s text) partition by list (s collate "en-x-icu");
create table l_small partition of l for values in ('a', 'z');
create table l_big partition of l for values in ('B');
insert into l values ('a'), ('z'), ('B');
select s from l where s < 'a';
select pg_get_partition_constraintdef('l_big'::regclass) ~ 'COLLATE "en-x-icu"';
select s from l where s < 'B' collate "en-x-icu";

create table doc (title text) partition by list (title);
create index doc_title on doc (title);
create table doc_rest (title text);
create index doc_rest_posix on doc_rest (title collate "POSIX");
alter table doc attach partition doc_rest default;
select relname, relispartition from pg_class where relname like 'doc_rest_%' order by 1;
