# Under READ COMMITTED, a statement that has waited for a row looks at its newest version, and keeps
# the rows that it had joined with it.
setup {
  create table account (id int primary key, owner text, balance int);
  create table rate (owner text, percent int);
  insert into account values (1, 'ann', 100), (2, 'bob', 200), (3, 'cy', 300);
  insert into rate values ('ann', 10), ('bob', 20);
}
teardown { drop table account, rate; }

session a
setup { begin; }
step a_spend { update account set balance = balance - 60 where id = 1; }
step a_give { update account set owner = 'bob' where id = 1; }
step a_rate { update rate set percent = 0; }
step a_close { delete from account where id = 1; }
step a_commit { commit; }

session b
step b_join { update account a set balance = balance + percent from rate r where r.owner = a.owner returning a.*; }
step b_in { update account set balance = -balance where owner in (select owner from rate where percent = 10) returning *; }
step b_not_exists { delete from account a where not exists (select from rate r where r.owner = a.owner and percent = 20) returning *; }
step b_scalar { update account a set balance = (select percent from rate r where r.owner = a.owner) where id = 1 returning *; }
step b_delete { delete from account where balance >= 100 returning *; }
step b_lock { select id, balance * 2 from account where balance >= 100 order by id limit 1 for update; }
step b_lock_sorted { select id, balance + 1 from account order by balance for update; }
step b_lock_outer { select a.*, percent from account a left join rate r using (owner) order by id for update of a; }
step b_lock_both { select * from account join rate using (owner) order by id for share; }
step b_lock_nested { select * from (select id, balance - 50 as spare from account) s where spare > 0 order by id for update; }
step b_cte { with moved as (update account set balance = balance + 1 where id = 1 returning *) select * from moved; }
step b_merge {
  merge into account a using (values (1, 'ann')) v (id, owner) on a.id = v.id and a.owner = v.owner
    when matched and balance >= 100 then update set balance = 0
    when matched then update set balance = balance + 1
    when not matched then insert values (10, v.owner, 0);
}
step b_show { select * from account order by id; }

permutation a_spend a_rate b_join a_commit
permutation a_give b_join a_commit
permutation a_spend b_in a_commit
permutation a_give b_in a_commit
permutation a_give b_not_exists a_commit
permutation a_give a_rate b_scalar a_commit
permutation a_spend b_delete a_commit
permutation a_spend b_lock a_commit
permutation a_close b_lock a_commit
permutation a_spend b_lock_sorted a_commit
permutation a_give b_lock_outer a_commit
permutation a_spend a_rate b_lock_both a_commit
permutation a_spend b_lock_nested a_commit
permutation a_spend b_cte a_commit
permutation a_spend b_merge a_commit b_show
permutation a_give b_merge a_commit b_show
permutation a_close b_merge a_commit b_show
