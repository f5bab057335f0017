# Concurrent DDL blocks only where it conflicts, and loses nothing where it does not.

setup
{
  create table t (a int, b int);
  insert into t values (1, 1), (2, 2);
}

teardown
{
  drop table if exists t, one, two, old;
}

session s1
setup { begin; }
step create_one1 { create table one (a int); }
step index_a { create unique index on t (a); }
step add_column { alter table t add c int default 3; }
step swap { alter table t rename to old; create table t (fresh text); }
step drop_t { drop table t; }
step update_and_index { update t set a = a + 10; create index on t (a); }
step commit1 { commit; }
step rollback1 { rollback; }

session s2
step create_one2 { create table if not exists one (b text); }
step create_two { create table two (a int); }
step index_b { create unique index on t (b); }
step read_t { select * from t order by 1; }
step read_both { select * from one, two; }
step read_one { select * from one; }
step repeat_a { insert into t values (1, 9); }
step repeat_b { insert into t values (9, 1); }
step begin_old { begin isolation level repeatable read; select 1; }
step read_old { select b from t where a = 1; }
step commit2 { commit; }

permutation create_one1 create_two commit1 read_both
permutation create_one1 create_one2 rollback1 read_one
permutation index_a index_b commit1 repeat_a repeat_b
permutation add_column read_t commit1
permutation swap read_t commit1
permutation drop_t read_t rollback1
permutation update_and_index begin_old commit1 read_old commit2
