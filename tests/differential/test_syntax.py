"""Whether a statement has a syntax error, and where, compared with PostgreSQL 18."""

from pathlib import Path
from typing import Iterator

import pytest

from harness import ROOT, syntax
from harness.installations import POSTGRES_18
from harness.servers import Postgres, Server, Throngdb

pytestmark = pytest.mark.skipif(not POSTGRES_18.exists(), reason="PostgreSQL 18 is not installed")

MUTANTS_PER_SEED = 5000


@pytest.fixture(scope="module")
def grammars(binary: Path) -> Iterator[tuple[Server, Server]]:
    with Postgres(POSTGRES_18) as postgres, Throngdb(binary) as ours:
        yield postgres, ours


def scripts() -> list[str]:
    return syntax.corpus((ROOT / "tests/sql").rglob("*.sql"))


def rare_forms() -> list[str]:
    lines = Path(__file__).with_name("syntax.sql").read_text().splitlines()
    return [line for line in lines if line and not line.startswith("--")]


def test_statements(grammars: tuple[Server, Server]) -> None:
    assert not syntax.disagreements(*grammars, scripts() + rare_forms())


def test_mutants(grammars: tuple[Server, Server], pytestconfig: pytest.Config) -> None:
    count = pytestconfig.getoption("--seeds") * MUTANTS_PER_SEED
    for statements in scripts(), rare_forms():
        valid = syntax.parsable(grammars[0], statements)
        assert not syntax.disagreements(*grammars, syntax.mutants(valid, 1, count))
