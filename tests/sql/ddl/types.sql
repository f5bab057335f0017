create type mood as enum ('sad', 'happy');
create type mood as enum ();
create table mood ();
create table t (m mood default 'happy', ms mood[]);
create index on t (m);
alter type mood add value 'fine' before 'happy';
alter type mood add value 'awful' before 'sad';
alter type mood add value 'elated';
alter type mood add value 'fine';
alter type mood add value if not exists 'fine';
alter type mood add value 'x' after 'nosuch';
insert into t values ('elated', '{sad}'), ('fine', null), ('awful', null), (default, null);
select m from t where m > 'awful' order by m;
create view glad as select m from t where m = 'happy';
alter type mood rename value 'happy' to 'glad';
alter type mood rename to feeling;
insert into t default values;
select * from glad;
select 'sad'::feeling, '{fine}'::feeling[];
create table _feeling ();
select '{fine}'::feeling[];
\set VERBOSITY default
drop type feeling;
drop type t;
drop type feeling cascade;
\set VERBOSITY verbose
select * from t;

create domain positive as int default 1 check (value > 0);
create domain digit as positive check (value < 10);
create table d (p positive, q digit);
insert into d default values;
insert into d values (0, 1);
insert into d values (1, 10);
insert into d values (20, null);
alter domain positive set not null;
alter domain positive add constraint low check (value < 5);
alter domain positive add constraint low check (value < 5) not valid;
insert into d values (6, 1);
alter domain positive validate constraint low;
alter domain positive rename constraint low to lower;
alter domain positive drop constraint lower;
alter domain positive drop constraint if exists lower;
alter domain positive set default 3;
alter table d add r positive;
select * from d order by p;
create domain required as text not null;
alter table d add s required;
drop domain positive;
drop domain t;

create type pair as (a int, b text);
create table holder (p pair);
insert into holder values ((1, 'one'));
create view firsts as select (p).a from holder;
alter type pair rename attribute a to first;
select * from firsts;
alter type pair add attribute c int;
select p, (p).c from holder;
alter type pair drop attribute b;
select p from holder;
alter type pair alter attribute c type text;
alter type pair add attribute inner_pair pair;
alter table pair add x int;
drop table pair;
alter table holder add self holder;
drop type pair cascade;
drop type if exists pair;

-- Stored rows follow their type when it gains or loses a field.
create type spot as (gone int, x float8);
create table spots (one spot unique, many spot[]);
insert into spots values ((1, 0.1::float8 + 0.2), array[(2, 3)::spot]);
set extra_float_digits = 0;
alter type spot drop attribute gone, add attribute y int;
reset extra_float_digits;
select * from spots where one = (0.1::float8 + 0.2, null)::spot and many = array[(3, null)::spot];
insert into spots values ((0.1::float8 + 0.2, null));

-- A domain is checked once all of a statement's assignments to its parts are made.
create type span as (low int, high int);
create domain ordered_span as span check ((value).low <= (value).high is true);
create domain two_long as int[] check (cardinality(value) = 2 and value[1] < value[2]);
create table spans (s ordered_span, a two_long);
insert into spans (s.low, s.high, a[1], a[2]) values (1, 2, 3, 4);
update spans set s.low = 10, s.high = 20, a[1] = 30, a[2] = 40 returning *;
update spans set s.low = 21;
insert into spans (s, a[1]) values ((1, 2), 3);
