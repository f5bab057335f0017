"""Unmodified pgbench, in every installed version, leaves the data that it should."""

from pathlib import Path
from typing import Iterator

import psycopg
import pytest

from harness.installations import Installation, installed
from harness.pgbench import WORKLOADS, Pgbench, balances_agree, history_rows
from harness.servers import Server, Throngdb

CLIENTS = 8
TRANSACTIONS_EACH = 40
TOTAL = CLIENTS * TRANSACTIONS_EACH
LOAD = ("--no-vacuum", "--scale=1", "--jobs=2", f"--client={CLIENTS}",
        f"--transactions={TRANSACTIONS_EACH}")
MODES = ["simple", "extended", "prepared"]

each_version = pytest.mark.parametrize("version", installed(), ids=Installation.version)


@pytest.fixture(scope="module")
def loaded(binary: Path) -> Iterator[Server]:
    """Shared, so every test leaves the balances in agreement."""
    with Throngdb(binary, "--workers", "4") as server:
        Pgbench(server).run("--initialize")
        yield server


@each_version
@pytest.mark.parametrize("flags", [
    "--init-steps=dtgvp", "--init-steps=dtGvp", "--unlogged-tables", "--init-steps=dtpg",
    "--foreign-keys --fillfactor=80"])
def test_initialize(server: Server, version: Installation, flags: str) -> None:
    pgbench = Pgbench(server, version)
    pgbench.run("--initialize", *flags.split())
    assert server.sql("select count(*), min(aid), max(aid), sum(aid), sum(bid), sum(abalance)"
                      " from pgbench_accounts") == [(100000, 1, 100000, 5000050000, 100000, 0)]
    assert server.value("select count(*) from pgbench_tellers") == 10
    with pytest.raises(psycopg.errors.UniqueViolation):
        server.sql("insert into pgbench_accounts (aid) values (54321)")
    summary = pgbench.run("--transactions=20")
    assert "scaling factor: 1\n" in summary.text
    assert history_rows(server) == 20
    assert balances_agree(server)


@pytest.mark.concurrent
@pytest.mark.parametrize("method", ["range", "hash"])
def test_partitions(server: Server, method: str) -> None:
    pgbench = Pgbench(server)
    pgbench.run("--initialize", "--foreign-keys", "--partitions=7", f"--partition-method={method}")
    assert server.sql("select count(*), sum(aid), count(distinct tableoid)"
                      " from pgbench_accounts") == [(100000, 5000050000, 7)]
    for mode in MODES:
        summary = pgbench.run(*LOAD, f"--protocol={mode}")
        assert f"partition method: {method}\npartitions: 7\n" in summary.text
    assert history_rows(server) == len(MODES) * TOTAL
    assert balances_agree(server)


def test_initialize_replaces_earlier_tables(server: Server) -> None:
    pgbench = Pgbench(server)
    pgbench.run("--initialize")
    pgbench.run("--transactions=20")
    pgbench.run("--initialize", "--scale=2")
    assert history_rows(server) == 0
    assert server.sql("select count(*), sum(abalance) from pgbench_accounts") == [(200000, 0)]
    assert "scaling factor: 2\n" in pgbench.run("--transactions=1").text


@pytest.mark.concurrent
@each_version
@pytest.mark.parametrize("script, mode", [
    *((script, mode) for script in ["tpcb-like", "tpcb.sql", "tpcb-savepoints.sql"]
      for mode in MODES),
    ("tpcb-pipelined.sql", "extended"), ("tpcb-pipelined.sql", "prepared")])
def test_tpcb(loaded: Server, version: Installation, script: str, mode: str) -> None:
    before = history_rows(loaded)
    summary = Pgbench(loaded, version).run(*LOAD, f"--protocol={mode}", script_flag(script))
    assert summary.transactions == TOTAL
    assert history_rows(loaded) == before + TOTAL
    assert balances_agree(loaded)


@pytest.mark.concurrent
@each_version
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("script", ["select-only", "select-only.sql"])
def test_select_only(loaded: Server, version: Installation, script: str, mode: str) -> None:
    summary = Pgbench(loaded, version).run(*LOAD, f"--protocol={mode}", script_flag(script))
    assert summary.transactions == TOTAL


@pytest.mark.concurrent
@each_version
def test_simple_update(server: Server, version: Installation) -> None:
    pgbench = Pgbench(server, version)
    pgbench.run("--initialize")
    for mode in MODES:
        for script in ["simple-update", "simple-update.sql"]:
            pgbench.run(*LOAD, f"--protocol={mode}", script_flag(script))
    assert history_rows(server) == 6 * TOTAL
    assert (server.sql("select aid, abalance from pgbench_accounts where abalance <> 0 order by 1")
            == server.sql("select aid, sum(delta) from pgbench_history"
                          " group by aid having sum(delta) <> 0 order by 1"))


@pytest.mark.concurrent
@pytest.mark.parametrize("synchronous_commit", ["on", "off"])
@pytest.mark.parametrize("flags", ["--client=200 --transactions=5", "--connect"])
def test_many_connections(loaded: Server, flags: str, synchronous_commit: str) -> None:
    before = history_rows(loaded)
    summary = Pgbench(loaded, synchronous_commit=synchronous_commit).run(*LOAD, *flags.split())
    assert history_rows(loaded) == before + summary.transactions
    assert balances_agree(loaded)


@pytest.mark.concurrent
@pytest.mark.parametrize("isolation", ["repeatable read", "serializable"])
def test_retries_after_conflicts(loaded: Server, isolation: str, tmp_path: Path) -> None:
    script = tmp_path / "tpcb.sql"
    script.write_text((WORKLOADS / "tpcb.sql").read_text().replace(
        "BEGIN", f"BEGIN ISOLATION LEVEL {isolation}"))
    before = history_rows(loaded)
    Pgbench(loaded).run(*LOAD, "--max-tries=100000", f"--file={script}")
    assert history_rows(loaded) == before + TOTAL
    assert balances_agree(loaded)


def script_flag(script: str) -> str:
    return f"--file={WORKLOADS / script}" if script.endswith(".sql") else f"--builtin={script}"
