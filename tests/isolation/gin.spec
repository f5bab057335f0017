# What is read through a GIN index belongs to the snapshot, and counts for serializability.

setup
{
  create table t (id int primary key, tags int[]);
  insert into t select i, array[i, 0] from generate_series(1, 1000) i;
  create index tagged on t using gin (tags);
}

teardown
{
  drop table t;
}

session s1
step serial1 { begin isolation level serializable; }
step old1 { begin isolation level repeatable read; select 1; }
step find1 { select * from t where tags @> array[0, 5] order by id; }
step add1 { insert into t values (2001, array[0, 6]); }
step extend1 { update t set tags = tags || 7 where tags && array[5] returning *; }
step commit1 { commit; }

session s2
step serial2 { begin isolation level serializable; }
step begin2 { begin; }
step find2 { select * from t where tags @> array[6] order by id; }
step add2 { insert into t values (2002, array[5, 0]); }
step swap2 { update t set tags = array[11 - id, 0] where id in (5, 6); }
step extend2 { update t set tags = tags || 8 where id = 5; }
step reindex2 { reindex index tagged; }
step commit2 { commit; }

permutation old1 swap2 add2 find1 swap2 find1 commit1 find1
permutation old1 swap2 reindex2 find1 commit1 find1
permutation begin2 swap2 extend1 commit2 find1
permutation begin2 extend2 extend1 commit2 find1
permutation serial1 serial2 find1 find2 add1 add2 commit1 commit2
