-- With pg_temp first in the path, asking for the current schema makes it.
set search_path = pg_temp, public;
begin read only;
select current_schema() like 'pg_temp%', pg_my_temp_schema() <> 0;
rollback;
select (current_schemas(false))[1] like 'pg_temp%', cardinality(current_schemas(false));
select current_schema() like 'pg_temp%';

-- A temporary type never stands in for a function.
create domain pg_temp.shout as text check (value <> '');
select shout('a');
select pg_temp.shout('a'), 'a'::shout;
