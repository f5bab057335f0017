"""PostgreSQL 15 and throngdb, side by side."""

from pathlib import Path
from typing import Iterator

import pytest

from harness.servers import Connection, Postgres, Server, Throngdb


@pytest.fixture(scope="module")
def servers(binary: Path) -> Iterator[tuple[Server, Server]]:
    with Postgres(settings={"fsync": "off", "jit": "off"}) as postgres, Throngdb(binary) as ours:
        yield postgres, ours


@pytest.fixture
def pair(servers: tuple[Server, Server]) -> Iterator[tuple[Connection, Connection]]:
    postgres, ours = servers
    options = "-c timezone=America/New_York"
    with (postgres.scratch_database() as first, postgres.connect(first, options=options) as oracle,
          ours.scratch_database() as second, ours.connect(second, options=options) as subject):
        yield oracle, subject
