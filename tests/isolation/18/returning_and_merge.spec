# After a wait, OLD is the version that was replaced, and MERGE chooses its action again.
setup {
  create table t (id int primary key, a int);
  insert into t values (1, 10), (2, 20);
  create view small as select * from t where a < 100;
}
teardown { drop table t cascade; }

session a
setup { begin; }
step a_update { update t set a = a + 1 where id = 1; }
step a_grow { update t set a = 500 where id = 1; }
step a_rename { update t set id = 7 where id = 1; }
step a_delete { delete from t where id = 1; }
step a_commit { commit; }

session b
step b_repeatable { begin isolation level repeatable read; }
step b_update { update t set a = a * 2 returning old, new; }
step b_delete { delete from t returning old, new; }
step b_upsert { insert into t values (1, 0) on conflict (id) do update set a = t.a * 2 returning old, new; }
step b_left {
  merge into t using (values (1)) s (id) on t.id = s.id
  when matched and a = 10 then delete when matched then update set a = a * 2
  when not matched then insert values (s.id + 50, 0)
  returning merge_action(), s.id, old, new;
}
step b_right {
  merge into t using (values (1), (2)) s (id) on t.id = s.id
  when matched and s.id = 1 then update set a = a * 2 when not matched by source then update set a = -a
  returning merge_action(), s.id, old, new;
}
step b_full {
  merge into t using (values (1), (2)) s (id) on t.id = s.id
  when matched and s.id = 1 then update set a = a * 2 when not matched by source then update set a = -a
  when not matched then insert values (s.id + 50, 0)
  returning merge_action(), s.id, old, new;
}
step b_unmatched {
  merge into t using (values (2), (7)) s (id) on t.id = s.id
  when not matched by source and a = 10 then delete when not matched by source then update set a = -a
  returning merge_action(), s.id, old, new;
}
step b_view {
  merge into small using (values (1), (2)) s (id) on small.id = s.id
  when matched and s.id = 1 then update set a = a * 2 when not matched then insert values (s.id + 50, 0)
  returning merge_action(), s.id, old, new;
}
step b_end { rollback; }
step b_show { table t order by id; }

permutation a_update b_update a_commit
permutation a_update b_delete a_commit
permutation a_update b_upsert a_commit
permutation a_delete b_upsert a_commit
permutation a_update b_left a_commit
permutation a_rename b_left a_commit
permutation a_delete b_left a_commit
permutation a_update b_right a_commit
permutation a_rename b_right a_commit b_show
permutation a_delete b_right a_commit
permutation a_update b_full a_commit
permutation a_rename b_full a_commit b_show
permutation a_delete b_full a_commit b_show
permutation a_update b_unmatched a_commit
permutation a_rename b_unmatched a_commit
permutation a_delete b_unmatched a_commit b_show
permutation a_update b_view a_commit
permutation a_grow b_view a_commit b_show
permutation b_repeatable a_update b_unmatched a_commit b_end
