# Partitions come and go beside readers and writers, and no row ends up in the wrong one.

setup
{
  create table p (k int, v int) partition by list (k);
  create table p1 partition of p for values in (1);
  create table p2 partition of p for values in (2);
  create table rest partition of p default;
  create table loose (v int, k int);
  insert into p values (1, 1), (2, 2), (9, 9);
  insert into loose values (30, 3);
}

teardown
{
  drop table if exists p, p2, loose;
}

session s1
setup { begin; }
step attach { alter table p attach partition loose for values in (3); }
step detach { alter table p detach partition p2; }
step drop_p2 { drop table p2; }
step reload { truncate p2; insert into p2 values (2, 20); }
step index_p { create unique index on p (k); }
step add_column { alter table p add w int default 5; }
step insert1 { insert into p values (3, 1); }
step commit1 { commit; }
step rollback1 { rollback; }

session s2
step insert_one { insert into p values (1, 2); }
step insert_two { insert into p values (2, 2); }
step insert_rest { insert into rest values (3, 2); }
step update_two { update p set v = 0 where k = 2 returning *; }
step attach2 { alter table p attach partition loose for values in (3); }
step create2 { create table p3 partition of p for values in (3); }
step read_one { select * from p where k = 1 order by v; }
step read_all { select tableoid::regclass, * from p order by k, v; }

permutation attach insert_one read_one commit1 read_all
permutation attach insert_rest commit1 read_all
permutation attach insert_rest rollback1 read_all
permutation attach create2 commit1
permutation insert1 attach2 commit1 read_all
permutation insert1 create2 rollback1 read_all
permutation detach insert_two commit1 read_all
permutation detach update_two rollback1
permutation drop_p2 read_all commit1
permutation drop_p2 update_two commit1
permutation index_p insert_one commit1
permutation index_p create2 commit1 insert_two
permutation add_column create2 commit1 read_all
permutation reload update_two commit1 read_all
