-- The templates of to_char, to_number, to_date and to_timestamp.
\pset format unaligned
\pset tuples_only on
\pset null (null)
select f, to_char(0, f), to_char(-0.1, f), to_char(12.345, f), to_char(-485, f), to_char(1234.5::float8, f), to_char(1e6, f)
  from unnest(array['999', '9,999.99', 'FM9,999.99', '0999.9', 'FM990.00', '9G999D9', 'S9999', '9999.9S', 'FM9999MI', 'MI9999', 'SG9999', 'PL9999',
  '9999PR', 'FM9999.9PR', '9999th', 'L9999', '9999V99', 'RN', 'FMrn', '9.99EEEE', '"n="FM9999"%"', '']) f;
select to_char('NaN'::numeric, '999'), to_char('Infinity'::float8, '99.9'), to_char(1 / 3::float8, '0.99999999999999999999'), to_char(9223372036854775807, 'FM9999999999999999999');
select to_char(1, '9.9.9');
select to_char(1, 'S9MI');
select to_number('12,454.8-', '99G999D9S'), to_number('-12.345', '99.99'), to_number('<5>', '9PR'), to_number('$1,234', 'L9,999'), to_number(' 42', '999'), to_number('1234', '99'), to_number('12', '9V9');
select to_number('abc', '999');
set timezone = 'Asia/Kolkata';
select to_char(timestamptz '2021-01-03 15:04:05.678901', f), to_char(timestamp '0044-03-15 00:30 BC', f)
  from unnest(array['YYYY-MM-DD"T"HH24:MI:SS.US', 'Day, DD Month YYYY', 'FMDay, FMDDth FMMonth', 'DY dy MON mon TMMonth', 'HH12 HH am P.M. BC a.d.',
  'Y,YYY YYY YY Y CC Q', 'IYYY-IW-ID IDDD IY', 'DDD D W WW J', 'RM rm|', 'MS FF1 FF5 SSSS', 'TZ tz OF TZH:TZM', '"Year \"" yyyy é', '']) f;
select to_char(interval '1 year 2 mons 3 days 40:05:06.7', 'YYYY MM DD HH24 HH12 MI SS MS'), to_char(interval '-1:02:03', 'HH24:MI:SS'), to_char(time '13:00', 'HH12 AM'), to_char(date '2020-01-01', 'OF'), to_char('infinity'::timestamp, 'YYYY');
select to_char(interval '1 day', 'Day');
select to_timestamp(t, f) from (values ('2020-02-29 13:04:05.25', 'YYYY-MM-DD HH24:MI:SS.MS'), ('05 Dec 2000', 'DD Mon YYYY'), ('20001205', 'YYYYMMDD'),
  ('  2000/ 6  1', 'YYYY-MM-DD'), ('1/2/69 12:00 am', 'MM/DD/YY HH:MI AM'), ('2006-42-4', 'IYYY-IW-ID'), ('2020 366', 'YYYY DDD'), ('2451187', 'J'),
  ('44 BC', 'YYYY BC'), ('Friday 3rd JANUARY 2020', 'Day DDth Month YYYY'), ('2020-01-01T10:00-03:30', 'YYYY-MM-DD"T"HH24:MITZH:TZM'),
  ('2020 -03', 'YYYY TZH'), ('2020 xi', 'YYYY rm'), ('21 05', 'CC YY'), ('2020 1.987', 'YYYY SS.FF2'), ('2020', 'YYYY-MM-DD'), ('', '')) v (t, f);
select to_date('2023-02-29', 'YYYY-MM-DD');
select to_date('2020-xx', 'YYYY-MM');
select to_date('202', 'YYYYMM');
select to_date('2020 Foo', 'YYYY Mon');
select to_date('2020 1', 'IYYY MM');
select to_date('1 2', 'MM MM');
select to_timestamp('13', 'HH12');
select to_timestamp('25', 'HH24');
select to_char('NaN'::numeric, '999.9MI'), to_char(12, '99.');
