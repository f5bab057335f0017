-- What COPY may name, and how it meets defaults, constraints and transactions.
create domain positive as integer not null check (value > 0);
create table parent (id integer primary key);
insert into parent values (1), (2);
create table item (
    id integer generated always as identity primary key,
    scrap text,
    name varchar(5) not null default 'none',
    amount positive default 1,
    parent integer references parent,
    twice integer generated always as (amount * 2) stored check (twice < 100)
);
alter table item drop column scrap;

copy item from stdin;
50	a	2	1
\.
copy item (amount) from stdin (format csv, freeze off);
3
\.
copy item (parent, name) from stdin with csv header delimiter as '|' null as '-';
parent|name
-|b
2|"-"
\.
copy item (amount, name) from stdin where amount % 2 = 0;
5	odd
6	even
\.
select * from item order by id;
copy item (name, parent) to stdout (format csv, header, force_quote *, null 'none');
copy (select name, amount from item order by id desc limit 2) to stdout (header);
copy (update item set amount = 7 where id = 50 returning twice) to stdout;
copy (select) to stdout;

-- Each of these names the line, and loads nothing.
\set VERBOSITY default
copy item (name) from stdin;
fits
too long
\.
copy item (amount) from stdin;
1
\N
\.
copy item (amount) from stdin;
0
\.
copy item (id, amount) from stdin;
60	1
61	50
\.
copy item (id, name) from stdin;
60	\N
\.
copy item (id) from stdin;
60
50
\.
copy item (id, parent) from stdin;
60	3
\.
\set VERBOSITY verbose
select count(*) from item;

begin;
copy parent from stdin;
3
\.
savepoint s;
copy parent from stdin;
4
\.
rollback to s;
commit;
copy parent to stdout;

create temporary table scratch (a integer);
begin read only;
copy scratch from stdin;
1
\.
copy parent from '/dev/null';
rollback;

create view names as select name from item;
copy names to stdout;
copy item_id_seq to stdout;
copy absent to stdout;
copy item (absent) to stdout;
copy item (name, name) to stdout;
copy item (twice) to stdout;
copy (delete from item) to stdout;
copy item to stdout (format xml);
copy item to stdout (format csv, format text);
copy item to stdout (colour 'red');
copy item to stdout (delimiter '||');
copy item to stdout (delimiter 'a');
copy item to stdout (format binary, null 'x');
copy item to stdout (format binary, header);
copy item to stdout (quote '"');
copy item to stdout (format csv, delimiter '"');
copy item to stdout (format csv, null 'a,b');
copy item to stdout (header match);
copy item to stdout (format csv, force_null (name));
copy item (name) to stdout (format csv, force_quote (parent));
copy item to stdout (encoding 'klingon');

set client_encoding = 'LATIN1';
copy (select U&'\20AC') to stdout;
-- The condition comes before generated columns are computed.
create table derived (a int, next int generated always as (a + 1) stored);
copy derived from '/dev/null' where next > 2;
copy derived from '/dev/null' where derived is not null;
