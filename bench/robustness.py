"""How cost grows with the size of one job, and what a bad neighbour does to the others."""

import contextlib
import statistics
import time
from functools import partial
from typing import Callable

from bench.cases import Case, Settings, Workload
from bench.contestants import THRONGDB, Contestant
from bench.measure import Sample

# Each gives the statement for a size, and is measured at that and at a tenth of it: the best
# of three runs each.
JOBS: dict[str, tuple[Callable[[int], str], int]] = {
    "insert": (lambda size: "insert into t values " + ",".join(
        f"({row}, 'note')" for row in range(size)), 100_000),
    "in list": (lambda size: "select count(*) from generate_series(1, 1000) g where g in (" +
                ",".join(map(str, range(size))) + ")", 100_000),
    "value": (lambda size: f"insert into t values (1, '{'x' * size}'); table t", 100_000_000),
    "savepoints": (lambda size: "begin;" + "".join(
        f"savepoint s; insert into t values ({row});" for row in range(size)) + "commit", 100_000),
}
NEIGHBOURS = {
    "none": b"select",
    "not reading": b"select repeat('x', 1000) from generate_series(1, 1e9::int)",
    "long scan": b"select count(*) from generate_series(1, 1e15::bigint)",
    "long sort": b"select g from generate_series(1, 1e9::int) g order by md5(g::text)",
}


def growth(settings: Settings) -> list[Case]:
    def run(statement: Callable[[int], str], size: int, contestant: Contestant) -> Sample:
        server = contestant.server

        def milliseconds(text: bytes) -> float:
            with server.scratch_database() as database, server.connect(database) as connection:
                connection.execute("create table t (id int primary key, note text)")
                start = time.monotonic()
                # Through libpq alone: psycopg would spend longer on the results than the server.
                result = connection.pgconn.exec_(text)
                assert not result.error_message, result.error_message
                return (time.monotonic() - start) * 1000

        small, large = (min(map(milliseconds, [statement(each).encode()] * 3))
                        for each in (size // 10, size))
        return Sample({"query_ms": large, "time_ratio": large / small})

    return [Case(name, partial(run, *job), [THRONGDB]) for name, job in JOBS.items()]


def neighbours(settings: Settings) -> list[Case]:
    def run(statement: bytes, contestant: Contestant) -> Sample:
        server = contestant.server
        latencies = []
        with server.scratch_database() as database, contextlib.ExitStack() as connections:
            # Connections go to the workers in turn, so each worker gets a neighbour.
            workers = int(server.value("show workers"))
            for _ in range(workers):
                neighbour = connections.enter_context(contextlib.closing(server.connect(database)))
                neighbour.pgconn.send_query(statement)
            client = connections.enter_context(server.connect(database))
            end = time.monotonic() + settings.timing.seconds
            while (start := time.monotonic()) < end:
                client.execute("select 1")
                latencies.append((time.monotonic() - start) * 1000)
            busy = server.value("select count(*) - 1 from pg_stat_activity where state = 'active'")
            assert busy == (0 if statement == NEIGHBOURS["none"] else workers), "a neighbour ended"
        return Sample({"p99_ms": statistics.quantiles(latencies, n=100)[-1]})

    return [Case(name, partial(run, sql), [THRONGDB]) for name, sql in NEIGHBOURS.items()]


ROBUSTNESS: dict[str, Workload] = {"growth": growth, "neighbours": neighbours}
