"""sysbench's OLTP workloads, and single large queries."""

import re
import subprocess
import time
from functools import partial

from bench.cases import Case, Settings, Workload, load_once
from bench.contestants import Contestant
from bench.measure import Sample, require
from harness.servers import HOST

SYSBENCH_THREADS = (8, 256)
QUERY_ROWS = 1000000
# Each with its right answer.
QUERIES = {
    "group by": ("select count(*) from (select category, sum(amount), count(*) from facts"
                 " group by category) as groups", 1000),
    "hash join": ("select count(*) from facts a join facts b on a.id = b.amount", QUERY_ROWS),
    "sort": (f"select amount from facts order by amount offset {QUERY_ROWS - 1}", QUERY_ROWS - 1),
}


def sysbench(test: str) -> Workload:
    def run(threads: int, settings: Settings, contestant: Contestant) -> Sample:
        server = contestant.server
        rows = 10000 * settings.scale
        database = f"sysbench_{rows}"

        def call(*flags: str) -> str:
            done = subprocess.run(
                ["sysbench", test, "--db-driver=pgsql", f"--pgsql-host={HOST}",
                 f"--pgsql-port={server.port}", "--pgsql-user=postgres", f"--pgsql-db={database}",
                 f"--table-size={rows}", "--rand-type=uniform", *flags],
                text=True, capture_output=True, check=False,
                env=server.environment() | {"PGOPTIONS": "-c synchronous_commit=off"})
            require(done.returncode == 0, f"sysbench failed:\n{done.stdout[-2000:]}")
            return done.stdout

        load_once(contestant, database, lambda: call("prepare"))
        server.sql("vacuum analyze sbtest1", database)
        call(f"--threads={threads}", f"--time={settings.timing.warm_up_seconds}", "run")
        report = call(f"--threads={threads}", f"--time={settings.timing.seconds}",
                      "--percentile=99", "run")
        require(server.value("select count(*) from sbtest1", database) == rows,
                "rows were lost or doubled")
        [tps] = re.findall(r"transactions: +\d+ +\(([\d.]+) per sec", report)
        [p99_ms] = re.findall(r"99th percentile: +([\d.]+)", report)
        return Sample({"tps": float(tps), "p99_ms": float(p99_ms)})

    return lambda settings: [
        Case(str(threads), partial(run, threads, settings), connections=2 * threads)
        for threads in SYSBENCH_THREADS]


def large_queries(settings: Settings) -> list[Case]:
    def run(query: str, answer: int, contestant: Contestant) -> Sample:
        server = contestant.server
        with server.scratch_database() as database, server.connect(database) as connection:
            connection.execute("create table facts (id int, category int, amount int, note text)")
            connection.execute(
                f"insert into facts select i, i % 1000, i::bigint * 7919 % {QUERY_ROWS}, 'note'"
                f" from generate_series(0, {QUERY_ROWS - 1}) i")
            connection.execute("vacuum analyze facts")
            connection.execute("set max_parallel_workers_per_gather = 0")
            connection.execute("set work_mem = '256MB'")
            connection.execute(query)
            start = time.monotonic()
            rows = connection.execute(query).fetchall()
            elapsed_ms = (time.monotonic() - start) * 1000
        require(rows == [(answer,)], f"wrong answer: {rows}")
        return Sample({"query_ms": elapsed_ms})

    return [Case(name, partial(run, *query)) for name, query in QUERIES.items()]


APPLICATIONS: dict[str, Workload] = {
    "sysbench-read-write": sysbench("oltp_read_write"),
    "sysbench-point-select": sysbench("oltp_point_select"),
    "large-queries": large_queries,
}
