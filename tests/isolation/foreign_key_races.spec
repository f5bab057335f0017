# No order of two transactions leaves a child without its parent, and a reference does not block a
# change to the parent's other columns.
setup {
  create table parent (id int primary key, name text);
  create table child (p int references parent);
  create table follower (p int references parent on delete cascade on update cascade);
  insert into parent values (1, 'one');
}
teardown { drop table child, follower, parent; }

session a
setup { begin; }
step a_child { insert into child values (1); }
step a_follower { insert into follower values (1); }
step a_delete { delete from parent; }
step a_rekey { update parent set id = 2; }
step a_rename { update parent set name = 'a'; }
step a_parent { insert into parent values (3); }
step a_commit { commit; }
step a_rollback { rollback; }

session b
step b_repeatable { begin isolation level repeatable read; select count(*) from parent; }
step b_child { insert into child values (1); }
step b_child3 { insert into child values (3); }
step b_delete { delete from parent; }
step b_rekey { update parent set id = 2; }
step b_rename { update parent set name = 'b', id = 1; }
step b_show { select * from follower; }
step b_end { rollback; }

permutation a_child b_delete a_commit
permutation a_child b_delete a_rollback
permutation a_child b_rekey a_commit
permutation a_child b_rename a_commit
permutation a_follower b_delete a_commit b_show
permutation a_follower b_rekey a_commit b_show
permutation a_delete b_child a_commit
permutation a_delete b_child a_rollback
permutation a_rekey b_child a_commit
permutation a_rename b_child a_commit
permutation a_parent b_child3 a_commit
permutation b_repeatable a_child a_commit b_delete b_end
permutation b_repeatable a_follower a_commit b_delete b_end
permutation b_repeatable a_delete a_commit b_child b_end
permutation b_repeatable a_rename a_commit b_child b_end
permutation b_repeatable a_parent a_commit b_child3 b_end
