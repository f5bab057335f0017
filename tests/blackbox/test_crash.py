"""SIGKILL loses no acknowledged commit and leaves no transaction half done.

Each client numbers its commits, and stores the number in table `progress` in the same transaction.
After a crash, that number must be one that the client can account for, and its tables must be
exactly as they were at that number.
"""

import contextlib
import random
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Callable, Optional

import psycopg
import pytest

from harness.pgbench import WORKLOADS, Pgbench, Summary, balances_agree, history_rows
from harness.servers import Connection, Server

PGBENCH_CLIENTS = 4
BALLAST_ROWS = 40000  # Of a kilobyte each: more than the server's memory.


class Client:
    """Owns the tables whose names start with `name`."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.random = random.Random(name)
        self.verified = 0
        self.acknowledged = 0

    def create(self, connection: Connection) -> None:
        raise NotImplementedError

    def change(self, connection: Connection, number: int) -> None:
        raise NotImplementedError

    def check(self, connection: Connection, number: int) -> None:
        raise NotImplementedError

    def work(self, connection: Connection) -> None:
        while True:
            number = self.acknowledged + 1
            connection.execute("begin")
            self.change(connection, number)
            connection.execute("update progress set number = %s where client = %s",
                               (number, self.name))
            if self.random.random() < 0.15:
                connection.execute("rollback")
            else:
                connection.execute("commit")
                self.acknowledged = number

    def verify(self, connection: Connection, durable: bool) -> None:
        [(number,)] = connection.execute("select number from progress where client = %s",
                                         (self.name,))
        oldest = self.acknowledged if durable else self.verified
        assert oldest <= number <= self.acknowledged + 1, self.name
        self.check(connection, number)
        self.verified = self.acknowledged = number


class RowClient(Client):
    """Inserts, updates, re-keys and deletes rows, some of them larger than a page."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.states: dict[int, dict[int, tuple[int, str]]] = {0: {}}

    def create(self, connection: Connection) -> None:
        connection.execute(f"create table {self.name} (id int primary key, tag int, body text)")
        connection.execute(f"create index on {self.name} (tag)")

    def change(self, connection: Connection, number: int) -> None:
        rows = dict(self.states[number - 1])
        for _ in range(self.random.choice([1, 2, 5, 30])):
            if self.random.random() < 0.2:
                connection.execute("savepoint attempt")
                self._change_row(connection, dict(rows))
                connection.execute("rollback to attempt")
            else:
                self._change_row(connection, rows)
        self.states[number] = rows

    def check(self, connection: Connection, number: int) -> None:
        rows = self.states[number]
        found = connection.execute(f"select id, tag, body from {self.name}").fetchall()
        assert sorted(found) == sorted((key, *row) for key, row in rows.items())
        for tag in range(10):
            found = connection.execute(f"select id from {self.name} where tag = {tag}").fetchall()
            assert sorted(found) == sorted((key,) for key in rows if rows[key][0] == tag)
        self.states = {number: rows}

    def _change_row(self, connection: Connection, rows: dict[int, tuple[int, str]]) -> None:
        key, other_key = self.random.sample(range(200), 2)
        size = self.random.choice([0, 5, 50, 50, 500, 500, 3000, 40000])
        row = (self.random.randrange(10), self.random.randbytes(size).hex())
        action = self.random.random()
        values: tuple[object, ...]
        if key not in rows:
            statement, values = "insert into {} values (%s, %s, %s)", (key, *row)
            rows[key] = row
        elif action < 0.25:
            statement, values = "delete from {} where id = %s", (key,)
            del rows[key]
        elif action < 0.5 and other_key not in rows:
            statement, values = "update {} set id = %s where id = %s", (other_key, key)
            rows[other_key] = rows.pop(key)
        else:
            statement, values = "update {} set tag = %s, body = %s where id = %s", (*row, key)
            rows[key] = row
        assert connection.execute(statement.format(self.name), values).rowcount == 1


class BulkClient(Client):
    """Rewrites a table larger than memory in each transaction."""

    def create(self, connection: Connection) -> None:
        connection.execute(f"create table {self.name} (id int primary key, n int, body text)")
        connection.execute(f"insert into {self.name} select i, 0, repeat('0', 1000)"
                           f" from generate_series(1, {BALLAST_ROWS}) i")

    def change(self, connection: Connection, number: int) -> None:
        connection.execute(f"update {self.name} set n = n + 1, body = %s",
                           (str(number % 10) * 1000,))

    def check(self, connection: Connection, number: int) -> None:
        found = connection.execute(f"select n, body, count(*) from {self.name} group by n, body")
        assert found.fetchall() == [(number, str(number % 10) * 1000, BALLAST_ROWS)]


class SchemaClient(Client):
    """Replaces one table by another, and truncates and refills a second."""

    def create(self, connection: Connection) -> None:
        connection.execute(f"create table {self.name} (id int primary key)")
        self._fill(connection, 0)

    def change(self, connection: Connection, number: int) -> None:
        connection.execute(f"drop table {self.name}_{number - 1}")
        connection.execute(f"truncate {self.name}")
        self._fill(connection, number)

    def check(self, connection: Connection, number: int) -> None:
        table = f"{self.name}_{number}"
        names = connection.execute("select relname from pg_class where relkind = 'r' and"
                                   f" relname like '{self.name}%' order by 1")
        assert names.fetchall() == [(self.name,), (table,)]
        assert connection.execute(f"select id from {self.name}").fetchall() == [(number,)]
        assert connection.execute(f"select count(*) from {table}").fetchall() == [(500,)]
        assert connection.execute(f"select id from {table} where id = 321").fetchall() == [(321,)]

    def _fill(self, connection: Connection, number: int) -> None:
        table = f"{self.name}_{number}"
        connection.execute(f"create table {table} (id int)")
        connection.execute(f"insert into {table} select i from generate_series(1, 500) i")
        connection.execute(f"alter table {table} add primary key (id)")
        connection.execute(f"insert into {self.name} values ({number})")


def read_old_snapshot(connection: Connection) -> None:
    """Keeps old versions alive, and checks that they go on adding up."""
    connection.execute("begin isolation level repeatable read")
    totals = set()
    while True:
        assert connection.execute((WORKLOADS / "check-balances.sql").read_text()).fetchall() == [
            (True,)]
        totals.add(connection.execute("select sum(number) from progress").fetchone())
        assert len(totals) == 1
        time.sleep(0.3)


def until_killed(work: Callable[[Connection], None], connection: Connection) -> None:
    with contextlib.closing(connection):
        try:
            work(connection)
        except psycopg.Error as error:
            if error.sqlstate or not connection.broken:
                raise


def kill_under_load(server: Server, clients: list[Client], synchronous_commit: str,
                    seconds: float, awaited: list[Client]) -> int:
    """Kills once each awaited client has committed. Returns pgbench's count of commits."""
    jobs = [*(client.work for client in clients), read_old_snapshot]
    history_before = history_rows(server)
    pgbench = Pgbench(server, synchronous_commit=synchronous_commit).start(
        "--no-vacuum", "--protocol=prepared", f"--client={PGBENCH_CLIENTS}", "--time=300")
    with pgbench, ThreadPoolExecutor(len(jobs)) as pool:
        try:
            options = f"-c synchronous_commit={synchronous_commit}"
            running = [pool.submit(until_killed, job, server.connect(options=options))
                       for job in jobs]
            while (any(client.acknowledged == client.verified for client in awaited)
                   or history_rows(server) < history_before + 5 * PGBENCH_CLIENTS):
                if pgbench.poll() is not None or any(job.done() for job in running):
                    break
                time.sleep(0.05)
            time.sleep(seconds)
            pgbench_survived = pgbench.poll() is None
        finally:
            server.kill()
        output, _ = pgbench.communicate()
    for job in running:
        job.result()
    assert pgbench_survived, output
    return Summary(output).transactions


def kill_during_recovery(server: Server, seconds: float) -> None:
    server.launch()
    time.sleep(seconds)
    server.kill()


@pytest.mark.parametrize("synchronous_commit, kills", [
    pytest.param("on", 3, marks=pytest.mark.concurrent),
    pytest.param("on", 10, marks=pytest.mark.release_only),
    pytest.param("off", 5, marks=pytest.mark.release_only)])
def test_kills_under_load(start_server: Callable[..., Server], synchronous_commit: str,
                          kills: int) -> None:
    server = start_server("--memory", "32MB", "--workers", "3")
    chance = random.Random(kills)
    durable = synchronous_commit == "on"
    quick = [RowClient("rows_a"), RowClient("rows_b"), RowClient("rows_c"), SchemaClient("shape")]
    clients = [*quick, BulkClient("ballast")]
    Pgbench(server).run("--initialize", "--scale=2")
    with server.connect() as connection:
        connection.execute("create table progress (client text primary key, number int)")
        for client in clients:
            client.create(connection)
            connection.execute("insert into progress values (%s, 0)", (client.name,))

    for kill in range(kills):
        before = history_rows(server)
        acknowledged = kill_under_load(server, clients, synchronous_commit, chance.uniform(0, 1.5),
                                       awaited=clients if kill % 3 == 1 else quick)
        for _ in range(kill % 3):
            kill_during_recovery(server, chance.uniform(0.01, 0.3))
        server.start()
        kept = history_rows(server) - before
        assert (acknowledged if durable else 0) <= kept <= acknowledged + PGBENCH_CLIENTS
        assert balances_agree(server)
        with server.connect() as connection:
            for client in clients:
                client.verify(connection, durable)


@pytest.mark.parametrize("crash, expected", [(True, None), (False, 1000)])
def test_unlogged_table_survives_only_a_clean_stop(server: Server, crash: bool,
                                                   expected: Optional[int]) -> None:
    server.sql("create unlogged table scratch (id int primary key)")
    server.sql("insert into scratch select i from generate_series(1, 1000) i")
    server.restart()
    if crash:
        server.sql("update scratch set id = 0 where id = 1")
        server.kill()
        server.start()
    assert server.value("select max(id) from scratch") == expected
    assert server.value("select count(*) from scratch where id = 7") == (0 if crash else 1)
    server.sql("insert into scratch values (0)")


def test_synchronous_commit_makes_earlier_commits_durable(server: Server) -> None:
    with contextlib.closing(server.connect()) as connection:
        connection.execute("create table events (id int)")
        connection.execute("set synchronous_commit = off")
        for event in range(99):
            connection.execute("insert into events values (%s)", (event,))
        connection.execute("set synchronous_commit = on")
        connection.execute("insert into events values (99)")
        server.kill()
    server.start()
    assert server.value("select count(*) from events") == 100


def test_sequence_repeats_no_value(server: Server) -> None:
    server.sql("create sequence tickets")
    taken = []
    for count in (1, 5, 100, 5000, 1):
        taken += server.sql(f"select nextval('tickets') from generate_series(1, {count})")
        server.kill()
        server.start()
    assert taken == sorted(set(taken))


@pytest.mark.parametrize("seconds", [0.005, 0.02, 0.05, 0.1, 0.2])
def test_kill_during_first_start(server: Server, seconds: float) -> None:
    server.stop()
    server.data = server.folder / "fresh"
    kill_during_recovery(server, seconds)
    server.start()
    server.sql("create table works (id int primary key)")
    assert server.value("select count(*) from works") == 0
