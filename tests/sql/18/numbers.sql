-- Other bases, and underscores.
create function attempt(expression text) returns text language plpgsql as $$
declare result text;
begin
  execute 'select (' || expression || ')::text' into result;
  return result;
exception when others then return sqlstate || ' ' || sqlerrm;
end $$;
select s, attempt(format('%L::int2', s)), attempt(format('%L::int8', s)), attempt(format('%L::numeric', s))
  from unnest(array['0x1F', '0X1f', '-0x8000', '0x8000', '+0o17', ' 0b101 ', '0b', '0x', '0b12', '0o8', '0x_f', '0x__f', '0xf_', '0_x1',
    '1_000', '_1', '1_', '1__0', '-_1', '0_1', '-0x8000000000000000', '0x8000000000000000', '0xffffffffffffffffffff', '0x1.8', '0x1e2', '- 1', '+-1',
    '1_0.0_1', '1_.0', '1._0', '1.0_', '.0_1', '1_0e1_0', '1e_1', '1e1_', '1_e1', '99999x', '0xfffffg', '0x-1', '', '-0x0']) s;
select '0x10'::int4, '1_0'::numeric(4, 1), '{0x10,1_1}'::int[], '0xffff'::numeric(5);
select '0x80000000'::int4;
select length(('0x' || repeat('f', 100000))::numeric::text);
select ('0x' || repeat('f', 110000))::numeric;
select '1_0'::float8;
select to_bin(5), to_bin(-1), to_bin(-1::int8), to_bin(0), to_oct(8), to_oct(-1), to_oct(-1::int8);

-- Special functions.
set extra_float_digits = -2;
select x, attempt(format('erf(%L)', x)), attempt(format('erfc(%L)', x)), attempt(format('gamma(%L)', x)), attempt(format('lgamma(%L)', x))
  from unnest('{-infinity,-1000.5,-1,-0.5,-0,0,1e-320,0.5,1,5,28,172,1e308,infinity,nan}'::text[]) x;
reset extra_float_digits;

-- Random numbers.
select random(3, 3), random(-5::int8, -5), random(1.50, 1.5), pg_typeof(random(1, 2)), pg_typeof(random(1, 2::int8)), random(min => 1, max => 1);
select array_agg(distinct random(-2, 2)), array_agg(distinct random(0.1, 0.4)), array_agg(distinct random(9223372036854775806, 9223372036854775807)) from generate_series(1, 1000);
select count(distinct r), min(r) < 0, max(r) > 0 from (select random(-9223372036854775808, 9223372036854775807) r from generate_series(1, 100)) s;
select count(distinct r), min(r) between -1e30 and -5e29, max(r) between 5e29 and 1e30, max(scale(r)) from (select random(-1e30, 1e30 + 0.00) r from generate_series(1, 500)) s;
select random(2, 1);
select random(2.0, 1);
select random('nan'::numeric, 1);
select random(1, 'nan'::numeric);
select random('-inf'::numeric, 1);
select random(1, 'inf'::numeric);
select random_normal(7, 0), random_normal(stddev => 0), round(avg(r)), round(stddev(r)) from (select random_normal(10, 3) r from generate_series(1, 5000)) s;
select setseed(0.5);
create table drawn as select random(1, 1000000) a, random_normal() b;
select setseed(0.5);
insert into drawn select random(1, 1000000), random_normal();
select count(*), count(distinct drawn) from drawn;

-- Integers as bytes.
select 258::int2::bytea, (-2)::bytea, 1::int8::bytea, bytea(7);
select '\x'::bytea::int2, '\xff'::bytea::int2, '\x8000'::bytea::int2, '\xffffffff'::bytea::int4, '\xffffffff'::bytea::int8, '\x8000000000000000'::bytea::int8;
select '\x000000'::bytea::int2;
select '\x0000000000'::bytea::int4;
select '\x000000000000000000'::bytea::int8;

-- Roman numerals.
select s, attempt(format('to_number(%L, ''RN'')', s))
  from unnest(array['I', 'iv', '  XIV', 'MCMXCIX', 'MMMCMXCIX', 'MMMDCCCLXXXVIII', 'CvIiI', 'XIV  ', 'M CC', 'XIVabc', 'IIII', 'VV', 'IL', 'VX', 'IXI', 'IIX', 'VIX', 'MMMM', 'CMD', 'DCM', 'a', '', ' ']) s;
select to_number('xiv', 'rn'), to_number('XIV', 'FMRN'), to_number('a: XIV', '"a: "RN');
select to_number('XIV', 'RN99');
select to_number('XIV', 'RNRN');
