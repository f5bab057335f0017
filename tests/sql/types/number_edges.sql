-- Numbers at the edges of their types and forms.
\pset format unaligned
\pset tuples_only on
\pset null (null)
select 1e23::float8, 242e20::float8, 9e9::float4, 17938e5::float4, 1e22::float8, 16777216::float4, '0x1.8p3'::float8, '-0x10'::float4;
select '0x1p99999'::float8;
select power(-1, 'NaN'::numeric), power(1, 'NaN'::numeric), numeric_inc(1.5);
select i / 1e131071 = trunc(i / 1e131071) from generate_series(8e131071, 9e131071, 1e131071) i;
select count(*) from generate_series(-9e131071, 9e131071, 9e131071);
select variance(a) from (select 9e131071 + g from generate_series(1, 5) g) v(a);
select trim_scale(variance(a) * 1e1000) from (values (0), (3e-500), (-3e-500), (4e-500 - 1e-16383), (-4e-500 + 1e-16383)) v(a);
select width_bucket(0, -9e131071, 9e131071, 1000);
select to_char(7e9::float4, 'MI99.99'), to_char('inf'::float4, 'MI99.99'), to_char(1.2345e131071, '9.999EEEE'), to_char(1.2345e-16379, '9.999EEEE');
select length(to_char(1, '9.' || repeat('9', 70000))), to_char(12, '99V9S'), to_char(12, '9990V0'), to_char(4, 'LRNMI'), to_char(-1, '9PRMI');
select to_char(1e20, 'RN');
select to_char(1, 'TH');
select to_char(1, 'B9EEEE');
select to_char(1, '9EEEEC');
select pg_size_pretty(11528652096115048447::numeric), pg_size_bytes('1e3 kB'), pg_size_bytes('-.5MB');
\set VERBOSITY sqlstate
select pg_size_bytes('1kB 2');
select '010'::xid, '0xff'::xid, '-1'::xid, '-1'::xid8, '010'::cid, '(-1,0)'::tid, pg_lsn(23783416);
select '000000001/0'::pg_lsn;
select pg_lsn(-1);
select '10/-0'::cidr;
select inet_merge('192.168.1.5/24', '192.168.2.5'), inet_merge('::1', '8000::');
select inet_merge('::1', '10.0.0.1');
select decode(E'\f', 'hex');
select convert('\x81', 'win1252', 'sql_ascii'), length('\xc3a9', 'utf8'), length('\xc3a9', 'latin1'), pg_encoding_to_char(9), pg_char_to_encoding('koi8-r');
select convert('\x81', 'sql_ascii', 'utf8');
select pg_typeof(array(select '4 5'::int2vector)), array(select '4 5'::int2vector);
select 'no_such_schema.f'::regproc;
select length('\xc3a9', 'sql_ascii'), to_char(12.345::float4, '99V99');
select radians(5e-324);
select abbrev(n::cidr) from unnest(array['1:0:0:2::/64', '::ffff:1.2.3.0/120', '1::/16', '::/0', '::1', '2001:db8::/32', '1:2::/100', '0x0a', '0xC0a81/24']) n;
