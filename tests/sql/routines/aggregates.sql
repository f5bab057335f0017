create table readings (id int primary key, sensor text, value numeric, tag uuid);
insert into readings values
  (1, 'a', 5, '00000000-0000-0000-0000-000000000002'), (2, 'a', null, null), (3, 'a', 1.5, null),
  (4, 'b', null, '00000000-0000-0000-0000-000000000001'), (5, 'c', 7, null), (6, 'c', 2, null), (7, 'c', 2, null);

-- A strict step without an initial state starts from the first value, and skips nulls.
create function keep_first(anyelement, anyelement) returns anyelement language sql immutable strict as 'select $1';
create aggregate first(anyelement) (sfunc = keep_first, stype = anyelement, parallel = safe);
select sensor, first(value order by id), first(value order by id desc), first(id) filter (where id > 5)
from readings group by 1 order by 1;
select first(value), pg_typeof(first(sensor)), first(array[id]) from readings where false;
select id, first(value) over (order by id rows between 1 preceding and current row) from readings order by 1;

-- A step that is not strict sees the nulls.
create function add_word(text, text) returns text language plpgsql as $$
begin return concat_ws('+', $1, coalesce($2, '?')); end $$;
create aggregate words(text) (sfunc = add_word, stype = text);
select words(value::text order by id), words(distinct sensor) from readings;
select id, words(sensor) over (order by id) from readings order by 1;
select length(words(n::text)) from generate_series(1, 2000) n;

-- A strict step that has given null is not called again.
create function until_two(int, int) returns int language sql strict as 'select nullif($1 + $2, 3)';
create aggregate broken(int) (sfunc = until_two, stype = int, initcond = 0);
select broken(id order by id), broken(id) filter (where id > 3), broken(id) filter (where false) from readings;

-- Built-in steps, final functions, other numbers of arguments, and the old syntax.
create function middle(numeric[]) returns numeric language sql immutable as
  'select x from unnest($1) x where x is not null order by 1 offset cardinality(array_remove($1, null)) / 2 limit 1';
create aggregate median(numeric) (sfunc = array_append, stype = numeric[], finalfunc = middle, initcond = '{}');
select sensor, median(value), median(id) from readings group by 1 having median(id) > 0 order by 1;
create aggregate joined(anycompatiblearray) (sfunc = array_cat, stype = anycompatiblearray, combinefunc = array_cat, initcond = '{}');
select joined(array[id, -id] order by id), joined(array[sensor]) filter (where false) from readings;
create aggregate product (basetype = numeric, sfunc = numeric_mul, stype = numeric, initcond = 1);
select product(value) from readings;
create function bump(bigint) returns bigint return $1 + 1;
create aggregate tally(*) (sfunc = bump, stype = bigint, initcond = '100');
select tally(*) from readings;
create type pair as (total numeric, weight int);
create function weigh(p pair, v numeric, w int) returns pair strict return row(p.total + v * w, p.weight + w)::pair;
create function ratio(p pair, numeric, int) returns text return round(p.total / p.weight, 2) || coalesce($2::text, '!');
create aggregate weighted(v numeric, w int) (sfunc = weigh, stype = pair, initcond = '(0,0)', finalfunc = ratio, finalfunc_extra);
select weighted(value, id) from readings;

-- A name of a built-in aggregate gives no claim to its shortcuts.
create function smaller(uuid, uuid) returns uuid strict return least($1, $2);
create aggregate max(uuid) (sfunc = smaller, stype = uuid);
create index on readings (tag);
select max(tag) from readings;

-- Definitions that are refused.
create aggregate bad(int) (stype = int);
create aggregate bad(int) (sfunc = int4pl);
create aggregate bad(int) (sfunc = nothing, stype = int);
create aggregate bad(int) (sfunc = numeric_add, stype = numeric, initcond = 0);
create aggregate bad(int) (sfunc = int4pl, stype = int, initcond = 'x');
create aggregate bad(int) (sfunc = keep_first, stype = anyelement);
create aggregate bad(numeric, int) (sfunc = weigh, stype = pair);
create aggregate bad(numeric, int) (sfunc = ratio, stype = pair);
create aggregate bad(int) (sfunc = generate_series, stype = int);
create aggregate words(text) (sfunc = add_word, stype = text);
select * from tally(*);
select words(words(sensor)) from readings;

-- They are routines, of their own kind.
create view summary as select sensor, words(value::text order by id), tally(*) from readings group by 1;
alter aggregate words(text) rename to listing;
alter function add_word rename to append_word;
select pg_get_viewdef('summary');
create or replace aggregate listing(text) (sfunc = append_word, stype = text, initcond = '>');
select * from summary order by 1;
create or replace function listing(text) returns text return '';
alter function listing(text) stable;
drop function listing(text);
drop aggregate bump(bigint);
drop aggregate if exists listing(uuid);
drop function append_word;
drop function bump cascade;
comment on aggregate median(numeric) is 'The middle one';
select proname, prokind, provolatile, proparallel, prosrc, pg_get_function_arguments(oid), prorettype::regtype,
  aggtransfn, aggfinalfn, aggcombinefn, aggtranstype::regtype, agginitval, aggfinalextra, obj_description(oid)
from pg_proc join pg_aggregate on aggfnoid = oid where pronamespace = 'public'::regnamespace order by 1;
select pg_get_functiondef('median'::regproc);
drop aggregate median(numeric), product(numeric);
