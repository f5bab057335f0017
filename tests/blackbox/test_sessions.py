"""What sessions do to one another, and how they end."""

import contextlib
import select
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Callable, Iterator

import psycopg
import pytest
from psycopg import errors, pq

from harness.servers import Connection, Endpoint

pytestmark = pytest.mark.concurrent
Opener = Callable[[], Connection]


@pytest.fixture
def connect(server: Endpoint) -> Iterator[Opener]:
    with contextlib.ExitStack() as opened:
        yield lambda: opened.enter_context(contextlib.closing(server.connect()))


def value(connection: Connection, sql: str) -> Any:
    [(only,)] = connection.execute(sql).fetchall()
    return only


def await_activity(observer: Connection, pid: int, condition: str) -> None:
    while not value(observer, f"select count(*) from pg_stat_activity where pid = {pid}"
                              f" and {condition}"):
        pass


def receive(listener: Connection, count: int) -> list[str]:
    """Waits for notifications without sending anything."""
    payloads: list[str] = []
    while len(payloads) < count:
        select.select([listener.fileno()], [], [])
        listener.pgconn.consume_input()
        while notification := listener.pgconn.notifies():
            payloads.append(notification.extra.decode())
    return payloads


def test_timeouts(connect: Opener) -> None:
    holder, waiter = connect(), connect()
    holder.execute("create table t (id int)")
    holder.execute("begin; lock t")
    with pytest.raises(errors.LockNotAvailable):
        waiter.execute("set lock_timeout = 10; select * from t")
    for slow in ("select * from t", "select pg_sleep(3600)",
                 "select count(*) from generate_series(1, 9999) a, generate_series(1, 9999) b,"
                 " generate_series(1, 9999) c"):
        with pytest.raises(errors.QueryCanceled, match="statement timeout"):
            waiter.execute(f"set statement_timeout = 10; {slow}")
    holder.execute("set idle_in_transaction_session_timeout = 10")
    assert value(waiter, "select count(*) from t") == 0
    with pytest.raises(psycopg.Error, match="idle-in-transaction timeout"):
        holder.execute("select 1")


@pytest.mark.parametrize("sql", [
    "select pg_sleep(3600)",
    "begin; set transaction_timeout = '1h'; select pg_sleep(3600)",
    "do $$begin perform pg_sleep(3600); exception when others or query_canceled then null; end$$",
    "set statement_timeout = 200; select pg_sleep(3600)",
])
def test_transaction_timeout_ends_a_running_session(connect: Opener, sql: str) -> None:
    session = connect()
    session.execute("set transaction_timeout = 200")
    # `execute` would report only that the connection was lost.
    session.pgconn.send_query(sql.encode())
    error = next(result for result in iter(session.pgconn.get_result, None)
                 if result.status == pq.ExecStatus.FATAL_ERROR)
    assert error.error_field(pq.DiagnosticField.SQLSTATE) == b"25P04"
    assert error.error_field(pq.DiagnosticField.SEVERITY) == b"FATAL"
    while session.pgconn.get_result() is not None:
        pass
    assert session.closed


def test_transaction_timeout_rolls_back_an_idle_session(connect: Opener) -> None:
    holder, waiter = connect(), connect()
    holder.execute("create table timed (n int)")
    holder.execute("begin; lock timed; insert into timed values (1)")
    holder.execute("set local transaction_timeout = 200")
    assert value(waiter, "select count(*) from timed") == 0
    with pytest.raises(psycopg.Error, match="due to transaction timeout"):
        holder.execute("commit")


def test_transaction_timeout_counts_each_transaction_alone(connect: Opener) -> None:
    session = connect()
    session.execute("set transaction_timeout = '1s'")
    session.execute("do $$begin for i in 1..6 loop perform pg_sleep(0.2); commit; end loop; end$$")
    session.execute("begin; set local transaction_timeout = 0; select pg_sleep(1.1); commit")
    with pytest.raises(errors.QueryCanceled, match="statement timeout"):
        session.execute("set statement_timeout = 10; select pg_sleep(3600)")
    time.sleep(1.1)
    assert value(session, "show transaction_timeout") == "1s"


def test_cancel_and_terminate(connect: Opener) -> None:
    victim, operator = connect(), connect()
    pid = value(victim, "select pg_backend_pid()")
    assert pid == victim.info.backend_pid
    with ThreadPoolExecutor() as pool:
        for function, reason in [("pg_cancel_backend", "user request"),
                                 ("pg_terminate_backend", "administrator command")]:
            sleeping = pool.submit(victim.execute, "select pg_sleep(3600)")
            await_activity(operator, pid, "state = 'active' and wait_event = 'PgSleep'")
            assert value(operator, f"select {function}({pid})")
            assert reason in str(sleeping.exception())

    idle = connect()
    pid = idle.info.backend_pid
    assert value(operator, f"select pg_terminate_backend({pid}, 60000)")
    assert not value(operator, f"select pg_cancel_backend({pid})")
    with pytest.raises(psycopg.OperationalError, match="administrator command"):
        idle.execute("select 1")


@pytest.mark.parametrize("body", [
    "loop end loop;",
    "while true loop begin perform 1 / 0; exception when others then null; end; end loop;",
    "loop commit; end loop;"])
def test_an_endless_routine_can_be_cancelled(connect: Opener, body: str) -> None:
    victim, operator = connect(), connect()
    with ThreadPoolExecutor() as pool:
        looping = pool.submit(victim.execute, f"do $$ begin {body} end $$")
        await_activity(operator, victim.info.backend_pid, "state = 'active'")
        victim.cancel()
        assert isinstance(looping.exception(), errors.QueryCanceled)
    assert value(victim, "select 1") == 1


def test_no_handler_outlasts_termination(connect: Opener) -> None:
    victim, operator = connect(), connect()
    pid = victim.info.backend_pid
    with ThreadPoolExecutor() as pool:
        looping = pool.submit(victim.execute, """do $$ begin loop begin perform pg_sleep(3600);
            exception when others or query_canceled or admin_shutdown then null; end; end loop;
            end $$""")
        await_activity(operator, pid, "wait_event = 'PgSleep'")
        assert value(operator, f"select pg_terminate_backend({pid}, 60000)")
        assert "administrator command" in str(looping.exception())


def test_routines_are_replaced_beside_their_callers(connect: Opener) -> None:
    """Each version of the trigger keeps the sum of both tables at zero."""
    owner = connect()
    replace = """create or replace function mirror() returns trigger language plpgsql as $$
        declare factor int := {}; begin
          new.n := new.n * factor;
          begin insert into totals values (new.n % 3, -new.n);
          exception when unique_violation then
            update totals set n = n - new.n where id = new.n % 3; end;
          return new;
        end $$"""
    owner.execute("create table entries (n int); create table totals (id int primary key, n int);"
                  + replace.format(1) + "; create trigger mirrors before insert on entries"
                  " for each row execute function mirror()")

    def insert(connection: Connection) -> None:
        for number in range(200):
            connection.execute(f"insert into entries values ({number})")

    with ThreadPoolExecutor() as pool:
        writers = [pool.submit(insert, connect()) for _ in range(4)]
        for factor in range(2, 40):
            owner.execute(replace.format(factor))
        for writer in writers:
            writer.result()
    assert value(owner, "select count(*) from entries") == 800
    assert value(owner, "select (select sum(n) from entries) + sum(n) from totals") == 0


def test_activity(connect: Opener) -> None:
    holder, waiter, observer = connect(), connect(), connect()
    holder.execute("create table t as select 1 as n")
    holder.execute("begin; update t set n = 2")
    with ThreadPoolExecutor() as pool:
        pool.submit(waiter.execute, "update t set n = 3")
        await_activity(observer, waiter.info.backend_pid, "wait_event_type = 'Lock'"
                       " and query = 'update t set n = 3' and xact_start is not null")
        await_activity(observer, holder.info.backend_pid,
                       "state = 'idle in transaction' and wait_event = 'ClientRead'")
        holder.execute("commit")
    await_activity(observer, waiter.info.backend_pid, "state = 'idle' and xact_start is null")


def test_notifications_follow_transactions(connect: Opener) -> None:
    listener, sender = connect(), connect()
    listener.execute("listen news; listen gossip; unlisten gossip")
    listener.execute("begin; listen undone; rollback")
    sender.execute("begin; notify news, 'lost'; rollback")
    sender.execute("begin; notify gossip, 'x'; notify undone, 'x'; notify news, 'a'; savepoint s;"
                   "notify news, 'lost'; rollback to s; select pg_notify('news', 'b');"
                   "notify news, 'a'; commit")
    sender.execute("notify news, 'a'")
    assert receive(listener, 3) == ["a", "b", "a"]


def test_notifications_come_in_commit_order(connect: Opener) -> None:
    listener = connect()
    listener.execute("create table counter as select 0 as n; listen counts")

    def count(sender: Connection) -> None:
        for _ in range(100):
            sender.execute("update counter set n = n + 1 returning pg_notify('counts', n::text)")

    senders = [threading.Thread(target=count, args=(connect(),)) for _ in range(4)]
    for sender in senders:
        sender.start()
    payloads = receive(listener, 400)
    for sender in senders:
        sender.join()
    assert payloads == [str(n + 1) for n in range(400)]


def test_exported_snapshot(connect: Opener) -> None:
    exporter, importer = connect(), connect()
    exporter.execute("create table t as select 1 as n")
    exporter.execute("begin")
    snapshot = value(exporter, "select pg_export_snapshot()")
    importer.execute("update t set n = 2")
    begin = f"begin isolation level repeatable read; set transaction snapshot '{snapshot}'"
    importer.execute(begin)
    exporter.execute("commit")
    assert value(importer, "select n from t") == 1
    importer.execute("commit")
    with pytest.raises(errors.InvalidParameterValue):
        importer.execute(begin)


def test_shared_plans_respect_each_session(connect: Opener) -> None:
    sessions = [connect() for _ in range(6)]
    for n, session in enumerate(sessions):
        session.execute(f"create schema s{n}; create table s{n}.t as select {n} as n;"
                        f"set search_path = s{n}; set time zone {n}")
    sessions[0].execute("create temporary table t as select 0 as n; delete from s0.t")
    for prepare in (False, True):
        for n, session in enumerate(sessions):
            assert session.execute("select n from t", prepare=prepare).fetchall() == [(n,)]
        for n, session in enumerate(sessions):
            session.execute("reset search_path")
            assert session.execute(
                "select extract(hour from timestamptz '2020-01-01 12:00' at time zone 'UTC')",
                prepare=prepare).fetchall() == [(12 - n,)]
            session.execute(f"set search_path = s{n}")


def test_temporary_tables_go_with_their_session(connect: Opener) -> None:
    owner, observer = connect(), connect()
    owner.execute("create temporary table scratch (id int primary key)")
    count = "select count(*) from pg_class where relname like 'scratch%'"
    assert value(observer, count) == 2
    assert value(observer, f"select pg_terminate_backend({owner.info.backend_pid}, 60000)")
    assert value(observer, count) == 0


def test_stored_settings_and_limits_apply_at_login(server: Endpoint, connect: Opener) -> None:
    admin = connect()
    database = admin.info.dbname
    admin.execute(f"""
        create role visitor login connection limit 1;
        alter database {database} set lock_timeout = 1001;
        alter database {database} set work_mem = '1MB';
        alter role visitor set work_mem = '2MB';
        alter role visitor set extra_float_digits = 2;
        alter role visitor in database {database} set extra_float_digits = 3""")
    with server.connect(user="visitor") as visitor:
        assert [value(visitor, f"show {name}") for name in
                ("lock_timeout", "work_mem", "extra_float_digits")] == ["1001ms", "2MB", "3"]
        with pytest.raises(psycopg.OperationalError, match="too many connections for role"):
            server.connect(user="visitor")
    admin.execute("drop role visitor")
