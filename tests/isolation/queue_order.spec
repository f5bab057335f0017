# Waiters get a row in the order they came, even if the first must latch its page again to store a
# large value.
setup { create table t (id int primary key, note text); insert into t values (1, ''); }
teardown { drop table t; }

session holder
setup { begin; }
step hold { select id from t for share; }
step release { rollback; }

session first
setup { begin; }
step write_large { update t set note = repeat('x', 100000); }
step first_commits { commit; }

session second
step append { update t set note = note || 'y'; }
step measure { select length(note) from t; }

permutation hold write_large append release first_commits measure
