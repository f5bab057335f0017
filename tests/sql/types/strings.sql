-- Text, bytea, bit strings, collations and the small types.
\pset format unaligned
\pset tuples_only on
\pset null (null)
select length('é€😀'), octet_length('é€😀'), reverse('é€😀'), substr('é€😀', 2, 1), left('é€😀', -1), right('é€😀', 2), strpos('é€😀', '😀'), ascii('€'), chr(8364);
select substr('abc', 0, 2), substr('abc', -5), substring('abcdef' from 2 for 3), overlay('abcdef' placing 'XY' from 2 for 3), position('' in 'a');
select substr('abc', 1, -1);
select trim(both 'xy' from 'xyaxy'), ltrim('  a '), lpad('abc', 2), lpad('a', 4, 'xy'), rpad('a', 3, ''), repeat('ab', -1), translate('abc', 'ab', 'x'), initcap('hELLO o''neil 2nd');
select split_part('a,b,c', ',', -1), string_to_array('a,,b', ',', ''), string_to_array('ab', null), string_to_array('', ','), replace('aaa', 'aa', 'b');
select 'a_c' like 'a\_c', 'abc' like 'a#_c' escape '#', 'ABC' ilike 'a%', 'é' like '_', 'a'::char(3) like 'a', 'a\' like 'a\\', 'a' ^@ '';
select 'ab' like 'a\';
select 'a'::char(3) = 'a  '::char(5), 'a '::varchar = 'a', 'a '::char(2)::text = 'a', 'a' || 1 || true, 1.50 || 'x';
select format('%s %I %L %% %2$s|%-4s|%*s', 'a', 'B c', 'it''s', 3, 'x');
select format('%s %I %L %% %1$s|%-4s|%*s', 'a', 'B c', 'it''s', 3, 4, 'x');
select quote_ident('user'), quote_ident('name'), quote_ident('a"b'), quote_literal(E'a\\b'), quote_literal(1.5), parse_ident('"A b".C'), parse_ident('f(x)', false);
select parse_ident('a.');
select upper('é'), upper('é' collate "und-x-icu"), lower('I' collate "tr-x-icu"), 'a' < 'B', 'a' < 'B' collate "en-x-icu";
select string_agg(x, '' order by x), string_agg(x, '' order by x collate "de-x-icu"), max(x collate "sv-x-icu") from unnest('{z,ä,B,a}'::text[]) x;
select length(normalize('é', nfd)), normalize('ﬁ', nfkc), U&'e\0301' is normalized, unistr('\0061\+01F600\\');
select repeat('é', 40)::name, 'abc'::"char", 65::"char";
select md5('abc'), encode(sha224('abc'), 'hex'), encode('\x00ff27', 'escape'), encode(repeat('x', 60)::bytea, 'base64'), decode('YWI=', 'base64');
select 'a\000\\'::bytea, '\x01 02'::bytea || 'a', substr('\x010203'::bytea, 2), get_byte('\xff', 0), set_bit('\x00'::bytea, 1, 1), convert_to('é', 'latin1'), convert_from('\x80', 'win1252');
select '\x1'::bytea;
select convert_from('\xff', 'utf8');
select convert_to('€', 'latin1');
set bytea_output = escape;
select '\x00615c'::bytea;
select b'101' & b'110', ~b'101', b'101' << 1, b'1' || x'A', 5::bit(4), b'1111'::int, (-1)::bit(3), length(x'ff'), bit_count(b'101'), substring(b'10110' from 2 for 3);
select b'1' & b'10';
select '{A0EEBC99-9C0B4EF8-BB6D6BB9-BD380A11}'::uuid, gen_random_uuid()::text ~ '^.{14}4.{4}[89ab]';
select 'a0eebc99'::uuid;
select '10.1.2.3/8'::inet, '10.1.2.3'::inet::text, '10.1'::cidr, '::ffff:1.2.3.4'::inet, '2001:0db8:0:0:1:0:0:1'::inet, network('10.1.2.3/8'), broadcast('10.1.2.3/8');
select '10.1.2.3'::inet << '10/8'::cidr, '10.0.0.255'::inet + 1, '10.0.1.0'::inet - '10.0.0.0', netmask('::1/20'), set_masklen('10.1.2.3', 16), host('10.1.2.3/8');
select '10.1.2.3/8'::cidr;
select '256.1.1.1'::inet;
select '(1,2)'::tid, '16/B374D848'::pg_lsn, (-1)::oid, 'int4'::regtype, 'varchar[]'::regtype::oid, ('1 2'::int2vector)[0], oidvectortypes('23 25');
select abbrev(n) from unnest('{10/8,10.1.128/17,0/0,1.2.3.4,::/0,2001:db8::/32,2001:db8::/64,1::/16,::1}'::cidr[]) n;
select bit_and(b), bit_or(b), bit_xor(b) from (values (b'110'), (null), (b'011')) v (b);
select '1/2'::pg_lsn + 2.5, '1/2'::pg_lsn - 3, text('ab  '), date('2020-01-01 23:00-11'), int4('12'), float8(1);
