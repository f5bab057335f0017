-- The functions behind operators, orders, hashes and binary forms.
\pset format unaligned
\pset tuples_only on
\pset null (null)
select booleq(true, false), int2um(3::int2), int4mod(7, 4), int8xor(5, 3), float8div(1, 4), numeric_sub(1, 0.5), date_le('2000-01-01', '2000-01-02'), text_lt('a', 'b');
select btint4cmp(1, 2), timestamp_cmp('2001-01-01', '2000-01-01'), xid8cmp('2', '2'), int4larger(1, 2), text_smaller('b', 'a'), interval_larger('1 day', '25 hours');
select int4send(258), int8send(-1), float4send(1.5), textsend('é'), uuid_send('a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'), timestamptz_send('2000-01-01 00:00:01Z');
select count(*), 'int4send'::regproc from pg_proc where proname in ('int4send', 'pg_client_encoding');
create aggregate latest(date) (sfunc = date_larger, stype = date);
select latest(d) from (values (date '2000-01-01'), ('2010-01-01'), (null)) v(d);
set timezone = 'Europe/Paris';
select "timestamp"(date '2020-01-01', time '11:00'), timestamptz(date '2020-01-01', time '11:00'), timestamptz(date '2020-01-01', timetz '11:00-05');
select hashint2(-1::int2), hashint4(42), hashint8(-5000000000), hashint4extended(42, 7), hashoid(4294967295), hashchar('x'), hashfloat4(1.5), hashfloat8('-0'), hashfloat8extended('NaN', 1);
select hashname('abc'), hashbpchar('abc  '), hash_numeric(12345.6780), hash_numeric(0), hash_numeric_extended(-0.001, 3), hashinet('10.1.2.3/8'), hashoidvector('1 2');
select time_hash('11:09'), timetz_hash('11:09+02'), timetz_hash_extended('11:09-07', 5), timestamp_hash('1999-01-01'), interval_hash('1 mon -3 sec'), pg_lsn_hash('16/B374D84'), uuid_hash('a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11');
select hash_array(array[1, null, 3]), hash_array_extended(array['a', 'b'], 9), hash_record(row(1, 'a'::text, null::date)), hash_record_extended(row(true, date '2001-01-01'), 2);
select hashtext(''), hashtext('abc'), hashtext(repeat('é', 20000)), hashtextextended('abc', 0), hashtextextended('abc', -7);
select hashtid('(70000,3)'), hashtidextended('(1,2)', 5);
