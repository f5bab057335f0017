-- Integers, floats and numerics: their limits, rounding and result scales.
\pset format unaligned
\pset tuples_only on
\pset null (null)
select round(7, 3), 1.50 * 2.0, 1.0 / 3, 10::numeric / 4, 1.10 = 1.1, 1e-3, 1.5e3, 100000 / 3.0, 2 / 3e10;
select 2.5::int, (-2.5)::int, 2.5::float8::int, 3.5::float8::int, round(2.5), round(2.5::float8);
select 7 / 2, -7 / 2, 7 % -2, -7 % 2, (-2147483648) % -1, 5.5 % 2, div(7.9, 2), 2 ^ 10, 2.0 ^ -2;
select pg_typeof(2147483647), pg_typeof(2147483648), pg_typeof(-2147483648), pg_typeof(9223372036854775808);
select pg_typeof(1::int2 + 1::int2), pg_typeof(1 + 1.0), pg_typeof(1::real + 1), pg_typeof(1::real * 1::real), pg_typeof(1.0 + 1::real);
select 2147483647 + 1;
select 32767::int2 + 1::int2;
select (-9223372036854775808)::int8 / -1;
select abs((-2147483648)::int4);
select 1 / 0;
select 1.0 % 0;
select 1e308::float8 * 10;
select 1e-308::float8 * 1e-308::float8;
select '1e39'::real;
select '99999999999'::int;
select '1.5'::int;
select ''::numeric;
select 'NaN'::numeric::int;
select 'Infinity'::float8::int8;
select ' 12 '::int, '+5'::int2, ' 1e2 '::float8, '-inf'::float4, 'nan'::numeric, '.5'::numeric, '5.'::numeric;
select 0.1::float8 + 0.2::float8, 0.1::real, 0.1::real::float8, 1e15::float8, 1e14::float8, 1e-5::float8, 1234567::real, -0::float8, '-0'::float8;
select 0.1::real::numeric, (1 / 3::float8)::numeric, 1e20::float8::numeric, 16777217::real;
set extra_float_digits = 0;
select 0.1::float8 + 0.2::float8, pi()::real;
reset extra_float_digits;
select 'NaN'::float8 = 'NaN', 'NaN'::float8 > 'Infinity', 'NaN'::numeric > 'Infinity', 'inf'::numeric - 'inf', 1 / 'inf'::numeric;
select 99999999999999999999 * 99999999999999999999.99, 1e30 / 7, factorial(25), 9223372036854775807 + 1.0;
select round(1234.567, -2), trunc(-1.999, 2), ceil(-0.5), floor(-0.5), scale(1.230), trim_scale(1.230), min_scale(1.230), sign(-0.0);
select sqrt(2.0), exp(1.0), ln(10.0), log(1000.0), log(2, 1024.0), power(1.5, 2.5), power(2.0, 100), 10.0 ^ -20;
select sqrt(-1.0);
select ln(0);
select 0 ^ -1;
select (-8.0) ^ 0.5;
select gcd(12, 18), lcm(4, 6), 5 & 3, 5 | 3, 5 # 3, ~5, 1 << 31, -8 >> 1, to_hex(-1), width_bucket(5.35, 0, 10, 5);
select sind(30), cosd(60), tand(45), sind(180), cosd(90), tand(90), cotd(0), asind(0.5), acosd(-0.5), atand(1), atan2d(1, -1);
select true::int, 2::bool, 'yes'::bool, ' OF '::bool, true::text;
select 'o'::bool;
select sum(x), avg(x), sum(x::int8), sum(x::real), avg(x::float8) from (values (2147483647), (2147483647), (null)) v (x);
select variance(x), var_pop(x), stddev(x), stddev_pop(x), variance(x::float8), stddev_pop(x::float8), stddev(x / 10.0)
  from (values (1), (2), (4), (9), (null)) v (x);
select variance(1), var_pop(1), stddev(1::float8), var_pop('inf'::float8), var_pop('nan'::numeric);
select corr(y, x), covar_pop(y, x), covar_samp(y, x), regr_slope(y, x), regr_intercept(y, x), regr_r2(y, x),
  regr_count(y, x), regr_avgx(y, x), regr_avgy(y, x), regr_sxx(y, x), regr_syy(y, x), regr_sxy(y, x)
  from (values (1, 2), (2, 4.5), (3, 5), (4, null)) v (x, y);
select mode() within group (order by x), percentile_disc(0.5) within group (order by x desc),
  percentile_cont(0.3) within group (order by x), percentile_cont(array[0, null, 0.9]) within group (order by x),
  percentile_disc(array[0.25, 1]) within group (order by x::text),
  percentile_cont(0.5) within group (order by x * interval '1 hour')
  from (values (1), (2), (2), (9), (null), (9), (20)) v (x);
select percentile_cont(1.5) within group (order by 1);
select pg_size_pretty(10239::int8), pg_size_pretty(10240::int8), pg_size_pretty(-123456789.5), pg_size_bytes('1.5 GB');
