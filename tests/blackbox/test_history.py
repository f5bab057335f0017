"""Clients append to lists while the server is killed; what they saw must fit their level."""

import contextlib
import itertools
import random
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Callable, Iterator

import psycopg
import pytest

from harness.history import Append, Lists, Outcome, Read, Transaction, anomalies
from harness.servers import Connection, Postgres, Server

CLIENTS = 8
KILLS = 3
TRANSACTIONS_BETWEEN_KILLS = 700
ACTIVE_LISTS = 6
TRANSACTIONS_PER_NEW_LIST = 20
CONFLICTS = (psycopg.errors.SerializationFailure, psycopg.errors.DeadlockDetected)


class Recorder:
    def __init__(self, server: Server, isolation: str) -> None:
        self.server = server
        self.isolation = isolation
        self.history: list[Transaction] = []
        self.values = itertools.count()

    def record(self) -> tuple[list[Transaction], Lists]:
        self.server.sql("create table lists (key int primary key, items text not null)")
        for _ in range(KILLS):
            self._run_until_kill()
            self.server.start()
        assert sum(each.outcome is Outcome.COMMITTED for each in self.history) > 200
        return self.history, {key: parse(items)
                              for key, items in self.server.sql("select key, items from lists")}

    def _run_until_kill(self) -> None:
        goal = len(self.history) + TRANSACTIONS_BETWEEN_KILLS
        connections = [self.server.connect(options="-c deadlock_timeout=10")
                       for _ in range(CLIENTS)]
        with ThreadPoolExecutor(CLIENTS) as pool:
            try:
                clients = [pool.submit(self._client, *each) for each in enumerate(connections)]
                while len(self.history) < goal and not any(each.done() for each in clients):
                    time.sleep(0.02)
            finally:
                self.server.kill()
        for client in clients:
            client.result()

    def _client(self, number: int, connection: Connection) -> None:
        chance = random.Random(f"{number} {len(self.history)}")
        with contextlib.closing(connection):
            try:
                while True:
                    transaction = Transaction(number, outcome=Outcome.ABORTED)
                    self.history.append(transaction)
                    self._attempt(transaction, connection, chance)
            except psycopg.Error as error:
                if error.sqlstate or not connection.broken:
                    raise

    def _attempt(self, transaction: Transaction, connection: Connection,
                 chance: random.Random) -> None:
        try:
            connection.execute(f"begin isolation level {self.isolation}")
            for _ in range(chance.randint(1, 4)):
                transaction.steps += self._step(connection, chance)
            if chance.random() < 0.95:
                transaction.outcome = Outcome.UNKNOWN
                connection.execute("commit")
                transaction.outcome = Outcome.COMMITTED
        except CONFLICTS:
            transaction.outcome = Outcome.ABORTED
        connection.rollback()

    def _step(self, connection: Connection, chance: random.Random) -> list[Append | Read]:
        key = len(self.history) // TRANSACTIONS_PER_NEW_LIST + chance.randrange(ACTIVE_LISTS)
        kind = chance.random()
        if kind < 0.5:
            keys = range(key, key + (1 if kind < 0.4 else 3))
            condition = f"= {key}" if len(keys) == 1 else f"between {key} and {keys[-1]}"
            rows = connection.execute(f"select key, items from lists where key {condition}")
            found = {key: parse(items) for key, items in rows}
            return [Read(key, found.get(key, ())) for key in keys]
        if kind < 0.55:
            connection.execute("savepoint attempt")
            self._append(connection, key)
            connection.execute("rollback to attempt")
            return []
        return [self._append(connection, key)]

    def _append(self, connection: Connection, key: int) -> Append:
        value = next(self.values)
        row = (f" {value}", key)
        if not connection.execute("update lists set items = items || %s where key = %s",
                                  row).rowcount:
            connection.execute("insert into lists (items, key) values (%s, %s) on conflict (key)"
                               " do update set items = lists.items || excluded.items", row)
        return Append(key, value)


def parse(items: str) -> tuple[int, ...]:
    return tuple(map(int, items.split()))


@pytest.fixture(params=[pytest.param("throngdb", marks=pytest.mark.concurrent),
                        pytest.param("postgres", marks=pytest.mark.release_only)])
def subject(request: pytest.FixtureRequest,
            start_server: Callable[..., Server]) -> Iterator[Server]:
    """PostgreSQL is tested too, to show that the checker demands no more than it gives."""
    if request.param == "throngdb":
        yield start_server("--workers", "4")
    else:
        with Postgres() as postgres:
            yield postgres


@pytest.mark.parametrize("isolation, stricter", [
    ("read committed", "repeatable read"), ("repeatable read", "serializable"),
    ("serializable", None)])
def test_history(subject: Server, isolation: str, stricter: str | None) -> None:
    history, final = Recorder(subject, isolation).record()
    assert anomalies(history, final, isolation) == []
    if stricter:
        assert anomalies(history, final, stricter), "the clients did not overlap enough to tell"
