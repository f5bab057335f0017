# A BEFORE trigger fires once, for the version that is then replaced. Each statement of a volatile
# function takes a new snapshot, and a stable one keeps its caller's.
setup {
  create table account (id int primary key, balance int);
  insert into account values (1, 100), (2, 200);
  create function tell() returns trigger language plpgsql as $$
    begin raise notice '% % % -> %', tg_when, tg_op, old, new; return coalesce(new, old); end $$;
  create trigger b before update or delete on account for each row execute function tell();
  create trigger a after update or delete on account for each row execute function tell();
  create function fresh() returns bigint language plpgsql as $$
    begin return (select sum(balance) from account); end $$;
  create function steady() returns bigint language sql stable as 'select sum(balance) from account';
}
teardown { drop table account; drop function tell, fresh, steady; }

session a
setup { begin; select pg_advisory_xact_lock(1); }
step a_spend { update account set balance = balance - 60 where id = 1; }
step a_close { delete from account where id = 1; }
step a_commit { commit; }

session b
step b_repeatable { begin isolation level repeatable read; }
step b_double { update account set balance = balance * 2 where id = 1; }
step b_rich { delete from account where id = 1 and balance >= 100; }
step b_upsert { insert into account values (1, 5) on conflict (id) do update set balance = account.balance + 5; }
step b_sums { select fresh(), steady() from pg_advisory_xact_lock(1); }
step b_rollback { rollback; }

permutation a_spend b_double a_commit
permutation a_close b_double a_commit
permutation a_spend b_rich a_commit
permutation a_spend b_upsert a_commit
permutation a_spend b_sums a_commit
permutation a_spend b_repeatable b_double a_commit b_rollback
