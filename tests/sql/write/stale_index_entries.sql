-- A function that is not as immutable as it says leaves entries behind when rows are changed under
-- another setting. Later rows take the same places, and must not be found under those keys.
set enable_seqscan = off;
set timezone = 'UTC';
create function day(timestamptz) returns date language sql immutable as 'select $1::date';
create view old_times as select '2020-01-01 23:00Z'::timestamptz + g * interval '48 hours' as at, 1 as n from generate_series(0, 299) g;
create view new_times as select '2040-01-01 12:00Z'::timestamptz + g * interval '48 hours' as at, 1 as n from generate_series(0, 299) g;
create table parent (n int primary key);
insert into parent values (1);
create table plain (at timestamptz, n int);
create index on plain (day(at));
create table keyed (at timestamptz, n int);
create unique index on keyed (day(at));
create table updated (at timestamptz, n int);
create unique index on updated (day(at));
create table partial (at timestamptz, n int, ns int[] default '{1}');
create unique index on partial (n) where day(at) = '2020-01-01';
create index on partial using gin (ns) where day(at) < '2020-01-02';
create table terms (at timestamptz, n int);
create index on terms using gin ((array[day(at)]));
create table child (at timestamptz, n int references parent on delete cascade);
create index on child (n, day(at));
create view tables as select unnest('{plain,keyed,updated,partial,terms,child}'::text[]) as name;
select format('insert into %s (at, n) table old_times', name) from tables \gexec

set timezone = 'Asia/Tokyo';
-- Meanwhile each row is still found once.
select count(*) from (select * from plain order by day(at) limit 1000) s;
select count(*) from plain where day(at) between '2019-12-01' and '2020-01-30';
update updated set at = at + interval '1000 days';
select format('delete from %s', name) from tables \gexec
set timezone = 'UTC';
vacuum plain, keyed, updated, partial, terms, child;
insert into parent values (2);
select format('insert into %s (at, n) select at, 2 from new_times', name) from tables \gexec

delete from plain where day(at) between '2020-01-01' and '2020-01-31';
select min(day(at)), count(*) from (select * from plain order by day(at) limit 1000) s;
select min(day(at)) from plain;
update updated set n = 0 where day(at) < '2030-01-01';
insert into keyed values ('2020-01-01 12:00Z', 3);
insert into keyed values ('2020-01-01 13:00Z', 3);
insert into keyed values ('2020-01-03 12:00Z', 3) on conflict do nothing;
insert into keyed values ('2020-01-05 12:00Z', 3) on conflict (day(at)) do update set n = 4 returning *;
insert into keyed values ('2020-01-05 13:00Z', 3) on conflict (day(at)) do update set n = 4 returning *;
update keyed set at = '2020-01-07 12:00Z' where day(at) = '2040-02-02' returning *;
insert into updated table old_times;
select n, count(*) from keyed group by n order by n;
select * from partial where n = 1 and day(at) = '2020-01-01';
select * from partial where ns @> '{1}' and day(at) < '2020-01-02';
insert into partial values ('2020-01-01 12:00Z', 1);
select * from terms where array[day(at)] @> array[date '2020-01-01'];
delete from parent where n = 1;
select count(*) from child;
