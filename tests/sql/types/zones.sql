-- Abbreviations whose offset has changed, and zones written as POSIX rules.
\pset format unaligned
\pset tuples_only on
\pset null (null)
set timezone = 'UTC';
select y, z, (y || '-01-15 12:00 ' || z)::timestamptz, (y || '-01-15 12:00')::timestamp at time zone z, (y || '-01-15 12:00Z')::timestamptz at time zone z
from unnest(array[1900, 1985, 2010, 2012, 2020]) y, unnest(array['MSK', 'VET', 'CLT', 'LHDT', 'MSD']) z order by z, y;
select timestamptz '2011-03-27 01:59 MSK', timestamptz '2011-03-27 02:00 MSK', timestamptz '2011-03-27 03:00 MSK', timestamptz '2010-07-01 12:00 MSK', timestamptz '2014-10-26 01:00 MSK';
select timetz '2012-06-01 12:00 MSK', date_trunc('day', timestamptz '2010-07-01 12:00Z', 'MSK'), make_timestamptz(2012, 6, 1, 12, 0, 0, 'MSK');
select make_timestamptz(2012, 6, 1, 12, 0, 0, '+0530'), make_timestamptz(2012, 6, 1, 12, 0, 0, '-5CEST');
select make_timestamptz(2012, 6, 1, 12, 0, 0, '+16');
select make_timestamptz(2012, 6, 1, 12, 0, 0, '5');
select z, timestamptz '2024-01-15 12:00Z' at time zone z, timestamptz '2024-07-01 12:00Z' at time zone z, timestamp '1800-07-01 12:00' at time zone z
from unnest(array['CET-1CEST,M3.5.0,M10.5.0/3', 'AAA3BBB', '<+10>-10<+1030>-10:30,M10.1.0,M4.1.0/3', 'A0B,J60,J300', 'A0B,10/-1,200/25', 'posix/Europe/Berlin', ':Japan', '+3']) z;
select now() at time zone 'CET-1CEST,M13.5.0,M10.5.0';
select now() at time zone 'CET-1CEST,M3.5.0';
select now() at time zone 'CET-168';
set timezone = 'cet-1cest,M3.5.0,M10.5.0/3';
show timezone;
select t::timestamptz, to_char(t::timestamptz, 'TZ') from unnest(array['2024-03-31 01:59', '2024-03-31 02:30', '2024-10-27 01:59', '2024-10-27 02:30', '2024-10-27 00:30Z']) t;
select timestamptz '2024-03-30 12:00' + interval '1 day', timestamptz '2024-03-30 12:00' + interval '24 hours';
set timezone = 'posix/europe/berlin';
show timezone;
set time zone interval '90 minutes';
show timezone;
\set VERBOSITY sqlstate
set time zone interval '1 day';
set time zone 'MSK';
set time zone 'A1:00:30';
