-- Views, defaults, checks, index expressions and standard bodies keep their meaning through later DDL.

-- The definition must also read back to the same rows.
create function rereads(name text) returns boolean language plpgsql as $$
declare same boolean;
begin
  execute 'create temp view reread as ' || pg_get_viewdef(name);
  execute format('select array(select v::text from %I v order by 1)
                       = array(select v::text from reread v order by 1)', name) into same;
  drop view reread;
  return same;
end $$;

-- A closer overload.
create function tag(anyelement) returns text immutable language sql as $$ select 'old' || $1 $$;
create table tagged (id int, d text default tag(0), g text generated always as (tag(id)) stored,
                     check (tag(id) like 'old%'));
create unique index on tagged (tag(id));
create index on tagged (id) where tag(id) like 'old%';
create domain old_int as int default length(tag(1)) check (tag(value) like 'old%');
create view tag_view as select tag(1);
create materialized view tag_copy as select tag(2);
create function tag_body(n int) returns text return tag(n);
create function tag_default(t text default tag(3)) returns text language sql as 'select t';
create table tag_parts (id int) partition by list (tag(id));
create table tag_part partition of tag_parts for values in ('old1');
create function shout() returns trigger language plpgsql as $$ begin raise notice 'fired'; return new; end $$;
create trigger shout before insert on tag_parts for each row when (tag(new.id) = 'old1') execute function shout();
insert into tagged select generate_series(1, 500);
create function tag(int) returns text immutable language sql as $$ select 'new' $$;
insert into tagged values (501) returning *;
insert into tagged values (7);
select count(*) from tagged where tag(id) = 'new';
select count(*) from tagged where id < 5 and tag(id) like 'old%';
refresh materialized view tag_copy;
select *, tag_body(4), tag_default(), 5::old_int from tag_view, tag_copy c(copied);
insert into tag_parts values (1);
alter function tag(anyelement) rename to label;
select *, tag_body(4) from tag_view;
alter table tagged alter d type varchar(9);
insert into tagged values (502) returning *;
drop function tag(int);
\d tagged

-- What is defined elsewhere is read anew: a routine's defaults and a domain's constraints.
create function plus(a int, b int default 1) returns int language sql as 'select a + b';
create domain small as int;
create view sums as select plus(1), plus(b => 5, a => 1) as named, 50::small as fifty;
create or replace function plus(a int, b int default 10) returns int language sql as 'select a + b';
select * from sums;
alter domain small add constraint under_ten check (value < 10);
select fifty from sums;
select pg_get_viewdef('sums');

-- Columns that come, go and change names.
create table lhs (a int, gone int, k int);
create table rhs (b int, c int, k int);
create table third (k int, m int);
insert into lhs values (1, 0, 7); insert into rhs values (2, 3, 7), (4, 5, 8); insert into third values (7, 9);
create view aliased_join as select p, r, s from (lhs cross join rhs) j(p, q, r, s, t, u);
create view chain as select a, b, m from lhs join rhs using (k) join third using (k);
create view natural_join as select a, b from lhs natural join rhs;
create view full_join as select k, a, b from lhs full join rhs using (k);
create view full_twice as select k, a, m from lhs full join rhs using (k) full join third using (k);
create view full_of_alias as select k, j.b from (rhs join third using (k)) j full join lhs using (k);
create view full_in_alias as select j.k, j.b from (lhs full join rhs using (k)) j;
create view renamed as select z from lhs f(x, y, z);
create view whole as select l::text as as_text from lhs l;
create view unqualified as select a, (select max(b) from rhs where b > a) from lhs;
create view beside_full as select 0 as k, 0 as b, 0 as c, 0 as m, 0 as b2, 0 as c2, 0 as k2
  union all select * from rhs full join third using (k), rhs as again;
alter table lhs add b int default 99, add m int default 98;
alter table rhs add a int default 97;
alter table lhs drop gone;
alter table third rename k to key;
alter table lhs rename a to c;
select format('select *, rereads(%L) from %1$I order by 1, 2', relname), format('select pg_get_viewdef(%L)', relname)
from pg_class where relkind = 'v' and relnamespace = 'public'::regnamespace and relname !~ 'tag|sums' order by relname \gexec
alter table lhs drop k;
alter table lhs alter k type bigint;

-- Functions that return a table's rows.
create table people as select 'old' as old, 'name' as name;
create function people() returns setof people language sql as 'select * from people';
create view names as select name, n, ordinality from rows from (people(), generate_series(5, 5)) with ordinality r(o, name, n);
create view fields as select (people()).name, (select p from people p).name as again;
alter table people add secret text default 'secret';
alter table people drop old;
select * from names;
select * from fields;
alter table people drop name;
alter table people alter name type int using 0;

-- Composite types that change.
create type pair as (a int, b text);
create view pairs as select row(1, 'x')::pair as built, '(1,x)'::pair as written, '{"(1,x)"}'::pair[] as listed;
create domain checked_pair as pair check ((value).a > 0);
alter type pair add attribute c int, drop attribute b;
select *, built = written, listed[1] = row(1, null)::pair from pairs;
alter type pair rename attribute a to first;
select row(0, 0)::checked_pair;
drop view pairs;
alter type pair alter attribute first type bigint;
select row(1, 0)::checked_pair, pg_get_constraintdef(oid) from pg_constraint where conname = 'checked_pair_check';

-- Constants that name things.
create table named ();
create type mood as enum ('sad', 'glad');
create view constants as select '{named}'::regclass[] as tables, 'named'::regclass as one, '{mood}'::regtype[] as types,
  'sad'::mood, '{sad}'::mood[] as moods, 'now'::regproc, 'plus(int, int)'::regprocedure;
alter table named rename to renamed_table;
alter type mood rename value 'sad' to 'blue';
alter type mood rename to temper;
alter function plus rename to added;
select * from constants;

-- Partitions and copies have their columns in other places.
create table parent (k int, a text, b int check (b > length(a)), g int generated always as (b * 2) stored) partition by list (k);
create index on parent (lower(a), (b + 1)) where b > 0;
create trigger shout after update on parent for each row when (old.* is distinct from new.*) execute function shout();
create table child (junk int, g int generated always as (b * 2) stored, b int, a text, k int,
                    constraint parent_check check (b > length(a::text)));
alter table child drop junk;
create index child_own on child (lower(a), (b + 1)) where b > 0;
alter table parent attach partition child for values in (1);
select indexrelid::regclass from pg_index where indrelid = 'child'::regclass;
insert into parent values (1, 'Ab', 3) returning *;
insert into parent values (1, 'Abc', 3);
update parent set b = 3;
update parent set b = 4 returning *;
select * from parent where lower(a) = 'ab' and b > 0;
create view only_parent as select * from only parent;
select count(*), rereads('only_parent') from only_parent;
create table copied (extra int, like child including all);
drop table parent cascade;
insert into copied (a, b) values ('Ab', 3) returning *;
insert into copied (a, b) values ('Abc', 3);
\d copied

-- Calls that are written with keywords.
create view keywords as select 'a' is normalized as a, 'a' is nfkc normalized as b, normalize('a') as c,
  normalize('a', nfd) as d, collation for ('a'::text) as e from (rhs join rhs r using (k) as merged) j;
select pg_get_viewdef('keywords', true);

-- Row locks are those of the definition.
create view locking as select b from rhs for update skip locked;
begin read only;
select * from locking;
rollback;
-- Views that read each other cannot be queried, but can be printed and so dumped.
create view ring1 as select 1 as a;
create view ring2 as select a, ring1 as whole from ring1;
create or replace view ring1 as select a from ring2;
select pg_get_viewdef('ring1'), pg_get_viewdef('ring2');
select * from ring1;
create function unnamed_result(a int) returns bool begin atomic select a > 0; end;
select pg_get_function_sqlbody('unnamed_result'::regproc);
