"""Public suites and further client checks that live beside the repository, in ../shared.

pytest collects this folder only when it is named, which .ci/run does if ../shared is there.
"""

import subprocess
import sys
from pathlib import Path

import pytest

from harness import ROOT, syntax
from harness.installations import POSTGRES_18
from harness.servers import Postgres, Server

SHARED = ROOT.parent / "shared"
SUITES = ["isolation/*.spec", "cases/*.spec", "cases/*.sql", "csv/*.csv", "dumps/*/*.sql"]


def run(server: Server, *command: str | Path) -> None:
    done = subprocess.run(command, env=server.environment() | {"VERBOSE": "1"}, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("file", [str(file.relative_to(SHARED)) for pattern in SUITES
                                  for file in sorted((SHARED / "suites").glob(pattern))])
def test_suite(server: Server, file: str) -> None:
    run(server, sys.executable, SHARED / "suites/run", SHARED / file)


@pytest.mark.parametrize("check", ["ledger", "job-queue"])
def test_client(server: Server, check: str) -> None:
    run(server, "bash", SHARED / "clients/run", check)


@pytest.mark.skipif(not POSTGRES_18.exists(), reason="PostgreSQL 18 is not installed")
def test_syntax_of_regression_scripts(server: Server) -> None:
    statements = syntax.corpus((SHARED / "regress/sql").glob("*.sql"))
    assert statements
    with Postgres(POSTGRES_18) as postgres:
        assert not syntax.disagreements(postgres, server, statements)
        valid = syntax.parsable(postgres, statements)
        assert not syntax.disagreements(postgres, server, syntax.mutants(valid, 1, 50_000))
