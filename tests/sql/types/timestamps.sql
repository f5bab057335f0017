-- Dates and times: before the epochs, at month ends, across changes of zone, and in each style.
\pset format unaligned
\pset tuples_only on
\pset null (null)
set timezone = 'UTC';
create table born (at timestamp primary key);
insert into born values ('1955-03-08 06:30'), ('1969-12-31 23:59:59.999999'), ('1999-12-31 00:00:00.5'), ('2024-02-29 12:00'), ('0044-03-15 10:00:00.25 BC');
select at::date, at::time, date_trunc('day', at), date_trunc('second', at), date_trunc('week', at), extract(epoch from at),
  extract(second from at), extract(dow from at), extract(year from at), at::timestamp(0) from born order by born.at;
select count(*) from born where at::date = date '1969-12-31';
select count(*) from born where at < date '1970-01-01' and at >= timestamptz '1955-03-08 07:30+01';
insert into born values ('infinity'), ('-infinity');
select min(at), max(at), max(at) + interval '1 day', max(at)::date, extract(epoch from min(at)), extract(day from max(at)) from born;
select timestamp '2031-12-31 23:59:59.6'::timestamp(0), timestamp '2031-05-05 24:00:00', timestamp '1960-01-01 00:00:00.5'::timestamp(0), '23:59:60'::time;
select date '2024-01-31' + interval '1 month', timestamp '2024-02-29' - interval '1 year', date '0001-01-01' - 1, date '2000-03-01' - date '1900-03-01';
select to_timestamp(-0.5), to_timestamp(-86400.000001), date_bin('15 min', timestamp '1969-12-31 23:50', timestamp '2001-01-01');
select date '2023-02-29';
select date '1900-02-29';
select date '0000-01-01';
select timestamp '2020-01-01 25:00';
select timestamp 'soon';
select timestamp '294277-01-01';
select timestamp '294276-12-31' + interval '2 days';
select timestamptz '2020-01-01 00:00 Mars/Olympus';
select timestamptz '2020-01-01 00:00+16';
select date 'January 8, 1999', date '1/8/99', date '19990108', date '1999.008', date '08-Jan-1999', date 'J2451187', date '2020-01-01T23:00:00-05';
select timestamptz '2020-06-01T12:00:00.123Z', timestamptz '20200601 120000+0530', timestamptz 'Mon Jun 1 12:00:00 2020 PDT',
  timestamptz '2020-06-01 12:00 Europe/Berlin', timestamp '2020-06-01 12:00+05', timestamp '2020-06-01 12:30 AM', timestamptz 'epoch';
select time '04:05 PM', time '040506', timetz '04:05:06-08', timetz '2003-04-12 04:05:06 America/New_York', time '23:00' + interval '2 hours';
set timezone = 'America/New_York';
select timestamptz '2021-03-14 02:30', timestamptz '2021-11-07 01:30', timestamptz '1880-01-01 12:00+00', timestamptz '2100-07-01 12:00+00';
select timestamptz '2021-03-13 12:00' + interval '1 day', timestamptz '2021-03-13 12:00' + interval '24 hours',
  timestamptz '2021-03-15' - timestamptz '2021-03-14', date_trunc('day', timestamptz '2021-11-07 23:00');
select timestamptz '2021-01-01 02:00+00'::date, date_trunc('day', timestamptz '2021-01-01 02:00+00', 'Asia/Tokyo'), extract(timezone_hour from timestamptz '2021-07-01');
select timestamp '2021-07-01 12:00' at time zone 'Asia/Kolkata', timestamptz '2021-07-01 12:00+00' at time zone 'EST',
  timestamptz '2021-07-01 12:00+00' at time zone '+03', timestamptz '2021-07-01 12:00+00' at time zone interval '3 hours';
select generate_series(timestamptz '2021-03-13', '2021-03-15', '1 day');
select make_date(-44, 3, 15), make_time(8, 15, 23.5), make_timestamptz(2020, 1, 1, 0, 0, 0, 'Asia/Tokyo'), make_interval(weeks => 1, secs => 1.5);
select age(timestamp '2001-04-10', '1957-06-13'), age(timestamp '2020-01-31', '2020-03-01'), (date '2020-01-01', date '2020-02-01') overlaps (date '2020-02-01', date '2020-03-01');
select extract(week from date '2021-01-03'), extract(isoyear from date '2021-01-03'), extract(century from date '2000-12-31'), date_part('julian', timestamp '2000-01-01 12:00');
select extract(hour from date '2020-01-01');
select date_trunc('fortnight', now());
set datestyle = 'SQL, DMY';
select date '01/02/2020', timestamptz '2020-07-01 12:00:00.5';
set datestyle = 'Postgres, MDY';
select date '01/02/2020', timestamptz '2020-07-01 12:00:00.5', timestamp '0010-01-01 BC';
set datestyle = German;
select date '01.02.2020', timestamptz '2020-07-01 12:00:00.5';
reset datestyle;
set time zone -3.5;
select timestamptz '2020-01-01 00:00+00';
create table span (id int, i interval);
insert into span values (1, '1 year 2 mons -3 days 04:05:06.7'), (2, '-1 day +2 hours'), (3, '0'), (4, 'P1Y2M3DT4H5M6.5S'),
  (5, '1.5 months'), (6, '@ 1 hour 30 min ago'), (7, '1-2'), (8, '3 4:05:06'), (9, '-0.5 sec'), (10, '100:00'), (11, '1.5 weeks');
select i, -i, i * 1.5, i / 7, justify_interval(i), extract(epoch from i) from span order by i, id;
select sum(i), avg(i), interval '1 mon' = interval '30 days' from span;
set intervalstyle = iso_8601;
select array_agg(i order by id) from span;
set intervalstyle = sql_standard;
select array_agg(i order by id), interval '-1 2:03:04' from span;
set intervalstyle = postgres_verbose;
select array_agg(i order by id) from span;
select interval '1 day 2 days';
select interval '3000000000 days';
select interval '2000000000 days' * 2;
select interval '7 ago';
select timestamp 'T030405';
select age(timestamp 'infinity', timestamp '2000-01-01');
