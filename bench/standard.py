"""Workloads on pgbench's own tables."""

import contextlib
import statistics
import time
from dataclasses import replace
from functools import partial
from typing import Iterator

from bench.cases import Case, Settings, Workload, holding, load_once
from bench.contestants import NULL, PGBOUNCER, POSTGRES, THRONGDB, Contestant
from bench.measure import Load, Sample, Timing, measure, require
from harness.pgbench import WORKLOADS, history_rows

EVERYONE = (THRONGDB, POSTGRES, PGBOUNCER, NULL)
MEGABYTES_PER_SCALE = 15
TABLES = {"accounts": "abalance", "tellers": "tbalance", "branches": "bbalance"}
READ_ONLY = "select-only.sql"


def loaded_database(contestant: Contestant, scale: int) -> str:
    database = f"scale_{scale}"
    load_once(contestant, database, lambda: contestant.pgbench(database).run(
        "--initialize", "--quiet", f"--scale={scale}"))
    return database


@contextlib.contextmanager
def checking_balances(contestant: Contestant, database: str, moved: list[str]) -> Iterator[None]:
    """The tables in `moved` must change by the sum of the history, and the others not at all."""
    server = contestant.server

    def totals() -> dict[str, int]:
        return {table: server.value(f"select sum({column}) from pgbench_{table}", database)
                for table, column in TABLES.items()}

    for statement in ("truncate pgbench_history", "vacuum pgbench_branches, pgbench_tellers"):
        server.sql(statement, database)
    before = totals()
    yield
    delta = server.value("select coalesce(sum(delta), 0) from pgbench_history", database)
    require(totals() == {table: total + delta * (table in moved)
                         for table, total in before.items()}, "the balances do not add up")


def run(load: Load, scale: int, timing: Timing, contestant: Contestant) -> Sample:
    database = loaded_database(contestant, scale)
    scripts = load.scripts
    load = replace(load, scripts=[WORKLOADS / name for name in scripts], flags=[f"--scale={scale}"])
    if not contestant.stores_data:
        return measure(contestant, database, load, timing)[0]
    if scripts == [READ_ONLY]:
        # Also brings the table into the cache.
        rows = contestant.server.value("select count(abalance) from pgbench_accounts", database)
        require(rows == 100000 * scale, "accounts are missing")
        return measure(contestant, database, load, timing)[0]
    moved = ["accounts"] if scripts == ["simple-update.sql"] else list(TABLES)
    with checking_balances(contestant, database, moved):
        sample, transactions = measure(contestant, database, load, timing)
    if len(scripts) == 1:
        require(history_rows(contestant.server, database) == transactions,
                "the history does not have one row for each commit")
    return sample


def sweep(*scripts: str, protocol: str = "prepared") -> Workload:
    return lambda settings: [
        Case(str(clients), partial(run, Load(scripts=list(scripts), clients=clients,
                                             protocol=protocol), settings.scale, settings.timing),
             EVERYONE, connections=clients) for clients in settings.clients]


def durable(settings: Settings) -> list[Case]:
    load = Load(["tpcb.sql"], 64, synchronous_commit="on")
    return [Case("64", partial(run, load, min(4, settings.scale), settings.timing), connections=64)]


def beyond_memory(settings: Settings) -> list[Case]:
    return [Case("64", partial(run, Load(["tpcb.sql"], 64), settings.scale, settings.timing),
                 connections=64, memory_mb=max(32, settings.scale * MEGABYTES_PER_SCALE // 10))]


def initialize(settings: Settings) -> list[Case]:
    def load(contestant: Contestant) -> Sample:
        with contestant.server.scratch_database() as database:
            start = time.monotonic()
            contestant.pgbench(database, "on").run("--initialize", "--quiet",
                                                   f"--scale={settings.scale}")
            seconds = time.monotonic() - start
            rows = contestant.server.value("select count(*) from pgbench_accounts", database)
            require(rows == 100000 * settings.scale, "accounts are missing")
        return Sample({"seconds": seconds})

    return [Case("pgbench -i", load)]


def endurance(settings: Settings) -> list[Case]:
    """TPC-B for a long time, beside a snapshot that stays open."""
    def endure(contestant: Contestant) -> Sample:
        database = loaded_database(contestant, settings.scale)
        memory: list[tuple[float, float]] = []
        log: list[tuple[float, float]] = []

        def watch(second: float) -> None:
            if not memory or second - memory[-1][0] >= settings.endurance_seconds / 60:
                memory.append((second, contestant.memory_kb() / 1024))
                log.append((second, contestant.log_bytes() / 2**20))

        load = Load([WORKLOADS / "tpcb.sql"], 64, [f"--scale={settings.scale}"])
        timing = replace(settings.timing, seconds=settings.endurance_seconds)
        with (checking_balances(contestant, database, list(TABLES)),
              holding(contestant.server, database, "begin isolation level repeatable read;"
                                                   "select count(*) from pgbench_branches")):
            sample, _ = measure(contestant, database, load, timing, watch)
        rates = [tps for _, tps in sample.series["tps"][timing.warm_up_seconds:]]
        span = max(1, min(60, len(rates) // 4))
        sample.series |= {"memory_mb": memory, "log_mb": log}
        sample.metrics |= {
            "last_to_first": sum(rates[-span:]) / sum(rates[:span]),
            "worst_to_median": min(rates) / statistics.median(rates),
            "memory_mb": memory[-1][1], "log_mb": max(size for _, size in log)}
        return sample

    return [Case("held snapshot", endure, connections=64, once=True)]


SWEEPS: dict[str, Workload] = {
    "tpcb": sweep("tpcb.sql"),
    "select-only": sweep(READ_ONLY),
    "tpcb-simple": sweep("tpcb.sql", protocol="simple"),
    "select-only-simple": sweep(READ_ONLY, protocol="simple"),
    "tpcb-pipelined": sweep("tpcb-pipelined.sql"),
    "tpcb-savepoints": sweep("tpcb-savepoints.sql"),
    "simple-update": sweep("simple-update.sql"),
    "mostly-read": sweep(f"{READ_ONLY}@9", "tpcb.sql@1"),
}
OTHERS: dict[str, Workload] = {
    "tpcb-durable": durable, "endurance": endurance, "beyond-memory": beyond_memory,
    "initialize": initialize,
}
