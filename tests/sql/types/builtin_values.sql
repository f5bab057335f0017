-- Built-in functions of plain values that no other script calls.
\pset format unaligned
\pset tuples_only on
\pset null (null)
-- Trigonometry. The last digits depend on the C library, so they are rounded away.
set extra_float_digits = -3;
select x, sin(x), cos(x), tan(x), cot(x), atan(x), sinh(x), cosh(x), tanh(x), asinh(x), cbrt(x), degrees(x), radians(x) from unnest('{0,-0,0.5,-27,1000,NaN}'::float8[]) x;
select x, asin(x), acos(x), atanh(x) from unnest('{0,0.5,-1,1,NaN}'::float8[]) x;
select x, atan(x), sinh(x), cosh(x), tanh(x), asinh(x), cbrt(x), degrees(x), radians(x), ceiling(x) from unnest('{Infinity,-Infinity}'::float8[]) x;
select acosh(1), acosh(10), acosh('Infinity'), acosh('NaN'), atan2(1, -1), atan2(0, 0), atan2('-0', -1), atan2('Infinity', 'Infinity'), atan2('NaN', 1);
select asin(1.1);
select acos('-Infinity');
select acosh(0.5);
select atanh(2);
select sin('Infinity');
select cos('-Infinity');
select tan('Infinity');
select cot('Infinity');
select degrees(1e308);
select radians(5e-324);
select log10(1000::float8), log10('Infinity'::float8), log10('NaN'::float8), log10(1000::numeric), log10(0.02), log10('Infinity'::numeric), log10(100);
select log10(0::float8);
select log10(-1::numeric);
select ceiling(-0.5::float8), ceiling(1.01), ceiling(-1.99), ceiling('NaN'::numeric), ceiling(5), pg_typeof(ceiling(5));
select var_samp(x::int2), var_samp(x), var_samp(x::int8), var_samp(x / 10.0), var_samp(x::float4), var_samp(x::float8) from unnest('{1,2,NULL,7}'::int[]) x;
select stddev_samp(x::int2), stddev_samp(x), stddev_samp(x::int8), stddev_samp(x / 10.0), stddev_samp(x::float4), stddev_samp(x::float8) from unnest('{1,2,NULL,7}'::int[]) x;
select var_samp(1), stddev_samp(1::float8), var_samp('NaN'::numeric), (select stddev_samp(x) from unnest('{1,Infinity}'::float8[]) x), (select var_samp(x) from unnest('{1,Infinity}'::numeric[]) x);
reset extra_float_digits;
-- Operators under their names.
select int4mi(1, 3), int4mul(-4, 3), int4div(-7, 2), int8pl(1, 2), int8mi(1, 3), int8mul(4294967296, 2), int8div(-7, 2), float8pl(0.5, 1), float8mul(0.5, 3), numeric_add(1.5, 1), numeric_mul(1.5, 1.5);
select int4mi(-2147483648, 1);
select int4mul(65536, 65536);
select int4div(1, 0);
select int4div(-2147483648, -1);
select int8pl(9223372036854775807, 1);
select int8mul(4294967296, 4294967296);
select float8mul(1e308, 10);
select float8pl(1e308, 1e308);
select textcat('a', 'b'), textcat('a', null), texteq('a', 'a'), textne('a', 'A'), textlike('abc', 'a_c'), texticlike('ABC', 'a%'), textregexeq('abc', 'B'), texticregexeq('abc', 'B');
select arraycontains('{1,2}'::int[], '{2}'), arraycontained('{}'::int[], '{1}'), arraycontained('{NULL}'::int[], '{NULL}'), arrayoverlap('{1,2}'::int[], '{2,3}');
select array_prepend(1, '{2}'), array_prepend(1, null), array_prepend(null, '{2}'::int[]), array_prepend(1, '[5:6]={2,3}'::int[]), array_prepend(1.5, '{2}'::int[]), array_prepend(1, '{}');
select array_prepend(1, '{{2}}'::int[]);
select array_prepend(1, '[-2147483648:-2147483648]={2}'::int[]);
-- Strings and bits.
select bit_length('é'), bit_length('\x0001'::bytea), bit_length(b'101'), bit_length(''), bit_length('a '::char(3)), char_length('é '), char_length('é '::char(4)), character_length('é '::varchar), character_length(''::char(2));
select get_bit('\x0180'::bytea, 0), get_bit('\x0180'::bytea, 15), get_bit('\x0180'::bytea, 7), get_bit(b'100', 0), get_bit(b'100', 2), set_byte('\x0102', 1, 255), set_byte('\x0102', 0, 257), set_byte('\x01', 0, -1);
select get_bit('\x01'::bytea, 8);
select get_bit(''::bytea, -1);
select get_bit(b'100', 3);
select set_byte('\x01', 1, 0);
select is_normalized(U&'a\0308'), is_normalized(U&'a\0308', 'NFD'), is_normalized(U&'\FB01', 'NFKC'), is_normalized('', 'NFKD'), is_normalized(null);
select is_normalized('a', 'NFX');
select num_nonnulls(1, null, 'a'), num_nonnulls(variadic '{1,NULL}'::int[]), num_nonnulls(variadic null::int[]), num_nonnulls(variadic '{}'::int[]), num_nonnulls(row(null));
select pg_char_to_encoding('utf-8'), pg_char_to_encoding('LATIN1'), pg_char_to_encoding('nope'), pg_encoding_to_char(6), pg_encoding_to_char(24), pg_encoding_to_char(0), pg_encoding_to_char(-1), pg_encoding_to_char(99);
select string_agg(pg_encoding_to_char(n), ' '), bool_and(pg_char_to_encoding(lower(pg_encoding_to_char(n))) = n) from generate_series(0, 41) n;
select getdatabaseencoding(), pg_client_encoding(), pg_typeof(getdatabaseencoding()), pg_typeof(pg_client_encoding());
select pg_collation_for('a'::text), pg_collation_for('a' collate "C"), pg_collation_for('a'), pg_collation_for('a'::name), pg_collation_for(null::text), collation for ('a'::varchar collate "POSIX");
select pg_collation_for(1);
select * from pg_options_to_table('{a=1,b,c=,d=x=y}');
select count(*) from pg_options_to_table('{}');
-- Addresses, positions and times.
select hostmask('10.1.2.3/20'), hostmask('10.0.0.1'), hostmask('0.0.0.0/0'), hostmask('::1/100'), inet_same_family('10.0.0.1', '::1'), inet_same_family('10.0.0.0/8'::cidr, '1.2.3.4');
select pg_wal_lsn_diff('1/0', '0/FF'), pg_wal_lsn_diff('0/0', 'FFFFFFFF/FFFFFFFF');
select make_timestamp(2024, 2, 29, 23, 59, 59.9999999), make_timestamp(-44, 3, 15, 0, 0, 0), make_timestamp(2024, 1, 1, 24, 0, 0), make_timestamp(2024, 1, 1, 0, 0, 60), make_timestamp(year => 1, month => 1, mday => 1, hour => 0, min => 0, sec => 0.5);
select make_timestamp(2023, 2, 29, 0, 0, 0);
select make_timestamp(0, 1, 1, 0, 0, 0);
select make_timestamp(2024, 1, 1, 24, 0, 1);
create type mood as enum ('sad', 'fine');
create type no_labels as enum ();
alter type mood add value 'low' before 'sad';
select enum_first(null::mood), enum_first('fine'::mood);
select enum_first(null::no_labels);
-- JSON.
select json_array_element('[1, "a"]', -1), json_array_element('{}', 0), json_array_element_text('[1, "a"]', 1), json_object_field('{"a": 1, "a": [ 2 ]}', 'a'), json_object_field_text('{"a": null}', 'a');
select jsonb_array_element('[1, "a"]', 2), jsonb_array_element_text('[1, "a"]', -1), jsonb_array_element_text('1', 0), jsonb_object_field('{"a": 1}', 'a'), jsonb_object_field_text('{"a": {"b":1}}', 'a');
select json_extract_path('{"a": [1, {"b": 2}]}', 'a', '-1', 'b'), json_extract_path('{"a": 1}', variadic '{}'), json_extract_path('{"a": 1}', 'a', null), jsonb_extract_path_text('{"a": ["x"]}', 'a', '0'), jsonb_extract_path_text('"x"', variadic '{}');
select json_array_elements_text('["a\n", null, 1.50, { "b":1 }]');
select jsonb_array_elements('["a", null, [1]]');
select jsonb_array_elements('{}');
select * from json_each_text('{"a": "x", "a": null, "b": [ 1 ]}');
select json_each_text('[]');
select json_object_keys('{"b": 1, "a": {"c": 2}, "b": 3}');
select json_object_keys('1');
select * from json_to_record('{"a": "1", "b": [1, 2], "c": {"d": 1}, "x": 0}') t (a int, b int[], c json, d text);
select * from json_to_record('[]') t (a int);
select * from json_to_record('{"a": "long"}') t (a varchar(2));
create type pair as (a int, b text);
select * from json_populate_recordset(row(9, 'z')::pair, '[{"a": 1}, {"b": null}, {}]');
select * from json_populate_recordset(null::pair, '[1]');
select jsonb_concat('{"a": 1}', '{"a": 2, "b": 3}'), jsonb_concat('1', '[2]'), jsonb_concat('[]', '{}'), jsonb_delete('{"a": 1}', 'a'), jsonb_delete('[1, 2]', -1), jsonb_delete_path('{"a": [1]}', '{a,0}');
select jsonb_contains('[1, [2]]', '[[2]]'), jsonb_contains('[1]', '1'), jsonb_contained('{}', '{"a": 1}'), jsonb_contained('[1]', '1');
select jsonb_exists('"a"', 'a'), jsonb_exists('[1]', '1'), jsonb_exists_all('{"a": 1}', '{}'), jsonb_exists_all('{"a": 1}', '{a,NULL}'), jsonb_exists_any('["a"]', '{b,a}'), jsonb_exists_any('{"a": 1}', '{}');
\set VERBOSITY sqlstate
select make_timestamp(2024, 1, 1, 0, 0, 'NaN');
select make_timestamp(300000, 1, 1, 0, 0, 0);
