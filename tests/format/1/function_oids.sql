-- What function_oids.tar.xz holds. That folder is of format 1, so it cannot be made again.
create extension citext;
create function own(int) returns int language sql return $1;
create domain handler as regproc;
create type hook as (name text, target regprocedure, fallbacks handler[]);
create table every_function (target regprocedure primary key, signature text);
insert into every_function select distinct on (2) oid, oid::regprocedure::text from pg_proc
  where proname <> 'citext_base' and pronamespace <> 'public'::regnamespace;
create table every_operator (target regoperator, signature text);
insert into every_operator select oid, oid::regoperator::text from pg_operator;
create table job (id int, run handler default 'now', symbol regoper, hooks hook[],
                  checked regprocedure references every_function);
insert into job values
  (1, 'own', '||/', array[('a', 'abs(int)', '{now,int4in,NULL}')::hook, null], 'lower(text)');
alter table job add later regproc default 'pg_sleep';
create view names_now as select 'now'::regproc as target;
create aggregate total(int) (sfunc = int4pl, stype = int);
create trigger quiet before update on job for each row
  execute function suppress_redundant_updates_trigger();
