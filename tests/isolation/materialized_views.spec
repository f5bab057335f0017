# REFRESH shuts readers out. REFRESH CONCURRENTLY shuts out only other refreshes.

setup
{
  create table t (id int, v int);
  insert into t values (1, 1), (2, 2);
  create materialized view m as table t;
  create unique index on m (id);
  update t set v = 20, id = 3 where id = 2;
}

teardown
{
  drop table t cascade;
}

session s1
setup { begin; }
step refresh1 { refresh materialized view m; }
step gently1 { refresh materialized view concurrently m; }
step empty1 { refresh materialized view m with no data; }
step write1 { insert into t values (4, 4); }
step commit1 { commit; }
step rollback1 { rollback; }

session s2
step read2 { select * from m order by id; }
step find2 { select * from m where id = 2; }
step gently2 { refresh materialized view concurrently m; }
step begin_old { begin isolation level repeatable read; select 1; }
step commit2 { commit; }

permutation refresh1 read2 commit1
permutation refresh1 read2 rollback1
permutation empty1 read2 commit1
permutation gently1 read2 find2 commit1 read2 find2
permutation gently1 gently2 commit1 read2
permutation gently1 gently2 rollback1 read2
permutation write1 gently2 commit1 read2
permutation begin_old gently1 commit1 read2 find2 commit2 read2
