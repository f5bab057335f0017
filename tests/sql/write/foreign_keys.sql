\set VERBOSITY default
create table parent (id int primary key, name text);
insert into parent select n, 'p' from generate_series(0, 9) n;
create table plain (p bigint references parent);
create table cascading (id int primary key, p int references parent on delete cascade on update cascade);
create table grandchild (c int references cascading on delete cascade);
create table nulling (p int references parent on delete set null on update set null);
create table defaulting (p int default 0 references parent on delete set default on update set default);
create table restricting (p int references parent on delete restrict on update restrict);
insert into plain values (1), (null);
insert into cascading values (1, 2), (2, 2), (3, 3);
insert into grandchild values (1), (3);
insert into nulling values (4), (5);
insert into defaulting values (6), (7);
insert into restricting values (8);

insert into plain values (10);
update plain set p = 10;
delete from parent where id = 1;
update parent set id = 11 where id = 1;
update parent set name = 'same key', id = id;
delete from parent where id in (2, 4, 6);
update parent set id = id + 10 where id in (3, 5, 7);
select (select array_agg(cascading) from cascading), (select array_agg(c) from grandchild),
  (select array_agg(p) from nulling), (select array_agg(p) from defaulting);
delete from parent where id = 0;

-- NO ACTION lets another row take the key over; RESTRICT does not.
with gone as (delete from parent where id = 1 returning id) insert into parent select id, 'heir' from gone;
with gone as (delete from parent where id = 8 returning id) insert into parent select id, 'heir' from gone;

-- Checks wait for the end of the statement.
create table tree (id int primary key, up int references tree on delete cascade on update cascade);
insert into tree select n, nullif(n + 1, 2001) from generate_series(1, 2000) n;
update tree set id = -id where id > 1997;
select * from tree where id < 0 or up < 0 order by id;
insert into tree values (5000, 5000);
update tree set id = 5001 where id = 5000;
delete from tree where up is null;
select * from tree;
with kid as (insert into plain values (50)) insert into parent values (50);

-- Several columns, in another order than the index has them.
create table pair (a int, b text, primary key (a, b));
create table simple (b text, a int, foreign key (b, a) references pair (b, a) on update cascade on delete set null (a));
create table whole (a int, b varchar(5), foreign key (a, b) references pair match full);
insert into pair values (1, 'x'), (2, 'y');
insert into simple values ('x', 1), ('nowhere', null);
insert into simple values ('y', 1);
insert into whole values (2, 'y'), (null, null);
insert into whole values (2, null);
update pair set b = 'z' where a = 1;
delete from pair where a = 1;
delete from pair;
select * from simple order by b;

-- Rows that are already there.
create table orphan as select 77 as p;
alter table orphan add foreign key (p) references parent;
alter table orphan add constraint unchecked foreign key (p) references parent not valid;
insert into orphan values (78);
alter table orphan validate constraint unchecked;
