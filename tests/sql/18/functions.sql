-- UUIDs.
select uuid_extract_version(uuidv4()), uuid_extract_version(uuidv7()), uuid_extract_timestamp(uuidv4());
select abs(extract(epoch from uuid_extract_timestamp(uuidv7()) - clock_timestamp())) < 5,
       round(extract(epoch from uuid_extract_timestamp(uuidv7(shift => '-36 hours')) - clock_timestamp()) / 3600);
select u, uuid_extract_version(u), uuid_extract_timestamp(u) from unnest('{C232AB00-9414-11EC-B3C8-9F6BDECED846,017F22E2-79B0-7CC3-98C4-DC0C0C07398F,
  1EC9414C-232A-6B00-B3C8-9F6BDECED846,11111111-1111-1111-1111-111111111111,00000000-0000-1000-8000-000000000000,ffffffff-ffff-7fff-bfff-ffffffffffff}'::uuid[]) u;
select count(*) filter (where u <= previous) from (select u, lag(u) over (order by n) previous from (select n, uuidv7() u from generate_series(1, 20000) n) a) b;
select uuidv7('infinity');
select uuidv7('-100 years');
select uuidv7('10000 years');

-- Aggregates.
select any_value(v), pg_typeof(any_value(v)) from (values (null), ('a'), ('a')) s (v);
select any_value(array[v]) filter (where v = 2), any_value(v order by v desc) from (values (1), (2)) s (v);
select any_value(v) from (values (1)) s (v) where false;
select v, any_value(v) over (order by v rows current row) from (values (1), (2)) s (v);
select min(v), max(v), bytea_larger('a', 'b'), bytea_smaller('a', 'b') from (values ('\x01'::bytea), ('\xff'), ('\x'), (null)) s (v);
create type pair as (n int, t text collate "und-x-icu");
select min(v), max(v), pg_typeof(min(v)) from (values ((1, 'B')::pair), ((1, 'a')::pair), ((1, null)::pair), (null)) s (v);
select min(row(a, b)), max(row(a, b)) from (values (1, 'x'), (2, 'a'), (1, 'b')) s (a, b);
select record_larger((1, 'B')::pair, (1, 'a')::pair), record_smaller(row(1), row(2)), any_value_transfn(1, 2);

-- Arrays.
select array_sort('{3,null,1,2}'::int[]), array_sort('{3,null,1,2}'::int[], true), array_sort('{3,null,1,2}'::int[], true, false), array_sort('{3,null,1}'::int[], false, true);
select array_sort('[5:7]={c,a,b}'::text[]), array_sort('{{2,1},{1,null},{1,3}}'::int[]), array_sort('{}'::int[]), array_sort("array" => '{1.0,0.5}'::numeric[], descending => true);
select array_sort('{b,A,a,B}'::text[] collate "C"), array_sort('{b,A,a,B}'::text[] collate "und-x-icu"), array_sort(array[(1, 'B')::pair, (1, 'a')::pair]);
select array_sort(array['1'::json]);
select array_sort(array['1'::json, '2']);
select array_sort('{{1},{2}}'::json[]);
select array_sort('3 1 2'::int2vector), array_reverse('3 1 2'::oidvector);
select array_reverse('{1,null,3}'::int[]), array_reverse('[2:4][0:1]={{1,2},{3,4},{5,6}}'::int[]), array_reverse('{}'::text[]);
select array_sort(array_shuffle('{1,2,3,4}'::int[])), array_dims(array_shuffle('[2:4][0:1]={{1,2},{3,4},{5,6}}'::int[])), array_shuffle('{}'::int[]);
select array_dims(array_sample('[2:4][0:1]={{1,2},{3,4},{5,6}}'::int[], 2)), array_sample('{1,2}'::int[], 0), array_sample('{}'::int[], 0), array_sort(array_sample('{1,2,3}'::int[], 3));
select count(distinct array_shuffle('{1,2,3}'::int[])), count(distinct array_sample('{1,2,3,4}'::int[], 2)) from generate_series(1, 1000);
select array_sample('{1,2}'::int[], 3);
select array_sample('{1,2}'::int[], -1);

-- Bytes and hashes.
select reverse('\x01c3a9'::bytea), reverse(''::bytea), reverse('ab'), crc32(''), crc32('123456789'), crc32c('123456789'), crc32(repeat('ab', 50000)::bytea), crc32c(repeat('ab', 50000)::bytea);
select hashbytea('ab'), hashbyteaextended('ab', 1), hashdate('2024-01-01'), hashdateextended('1990-01-01', 1), hashbool(true), hashboolextended(true, 1);
select hashxid('4000000000'), hashxidextended('7', 1), hashxid8('40000000000'), hashxid8extended('7', 1), hashcid('7'), hashcidextended('7', 1),
       timestamptz_hash('2024-01-01'), timestamptz_hash_extended('2024-01-01', 1);

-- Times in a zone.
set timezone = 'America/New_York';
select date_add('2021-10-31 00:00+02', '1 day', 'Europe/Warsaw'), date_add('2021-10-31 00:00+02', '1 day'),
       date_subtract('2021-11-01 00:00+01', '1 day', 'Europe/Warsaw'), date_subtract('2021-11-08 00:00', '1 mon 1 day'), date_add('infinity', '1 day', 'UTC');
select date_add('2021-10-31', '1 day', 'Nowhere');
select generate_series('2021-10-30 00:00+02'::timestamptz, '2021-11-01 00:00+01', '1 day', 'Europe/Warsaw');
select timezone(timestamp '2024-01-01'), timezone(timestamptz '2024-01-01 00:00+00');
set timezone = 'UTC';
select timezone(timetz '01:00+02');
create table stamped (at timestamptz, next timestamptz generated always as (date_add(at, '1 day', 'UTC')) stored);
create index on stamped (date_trunc('day', at, 'Europe/Warsaw'));
select to_timestamp('2011-12-18 11:38 EST', 'YYYY-MM-DD HH24:MI TZ'), to_timestamp('2011-12-18 11:38 -05', 'YYYY-MM-DD HH24:MI tz'),
       to_timestamp('2011-12-18 11:38 +01:30', 'YYYY-MM-DD HH24:MI TZ'), to_timestamp('2011-12-18 11:38 MSK', 'YYYY-MM-DD HH24:MI TZ'),
       to_timestamp('2011-12-18 11:38 pdtFOO24', 'YYYY-MM-DD HH24:MI TZ"FOO"SS'), to_timestamp('2011-12-18T11:38Z', 'YYYY-MM-DD"T"HH24:MITZ');
select to_timestamp('2011-12-18 11:38 -05', 'YYYY-MM-DD HH24:MI OF'), to_timestamp('2011-12-18 11:38 -05:20', 'YYYY-MM-DD HH24:MI OF'),
       to_timestamp('2011-12-18 11:38 3', 'YYYY-MM-DD HH24:MI OF'), to_date('2011-12-18 EST', 'YYYY-MM-DD TZ');
select to_timestamp('2011-12-18 11:38 JUNK', 'YYYY-MM-DD HH24:MI TZ');
select to_timestamp('2011-12-18 11:38 ...', 'YYYY-MM-DD HH24:MI TZ');
select to_timestamp('2011-12-18 11:38 EST', 'YYYY-MM-DD HH24:MI OF');
select to_timestamp('2011-12-18 11:38 +16', 'YYYY-MM-DD HH24:MI OF');

-- Named arguments.
select regexp_replace(string => 'aaa', pattern => 'a', replacement => 'b', start => 1, "N" => 2), regexp_replace('aA', 'a', 'b', flags => 'gi'),
       regexp_like(pattern => 'a', string => 'ba'), regexp_count('aa', 'a', start => 2), regexp_match('ab', pattern => 'B', flags => 'i'),
       regexp_instr('abab', '(a)(b)', start => 1, "N" => 2, endoption => 0, flags => '', subexpr => 2), regexp_substr('abac', 'a.', 1, "N" => 2),
       regexp_split_to_array(string => 'a b', pattern => ' ');
select regexp_matches(string => 'ab', pattern => '.', flags => 'g'), regexp_split_to_table(string => 'a b', pattern => ' ');

-- Types, and trying input.
create domain positive as int not null check (value > 0);
create domain small as positive check (value < 10);
create type mood as enum ('sad');
select pg_basetype('small'), pg_basetype('int'), pg_basetype('small[]'), pg_basetype(1);
select to_regtypemod('varchar(10)'), to_regtypemod('numeric(5,2)[]'), to_regtypemod('int'), to_regtypemod('nothing'), to_regtypemod('bit'), to_regtypemod('nowhere.t');
select v, t, pg_input_is_valid(v, t), e.* from (values ('1', 'int'), ('x', 'int'), ('99999', 'int2'), ('abcd', 'varchar(3)'), ('abc  ', 'char(3)'), ('1234.5', 'numeric(4,1)'),
  ('{1,x}', 'int[]'), ('{abcd}', 'varchar(3)[]'), ('0', 'positive'), ('10', 'small'), ('5', 'small'), ('glad', 'mood'), ('(1,a,b)', 'pair'), ('2024-02-30', 'date'), ('x', 'uuid'),
  ('nothing', 'regclass'), ('nothing', 'regtype'), ('101', 'bit(2)'), ('maybe', 'bool'), ('1', 'interval year'), (null, 'int')) s (v, t), pg_input_error_info(v, t) e;
select pg_input_is_valid('{', 'jsonb'), (pg_input_error_info('{', 'json')).sql_error_code, pg_input_error_info('1', 'int'), pg_input_error_info(value => 'x', type_name => 'int');
select pg_input_is_valid('1', 'nothing');
select pg_input_is_valid('1', 'anyelement');
create domain dividing as int check (1 / value > 0);
select pg_input_is_valid('0', 'dividing');
select pg_input_is_valid('int int', 'regtype');

-- Others.
create sequence counter start 5;
select * from pg_get_sequence_data('counter');
select nextval('counter'), nextval('counter');
select pg_get_sequence_data('counter'), pg_get_sequence_data('stamped');
select pg_get_acl('pg_class'::regclass, 'stamped'::regclass, 0), pg_get_acl(0, 0, 0), pg_get_acl('pg_class'::regclass, 1, 0);
grant select (at) on stamped to public;
grant usage on sequence counter to public;
select pg_get_acl('pg_class'::regclass, 'stamped'::regclass, 1), pg_get_acl('pg_class'::regclass, 'counter'::regclass, 0);
