-- Input and output.
select 'infinity'::interval, '-infinity'::interval, '+infinity'::interval, ' Infinity '::interval, '- infinity'::interval;
select 'infinity ago'::interval;
select 'infinity years'::interval;
select '1 day infinity'::interval;
select 'infinity infinity'::interval;
select 'inf'::interval;
select '@ infinity'::interval;
select '+infinity'::date, '+infinity'::timestamp, '+infinity'::timestamptz;
select 'infinity'::interval(2), '-infinity'::interval year, interval 'infinity' day to second (1);
set intervalstyle = iso_8601;
select 'infinity'::interval, '-infinity'::interval;
set intervalstyle = sql_standard;
select 'infinity'::interval, '-infinity'::interval;
set intervalstyle = postgres_verbose;
select 'infinity'::interval, '-infinity'::interval;
reset intervalstyle;
select interval_send('infinity'), interval_send('-infinity'), interval_hash('infinity'), interval_hash('-infinity');
select to_json('infinity'::interval), to_jsonb('-infinity'::interval), array['infinity'::interval];

-- Order.
create table spans (id int, i interval);
insert into spans values (1, 'infinity'), (2, '-infinity'), (3, '1 day'), (4, '0'), (5, '-178000000 years'),
  (6, '2147483647 months 2147483647 days 9223372036854775806 us'), (7, null), (8, 'infinity');
select id, isfinite(i) from spans order by i, id;
create index on spans (i);
select id from spans where i > '1 day' order by id;
select id from spans where i = '-infinity';
select i, count(*) from spans where not isfinite(i) group by i order by i;
select min(i), max(i) from spans;

-- Arithmetic.
create function attempt(expression text) returns text language plpgsql as $$
declare result text;
begin
  execute 'select (' || expression || ')::text' into result;
  return result;
exception when others then return sqlstate || ' ' || sqlerrm;
end $$;
create table ends (v text);
insert into ends values ('-infinity'), ('infinity');
select a, op, b, attempt(format('interval %L %s interval %L', a, op, b))
  from unnest('{-infinity,1 day,infinity}'::text[]) a, unnest('{+,-}'::text[]) op, unnest('{-infinity,1 day,infinity}'::text[]) b order by 1, 2, 3;
select a, op, b, attempt(format('interval %L %s float8 %L', a, op, b))
  from unnest('{-infinity,-1 day,0,infinity}'::text[]) a, unnest('{*,/}'::text[]) op, unnest('{-infinity,-2,0,2,infinity,nan}'::text[]) b order by 1, 2, 3;
select -v::interval, 2 * v::interval, justify_days(v::interval), justify_hours(v::interval), justify_interval(v::interval) from ends;
select t, a, op, v, attempt(format('%s %L %s interval %L', t, a, op, v))
  from unnest('{date,timestamp,timestamptz}'::text[]) t, unnest('{-infinity,2000-01-01,infinity}'::text[]) a, unnest('{+,-}'::text[]) op, ends order by 1, 2, 3, 4;
select t, op, attempt(format('%s ''01:00'' %s interval ''infinity''', t, op)) from unnest('{time,timetz}'::text[]) t, unnest('{+,-}'::text[]) op order by 1, 2;
select 'infinity'::interval::time;
select t, a, b, attempt(format('%1$s %2$L - %1$s %3$L', t, a, b)), case when '-infinity' in (a, b) then attempt(format('age(%1$s %2$L, %1$s %3$L)', t, a, b)) end
  from unnest('{timestamp,timestamptz}'::text[]) t, unnest('{-infinity,2000-01-01,infinity}'::text[]) a, unnest('{-infinity,2000-01-01,infinity}'::text[]) b order by 1, 2, 3;
select timestamp_mi('infinity', '2000-01-01'), timestamptz_mi('2000-01-02', '2000-01-01'), age(timestamptz '-infinity');
select (timestamp '2000-01-01', interval 'infinity') overlaps (timestamp '2100-01-01', interval '1 day');

-- Functions.
select u, attempt(format('extract(%s from interval ''infinity'')', u)), attempt(format('date_part(%L, interval ''-infinity'')', u)),
       attempt(format('date_trunc(%L, interval ''infinity'')', u))
  from unnest('{microseconds,milliseconds,second,minute,hour,day,week,month,quarter,year,decade,century,millennium,epoch,dow,julian,isoyear,timezone,fortnight}'::text[]) u;
select extract(week from interval '15 days'), date_part('week', interval '-13 days 24 hours');
select to_char(interval 'infinity', 'HH24') is null;
select date_bin('infinity', timestamp '2000-01-01', timestamp '2000-01-01');
select generate_series(timestamp '2000-01-01', '2000-01-02', 'infinity');
select generate_series(timestamptz '2000-01-01', '2000-01-02', '-infinity');
select timezone(interval 'infinity', timestamp '2000-01-01');
select timezone(interval '-infinity', timestamptz '2000-01-01');
select timezone(interval 'infinity', timetz '01:00');

-- Aggregates and frames.
select sum(i), avg(i) from spans where id in (1, 3, 4, 7);
select sum(i), avg(i) from spans where id in (2, 3);
select sum(i) from spans where id in (1, 2);
select avg(i) from spans where id in (1, 2);
select id, sum(i) over w, avg(i) over w from spans where id in (2, 3, 4, 8) window w as (order by id rows 1 preceding);
select percentile_cont(0.5) within group (order by i), percentile_disc(1) within group (order by i) from spans where id in (1, 3);
create table moments (id int, i interval, ts timestamp, tz timestamptz, d date, t time);
insert into moments values (1, '-infinity', '-infinity', '-infinity', '-infinity', '01:00'), (2, '1 day', '2000-01-01', '2000-01-01', '2000-01-01', '02:00'),
  (3, '2 days', '2000-01-02', '2000-01-02', '2000-01-02', '03:00'), (4, 'infinity', 'infinity', 'infinity', 'infinity', '04:00'), (5, null, null, null, null, null);
select c, o, f, attempt(format('select string_agg(coalesce(a::text, ''-''), '' '' order by id) from (select id, array_agg(id) over (order by %s %s range between %s) a from moments) s', c, o, f))
  from unnest('{i,ts,tz,d,t}'::text[]) c, unnest('{asc,desc}'::text[]) o,
       unnest(array['''infinity'' preceding and ''infinity'' following', '''infinity'' preceding and ''infinity'' preceding',
                    '''infinity'' following and ''infinity'' following', '''24 hours'' preceding and ''24 hours'' following',
                    '''-infinity'' preceding and current row']) f order by 1, 2, 3;
