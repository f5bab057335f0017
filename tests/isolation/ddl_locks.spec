# Each statement takes the strongest table lock that PostgreSQL takes.

setup
{
  create table parent (id int primary key);
  create table t (a int, b int);
  create index t_a on t (a);
  alter table t add constraint known foreign key (a) references parent not valid;
  create sequence s;
}

teardown
{
  drop table t, parent;
  drop sequence s;
}

session s1
setup { begin; }
step index { create index on t (b); }
step drop_index { drop index t_a; }
step add_column { alter table t add c int; }
step add_key { alter table t add foreign key (b) references parent; }
step validate { alter table t validate constraint known; }
step drop_key { alter table t drop constraint known; }
step tune { alter table t set (fillfactor = 70), alter a set statistics 5; }
step triggers { alter table t disable trigger all; }
step comment { comment on table t is 'x'; }
step analyze { analyze t; }
step truncate { truncate t; }
step next { select nextval('s'); }
step restart { alter sequence s restart; }
teardown { rollback; }

session s2
step locks
{
  select distinct on (relname) relname, mode
  from pg_locks join pg_class c on c.oid = relation
  where relname in ('t', 'parent', 's') and database =
    (select oid from pg_database where datname = current_database())
  order by relname, array_position(array['AccessExclusiveLock', 'ExclusiveLock',
    'ShareRowExclusiveLock', 'ShareLock', 'ShareUpdateExclusiveLock', 'RowExclusiveLock',
    'RowShareLock', 'AccessShareLock'], mode);
}

permutation index locks
permutation drop_index locks
permutation add_column locks
permutation add_key locks
permutation validate locks
permutation drop_key locks
permutation tune locks
permutation triggers locks
permutation comment locks
permutation analyze locks
permutation truncate locks
permutation next locks
permutation restart locks
