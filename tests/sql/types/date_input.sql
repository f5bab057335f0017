-- What is taken and what is refused as a date, a time or an interval.
\pset format unaligned
\pset tuples_only on
\pset null (null)
set timezone = 'America/New_York';
create function read(input text, type text) returns text language plpgsql as $$
declare result text;
begin
  execute format('select %L::%s::text', input, type) into result;
  return result;
exception when others then
  return sqlstate;
end $$;
select t, read(t, 'date'), read(t, 'time'), read(t, 'timetz'), read(t, 'timestamptz')
from unnest(array[
  '2021-17-Mar', '17-Mar-2021', 'Mar-17-21', '21-Mar-17', '1999.008', '1999 008', '990108 040506.5', '19990108T0405-08',
  '12:00 2020-01-01', 'Mon 2020-01-06', '2020-01-06 Mon', 'Mon Jan 6 04:05 2020 PST', 'satur Jan 4 2020', 'Jan 4 2020 am pm',
  'J2451187', 'julian 2451187.25', 'J2451187-08', 'y2001m02d04 h05mm06s07.5', 'y2001m02d04h05m06s07', '2001-02-04 h05',
  '2020-01-01 04:05 MET DST', '2020-01-01 04:05 EDT DST', '2020-01-01 04:05 dst', '2020-01-01 04:05 Europe/Paris dst',
  '2020-01-01 23:59:60.5', '2020-01-01 12:59:60.5 pm', '2020-01-01 13:00 pm', '2020-01-01 24:00', '2020-01-01 05:06.7',
  '2020-01-01 04:05+16', '2020-01-01 04:05 - 3:30:15', '2020-01-01 04:05+1.5', '2020-01-01 04:05 foo', '2020-01-01 04:05 foo/bar',
  '09:30 Europe/Paris', '2020-07-01 09:30 Europe/Paris', '09:30 Etc/GMT+3', '09:30 UTC+3', '09:30 EST5EDT', '09:30 Jan',
  '0000-01-01', '0001-01-01 BC', '99-01-08 BC', '1999-01-08-', '1/2-3', 'epoch', 'infinity 1999', 'allballs',
  'MSK 2012-06-01', 'PST 2012-06-01', '', 'é', repeat('1 ', 30), repeat('1', 300)]) with ordinality u(t, n)
order by n;
set datestyle = 'ISO, DMY';
select read('1/2/3', 'date'), read('8 Jan 99', 'date'), read('1/18/99', 'date'), read('99 Jan 8', 'date');
set datestyle = 'ISO, YMD';
select read('1/2/3', 'date'), read('8 Jan 1999', 'date'), read('Jan 99 8', 'date'), read('1/18/1999', 'date');
reset datestyle;
select t, read(t, 'interval')
from unnest(array[
  'P00010203T040506', 'P00010203', 'PT040506', 'P-00010203', 'P00010203.5', 'P0001-02-03T04:05:06', 'P1-2', 'PT1:2', 'P2', 'PT2',
  'P1e2D', 'P1.5Y1.5M1.5W', 'P1Y2-3', 'PT1H2:3', 'P', 'PT', 'P1DT', 'P1DT1HT1M', 'P1e16D', 'P2147483648D', 'p1d', 'P+1D',
  '1.5 seconds 20 milliseconds', '1 second 20 milliseconds', '1 day 2 days', '04:05 1 hour', '1 2 hours', '1 2', '1 ago',
  '@ 1 year ago', '1 day; 2 hours', '1day2hours', '1d2h', '2 millenniums', '1 qtr', '1 day epoch', '1 mm', '1-12', '-1-2', '1.5 us',
  '2147483647 years -2147483647 mons', '178956971 years', '2147483647 days 1 week', '-2147483648 days ago', '1:60', '-1:60',
  '1:2:3:4', '9223372036854775807 us', '9223372036854775807 us 1 ms', '']) with ordinality u(t, n)
order by n;
select date_trunc('epoch', timestamp '2000-01-01');
select extract(mm from time '01:02'), extract(millenniums from date '2001-01-01');
select date_part('hour', date '294277-01-01');
select to_timestamp('2024 678 000901', 'YYYY MS US'), to_timestamp('2024 678 678', 'YYYY MS MS');
select to_date('2024 90', 'YYYY TZM');
