# A locking SELECT locks the rows that it returns or skips by OFFSET, and no others.
setup {
  create table job (id int primary key, state text);
  create table worker (id int primary key);
  insert into job select n, 'new' from generate_series(1, 4) n;
  insert into worker values (1);
}
teardown { drop table job, worker; }

session a
setup { begin; }
step a_first { select id from job order by state, id limit 1 for update; }
step a_second { select id from job order by id offset 1 limit 1 for no key update; }
step a_take { update job set state = 'a' where id = (select id from job where state = 'new' order by id limit 1 for update skip locked) returning id; }
step a_join { select j.id from job j, worker w where j.id = w.id for share of w; }
step a_commit { commit; }

session b
step b_free { select id from job order by id for update skip locked; }
step b_shared { select id from job order by id for key share skip locked; }
step b_take { with next as (select id from job where state = 'new' order by id limit 2 for update skip locked)
              update job set state = 'b' from next where job.id = next.id returning job.id; }
step b_nowait { select id from worker for no key update nowait; }
step b_repeatable { begin isolation level repeatable read; select count(*) from job; }
step b_lock { select id from job where id = 1 for share; }
step b_end { rollback; }

permutation a_first b_free b_shared a_commit b_free
permutation a_second b_free b_shared a_commit
permutation a_take b_take a_take a_commit
permutation a_join b_free b_nowait a_commit b_nowait
permutation b_repeatable a_take b_lock a_commit b_end
permutation b_repeatable a_first b_lock a_commit b_end
