# A row that moves to another partition is never lost to a concurrent writer.

setup
{
  create table p (id int, k int, v int, primary key (id, k)) partition by list (k);
  create table p1 partition of p for values in (1);
  create table p2 (v int, k int not null, id int not null);
  alter table p attach partition p2 for values in (2);
  create table child (id int, k int, foreign key (id, k) references p on update cascade);
  insert into p values (1, 1, 0), (2, 2, 0);
}

teardown
{
  drop table child, p;
}

session s1
setup { begin; }
step move1 { update p set k = 2 where id = 1; }
step add1 { update p set v = v + 1; }
step delete1 { delete from p where id = 1; }
step refer1 { insert into child values (1, 1); }
step commit1 { commit; }
step rollback1 { rollback; }

session s2
step add2 { update p set v = v + 10 returning *; }
step delete2 { delete from p where id = 1; }
step move2 { update p set k = 3 - k returning *; }
step lock2 { select * from p order by id for update; }
step skip2 { select * from p order by id for update skip locked; }
step refer2 { insert into child values (1, 1); }
step upsert2 { insert into p values (1, 2, 5) on conflict (id, k) do update set v = 6 returning *; }
step merge2 { merge into p using (values (1)) s (id) on p.id = s.id when matched then update set v = 7; }
step begin_old { begin isolation level repeatable read; select 1; }
step read2 { select tableoid::regclass, * from p order by id, k; table child; }
step commit2 { commit; }

permutation move1 add2 commit1 read2
permutation move1 add2 rollback1 read2
permutation move1 delete2 commit1 read2
permutation move1 move2 commit1 read2
permutation move1 lock2 commit1
permutation move1 skip2 commit1
permutation move1 refer2 commit1 read2
permutation move1 upsert2 commit1 read2
permutation move1 merge2 commit1 read2
permutation add1 move2 commit1 read2
permutation add1 lock2 commit1
permutation delete1 move2 commit1 read2
permutation refer1 move2 commit1 read2
permutation begin_old move1 commit1 read2 commit2
