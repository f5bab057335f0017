-- A type's modifier rounds, pads or refuses, however the value arrives.
\pset format unaligned
\pset tuples_only on
\pset null (null)
create table fee (id int primary key, amount numeric(6,2));
insert into fee values (1, 1e4);
insert into fee values (2, 1.00e4);
insert into fee values (3, 9999.995);
insert into fee values (4, 9999.994), (5, -0.005), (6, -0.004), (7, 12), (8, '1.5e2'), (9, 'NaN');
insert into fee values (10, 'Infinity');
update fee set amount = amount + 0.01 where id = 4;
update fee set amount = amount / 7 where id = 7;
insert into fee select 11, 1.005::float8;
insert into fee select 12, 10000::bigint;
insert into fee values (7, 0) on conflict (id) do update set amount = fee.amount * 1.111 returning *;
copy fee from stdin;
13	2.675
\.
copy fee from stdin;
14	99999
\.
prepare add_fee as insert into fee values ($1, $2) returning amount;
execute add_fee(15, 3.14159);
execute add_fee(16, 31415.9);
select * from fee order by amount, id;
select sum(amount), avg(amount) from fee where id < 9;
select id from fee where amount = 150;
select id from fee where amount = 2.675;
delete from fee where id in (4, 9);
alter table fee alter amount type numeric(4,1);
select * from fee order by id;
alter table fee alter amount type numeric(3,1);
create domain price as numeric(5,2);
create type item as (cost numeric(3,1), code char(3));
create table shelf (a numeric(4,1) default 1.25, b numeric(3,1)[], c price, d item,
  e numeric(4,1) generated always as (a / 3) stored);
insert into shelf (b, c, d) values ('{1.25,2}', 1.005, '(1.25,x)'), (array[9.99], '7', row(2.55, 'ab'));
update shelf set b[2] = 3.14159, d.cost = 0.05;
select * from shelf order by c;
insert into shelf (b) values (array[100]);
insert into shelf (c) values (1000);
select 12345::numeric(3,-2), 0.00123::numeric(2,4), 0.995::numeric(3,2), 0::numeric(2,2);
select 0.995::numeric(2,2);
select 1::numeric(0);
create table label (v varchar(3), c char(3), b bit(3), w varbit(3), t timestamp(1), i interval(1));
insert into label values ('ab    ', 'a', '101', '1', '2020-01-01 00:00:00.96', '1.25 s'), ('äöü', 'abc  ', null, null, null, null);
insert into label (v) values ('abcd');
insert into label (c) values ('abcd');
insert into label (v) select 1234;
insert into label (b) values ('10');
insert into label (w) values ('1010');
select v || '|', c || '|', concat(c, '|'), length(c), b, w, t, i from label order by v;
select count(*) from label where v = 'ab     x' or c = 'a      ';
select 'abcd'::varchar(3), 'abcd'::char, 12345::varchar(2), '1010'::bit(2), '1'::bit(3), '{abcd}'::varchar(2)[];
select '1 year 2 mons 3 days 04:05:06.78'::interval year, interval '1:02:03.9' hour to minute, interval '5' day, interval '1.55' second(1);
