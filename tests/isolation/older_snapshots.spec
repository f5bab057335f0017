# A STABLE function reads with the snapshot of its caller, which is older than its own locks.
# So does REPEATABLE READ. What was rebuilt in between must still give the snapshot's rows.

setup
{
  create table t (id int primary key, n int, note text);
  insert into t select i, i, repeat('x', i % 2 * 9000) from generate_series(1, 6) i;
  create materialized view m as select id, n from t;
  create index on m (id);
  create table child (id int references t);
  create table parts (id int, n int) partition by list (id);
  create table part partition of parts default;
  insert into parts select id, n from t;
  create function listed() returns text language plpgsql stable
    as $$ begin return string_agg(concat_ws(':', id, n, length(note)), ' ' order by id) from t; end $$;
  create function by_n(int) returns bigint language plpgsql stable set enable_seqscan = off
    as $$ begin return (select count(*) from t where n = $1); end $$;
  create function by_id(int) returns int language plpgsql stable set enable_seqscan = off
    as $$ declare c cursor for select n from t where id = $1; found_n int;
          begin open c; fetch c into found_n; close c; return found_n; end $$;
  create function in_view() returns bigint language sql stable set enable_seqscan = off
    as $$ select sum(n) from m where id > 0 $$;
  create function in_parts() returns bigint language sql stable set enable_seqscan = off
    as $$ select count(*) from parts where n = 2 $$;
}

teardown
{
  drop table t, child, parts cascade;
  drop function listed, by_n, by_id, in_view, in_parts;
}

session reader
step ask { select pg_advisory_xact_lock(1), listed(), by_n(2), by_id(3), in_view(), in_parts(); }
step pin { begin isolation level repeatable read; select 1; }
step write_same { update t set n = n + 1 where id = 4 returning n; }
step write_changed { update t set n = 0 where id = 2; }
step refer_same { insert into child values (4); }
step end { rollback; }

session writer
step hold { select pg_advisory_lock(1); }
step change
{
  update t set n = 20 where id = 2; delete from t where id = 3; update t set id = 50 where id = 5;
  insert into t values (7, 2, ''); update parts set n = 20 where n = 2;
}
step change_again { update t set n = -n; delete from t where id = 1; }
step vacuum { vacuum full t, parts; }
step index { create index on t (n); create index on parts (n); }
step reindex { reindex table t; }
step refresh { refresh materialized view m; }
step truncate { truncate t cascade; }
step warm { select listed(), by_n(2), by_id(3), in_view(), in_parts(); }
step release { select pg_advisory_unlock(1); }

permutation hold ask change vacuum warm release
permutation hold ask change vacuum change_again vacuum change_again release
permutation hold ask change index warm release
permutation index hold ask change reindex warm release
permutation hold ask change refresh release
permutation hold ask truncate release
permutation pin change index vacuum refresh ask write_same refer_same write_changed end
