"""Definitions that use jsonpath and SQL/JSON survive a restart, and pg_dump in either direction."""

import subprocess
from pathlib import Path
from typing import Callable

import pytest

from harness.installations import POSTGRES_15, POSTGRES_18, Installation
from harness.servers import Endpoint, Postgres, Throngdb

SCRIPT = Path(__file__).with_name("json_features.sql").read_text()
QUESTIONS = ["insert into orders values ('{\"id\": 9, \"lines\": [{}]}') returning orders::text",
             "select r::text from orders r order by 1", "select r::text from lines r order by 1",
             "select r::text from summaries r", "select indexdef from pg_indexes"
             " where tablename = 'orders' order by 1", "select label_of('{}')"]


def load(server: Endpoint, script: str) -> None:
    subprocess.run([POSTGRES_15.program("psql"), "-Xq", "-v", "ON_ERROR_STOP=1"], input=script,
                   env=server.environment(), text=True, stdout=subprocess.DEVNULL, check=True)


def dump(server: Endpoint, version: Installation) -> str:
    script = subprocess.check_output([version.program("pg_dump")], env=server.environment(),
                                     text=True)
    return "".join(line for line in script.splitlines(True) if "restrict " not in line)


def answers(server: Endpoint) -> list[object]:
    return [server.sql(question) for question in QUESTIONS]


def test_own_dump_restores(start_server: Callable[..., Throngdb]) -> None:
    source, copy = start_server(), start_server()
    load(source, SCRIPT)
    source.restart()
    load(copy, dump(source, POSTGRES_15))
    assert dump(copy, POSTGRES_15) == dump(source, POSTGRES_15)
    assert answers(copy) == answers(source)


@pytest.mark.skipif(not POSTGRES_18.exists(), reason="PostgreSQL 18 is not installed")
@pytest.mark.parametrize("from_postgres", [True, False])
def test_dump_crosses_over(server: Throngdb, from_postgres: bool) -> None:
    with Postgres(POSTGRES_18) as postgres:
        pair: list[Endpoint] = [postgres, server]
        source, copy = pair if from_postgres else reversed(pair)
        load(source, SCRIPT)
        load(copy, dump(source, POSTGRES_18))
        assert answers(copy) == answers(source)
