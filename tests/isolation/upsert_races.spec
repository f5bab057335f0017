# ON CONFLICT and deferrable keys wait for whoever is writing the same key.
setup {
  create table counter (key text primary key, n int);
  create table seat (n int unique deferrable initially deferred);
  insert into counter values ('old', 1);
}
teardown { drop table counter, seat; }

session a
setup { begin; }
step a_insert { insert into counter values ('new', 10); }
step a_update { update counter set n = 5; }
step a_rename { update counter set key = 'renamed'; }
step a_lock { select n from counter for update; }
step a_delete { delete from counter; }
step a_seat { insert into seat values (1); }
step a_commit { commit; }
step a_rollback { rollback; }

session b
step b_repeatable { begin isolation level repeatable read; select count(*) from counter; }
step b_new { insert into counter values ('new', 1) on conflict (key) do update set n = counter.n + 1 returning *; }
step b_old { insert into counter values ('old', 1) on conflict (key) do update set n = counter.n + 1 returning *; }
step b_small { insert into counter values ('old', 1) on conflict (key) do update set n = 0 where counter.n < 5 returning *; }
step b_skip { insert into counter values ('new', 1), ('old', 1) on conflict do nothing returning *; }
step b_seat { insert into seat values (1); }
step b_end { rollback; }

permutation a_insert b_new a_commit
permutation a_insert b_new a_rollback
permutation a_update b_old a_commit
permutation a_update b_small a_commit
permutation a_rename b_old a_commit
permutation a_rename b_old a_rollback
permutation a_delete b_old a_commit
permutation a_lock b_old a_rename a_commit
permutation a_lock b_old a_delete a_commit
permutation a_insert b_skip a_commit
permutation a_delete b_skip a_commit
permutation b_repeatable a_insert b_new a_commit b_end
permutation b_repeatable a_insert b_skip a_commit b_end
permutation b_repeatable a_update a_commit b_old b_end
permutation b_repeatable a_update a_commit b_skip b_end
permutation a_seat b_seat a_commit
permutation a_seat b_seat a_rollback
