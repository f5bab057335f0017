"""The views and functions that show what the server is doing."""

import concurrent.futures
import time

import pytest


def row(connection, query):
    [only] = connection.execute(query).fetchall()
    return only


def wait_until(connection, condition):
    deadline = time.monotonic() + 60
    while not row(connection, f"select {condition}")[0]:
        assert time.monotonic() < deadline, condition
        time.sleep(0.01)


@pytest.mark.concurrent
@pytest.mark.parametrize("hold, wait, event, lock_type, lock_class", [
    ("update t set a = 1", "update t set a = 2", "transactionid", "tuple", "row_lock"),
    ("lock table t", "select from t", "relation", "relation", "table_lock"),
    ("select pg_advisory_xact_lock(7)", "select pg_advisory_xact_lock(7)", "advisory",
     "advisory", "advisory_lock")])
def test_a_wait_shows_in_every_view(server, connection, hold, wait, event, lock_type, lock_class):
    connection.execute("create table t as select 0 as a")
    counts = f"select blocks, wait_ms > 0 from throngdb_stat_locks where name = '{lock_class}'"
    with (concurrent.futures.ThreadPoolExecutor() as pool, server.connect() as waiter,
          server.connect() as holder):
        pid = waiter.info.backend_pid
        holder.execute(f"begin; {hold}")
        waiting = pool.submit(waiter.execute, wait)
        wait_until(connection, "exists (select from pg_stat_activity"
                               f" where pid = {pid} and wait_event_type = 'Lock')")
        assert row(connection, "select state, wait_event, query, pg_blocking_pids(pid)"
                               f" from pg_stat_activity where pid = {pid}") == (
            "active", event, wait, [holder.info.backend_pid])
        assert row(connection, "select pid, locktype, relation::regclass::text from pg_locks"
                               " where not granted") == (
            pid, lock_type, None if event == "advisory" else "t")
        holder.execute("commit")
        waiting.result()
    assert row(connection, counts) == (1, True)
    connection.execute("select throngdb_stat_reset()")
    assert row(connection, counts) == (0, False)


def test_the_log_view_counts_commits_and_flushes(connection):
    connection.execute("create table t (a integer)")
    query = "select commits, flushes, end_position from throngdb_stat_log"
    before = row(connection, query)
    for _ in range(10):
        connection.execute("insert into t values (1)")
    assert all(now >= then + 10 for now, then in zip(row(connection, query), before))
    assert row(connection, "select commits_per_flush > 0 from throngdb_stat_log") == (True,)


def test_the_retirement_view_names_the_oldest_snapshot(server, connection):
    connection.execute("create table t as select n from generate_series(1, 1000) n")
    with server.connect() as reader:
        reader.execute("begin isolation level repeatable read; select from t")
        connection.execute("delete from t")
        wait_until(connection, "graveyard_bytes > 0 from throngdb_stat_retirement")
        assert row(connection, "select oldest_snapshot_pid, oldest_snapshot_csn < newest_csn"
                               " from throngdb_stat_retirement") == (reader.info.backend_pid, True)
    wait_until(connection, "unretired_transactions = 0 from throngdb_stat_retirement")


def test_sizes_and_buffers_grow_with_the_data(connection):
    connection.execute("create table t (a integer primary key, b text)")
    [frames_before] = row(connection, "select used_frames from throngdb_stat_buffers")
    connection.execute("insert into t select n, md5(n::text) from generate_series(1, 10000) n")
    heap, index, indexes, total, database = row(
        connection,
        "select pg_relation_size('t'), pg_relation_size('t_pkey'), pg_indexes_size('t'),"
        " pg_total_relation_size('t'), pg_database_size(current_database())")
    assert 10000 * 36 < heap < 10000 * 200
    assert 10000 * 4 < index == indexes
    assert total == heap + index <= database
    assert row(connection, "select used_frames from throngdb_stat_buffers")[0] > frames_before + 20
    assert row(connection, "select reltuples, n_live_tup from pg_class"
                           " join pg_stat_user_tables on relid = oid") == (
        pytest.approx((10000, 10000), rel=0.1))
