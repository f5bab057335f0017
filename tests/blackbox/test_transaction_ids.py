"""The id that SQL shows for a transaction only rises, and is the same wherever it is shown."""

import contextlib

ID = "select pg_current_xact_id()::text::int8"


def test_rises_across_sessions_restarts_and_crashes(start_server):
    server = start_server("--workers", "4")
    ids = []
    for end in (server.stop, server.kill, server.kill, server.stop):
        with contextlib.ExitStack() as stack:
            sessions = [stack.enter_context(server.connect()) for _ in range(8)]
            ids += [session.execute(ID).fetchone()[0] for session in sessions * 3]
        end()
        server.start()
    assert ids == sorted(set(ids))


def test_is_the_same_everywhere(server, connection):
    connection.execute("create table t (id int primary key); insert into t values (1)")
    listed = "select backend_xid::text from pg_stat_activity where pid = " \
             f"{connection.info.backend_pid}"
    connection.execute("begin")
    assert connection.execute("select txid_current_if_assigned()").fetchall() == [(None,)]
    assert server.value(listed) is None

    connection.execute("savepoint s; insert into t values (2)")
    shown = server.value(listed)
    connection.execute("rollback to s")
    assert server.value(ID) > int(shown)
    assert connection.execute("""
        insert into t values (1) on conflict (id) do update set id = 1
        returning xmin::text, xmax::text, txid_current()::text, txid_current_if_assigned()::text,
                  pg_current_xact_id()::text, pg_current_xact_id_if_assigned()::xid::text
        """).fetchall() == [(shown,) * 6]


def test_writing_draws_none(connection):
    first = connection.execute(ID).fetchone()[0]
    connection.execute("create table t (id int primary key)")
    for _ in range(2):
        connection.execute("insert into t values (1) on conflict (id) do update set id = 1")
    assert connection.execute(ID).fetchone()[0] == first + 1
