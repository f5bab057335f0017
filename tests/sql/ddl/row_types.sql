\set VERBOSITY sqlstate
-- Index keys that are rows follow the shape of their type.
create table whole (a int, b int);
create unique index on whole ((whole));
insert into whole values (1, 2);
alter table whole drop b;
select * from whole where whole = row(1)::whole;
insert into whole values (1);
alter table whole add c int default 4;
alter table whole alter a type bigint;
create type pair as (a int, b text);
create table parts (i int, t text);
create index on parts ((row(i, t)::pair));
alter type pair alter attribute b type int;
drop table parts;
create function pair_of(int) returns pair immutable language plpgsql as
  $$ declare made pair; begin made.a := $1; return made; end $$;
create table numbers (n int);
create unique index on numbers (pair_of(n));
insert into numbers values (1);
alter type pair alter attribute b type int;
alter type pair drop attribute b;
insert into numbers values (1);
-- An enum has room for long runs of labels in one place.
create type stage as enum ('first', 'middle', 'last');
do $$ begin
  for i in 1..300 loop
    execute format('alter type stage add value %L before %L', 'up' || i, 'last');
    execute format('alter type stage add value %L after %L', 'down' || i, 'first');
  end loop;
end $$;
select labels[1:3], labels[300:304], labels[601:], labels = array(select unnest(labels) order by 1)
  from enum_range(null::stage) labels;
