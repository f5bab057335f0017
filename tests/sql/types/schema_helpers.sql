-- Functions that applications' schemas lean on.
select jsonb_array_element('[1,[2]]', 1), json_array_element_text('["a"]', 0),
       jsonb_object_field('{"a":"b"}', 'a'), json_object_field_text('{"a":"b"}', 'a');
select jsonb_delete('{"a":1,"b":2}', 'a'::text), jsonb_delete('[1,2]', 0),
       jsonb_delete_path('{"a":{"b":1}}', '{a,b}');
select arraycontains('{1,2}'::int[], '{1}'), arrayoverlap('{1}'::int[], '{2}'), int4pl(1, 2),
       int8div(7, 2), texteq('a', 'a'), texticlike('Ab', 'a%'), textregexeq('Ab', '^a');
select pg_column_size(1::int2), pg_column_size(now()), pg_column_size('abc'::text),
       pg_column_size(gen_random_uuid()), pg_column_size(null::text);
select '''2024-02-29 10:00:00+02'''::timestamptz at time zone 'UTC', '"2024-02-29"'::date,
       '[10:30]'::time, '2024-02-29;10:00'::timestamp;
select '"'::date;

create table audited (n integer);
create table audit_log (query text);
create function log_query() returns trigger language plpgsql
  as $$ begin insert into audit_log values (current_query()); return null; end $$;
create trigger logged after insert on audited execute function log_query();
insert into audited values (1);
insert into audited values (2);
select format('insert into audited values (length(%L))', repeat('é', 2000)) \gexec
select length(query), left(query, 40) from audit_log order by 1, 2;
select pg_describe_object('pg_class'::regclass, 'audited'::regclass, 1),
       pg_describe_object('pg_proc'::regclass, 'log_query'::regproc, 0);

create extension "uuid-ossp";
select uuid_generate_v3(uuid_ns_dns(), 'a'), uuid_generate_v5(uuid_ns_url(), 'é'), uuid_ns_oid(),
       uuid_ns_x500();
select count(distinct id), min(substr(id::text, 15, 1)) as version,
       max(abs(('x' || substr(id::text, 16, 3) || substr(id::text, 10, 4) || left(id::text, 8))
               ::bit(60)::bigint / 1e7 - extract(epoch from now() - '1582-10-15 00:00Z'))) < 3600
from (select uuid_generate_v1mc() as id from generate_series(1, 100)) ids;

create extension citext;
select strpos(t, 'b.'), replace(t, 'b.', '-'), split_part(t, 'b.', 2), split_part(t, 'b.', 9),
       translate(t, 'ab', '12'), regexp_replace(t, 'b', '-'), regexp_replace(t, 'b', '-', 'cg'),
       regexp_match(t, '(a)(b)'), regexp_split_to_array(t, 'b'), strpos(t, 'B'::text)
from (values ('AB.cb.abx'::citext)) v (t);
select regexp_matches('AbaB'::citext, 'a(b)', 'g'), regexp_split_to_table('1X2x3'::citext, 'x');
create table login (name citext primary key);
insert into login values ('Ann'), ('bob'), ('Cy');
select name from login where name in ('ANN', 'BOB') and name = any ('{ann,cy}');
select array[coalesce(name, 'x'), 'Y'] @> '{y}', name <> all (array['ann'::citext]) from login order by name;
create table first_login as select min(name), array[max(name)] from login;
select format_type(atttypid, atttypmod), atttypid::regtype in ('citext', 'citext[]')
from pg_attribute where attrelid = 'first_login'::regclass and attnum > 0 order by attnum;
