"""Real drivers, ORMs and tools work unchanged. Each check_*.py is a program of many steps."""

import subprocess
import sys
from pathlib import Path

import pytest

from harness import ROOT
from harness.installations import POSTGRES_15, Installation, installed
from harness.servers import Server

CHECKS = sorted(path.stem for path in Path(__file__).parent.glob("check_*.py"))
CONCURRENT = ["check_job_queue", "check_ledger", "check_pgbouncer", "check_sysbench"]
USING_CLIENT_PROGRAMS = ["check_pg_dump_round_trip", "check_psql_describe"]


@pytest.mark.parametrize("check, version", [
    pytest.param(check, version, id=f"{check}-{version.version()}",
                 marks=[pytest.mark.concurrent] * (check in CONCURRENT))
    for check in CHECKS
    for version in (installed() if check in USING_CLIENT_PROGRAMS else [POSTGRES_15])])
def test_client(server: Server, check: str, version: Installation) -> None:
    done = subprocess.run([sys.executable, "-m", f"tests.clients.{check}"], cwd=ROOT, text=True,
                          env=server.environment() | {"PG_CLIENT_BIN": str(version.prefix / "bin")},
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    assert done.returncode == 0, done.stdout
