"""Random paths give the results and the errors that PostgreSQL 18 gives.

Each seed makes 300 cases for each test; `--seeds` sets how many seeds run.
"""

from pathlib import Path
from typing import Callable, Iterator

import psycopg
import pytest

from harness.installations import POSTGRES_18
from harness.servers import Connection, Postgres, Server, Throngdb
from tests.differential.json_paths import JsonPaths

pytestmark = pytest.mark.skipif(not POSTGRES_18.exists(), reason="needs PostgreSQL 18")

CASES = 300
CALLS = ["array(select jsonb_path_query{}(%s, %s, %s, %s)::text)",
         "jsonb_path_query_array{}(%s, %s, %s, %s)::text",
         "jsonb_path_query_first{}(%s, %s, %s, %s)::text",
         "jsonb_path_exists{}(%s, %s, %s, %s)", "jsonb_path_match{}(%s, %s, %s, %s)"]

Case = tuple[str, tuple[object, ...]]


@pytest.fixture(scope="module")
def servers(binary: Path) -> Iterator[tuple[Server, Server]]:
    with Postgres(POSTGRES_18, settings={"fsync": "off"}) as postgres, Throngdb(binary) as ours:
        yield postgres, ours


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    metafunc.parametrize("seed", range(metafunc.config.getoption("--seeds")))


def answer(connection: Connection, query: str, arguments: tuple[object, ...]) -> object:
    try:
        return connection.execute(query, arguments).fetchall()
    except psycopg.Error as error:
        assert error.sqlstate, f"{error}: {arguments}"
        return error.sqlstate, error.diag.message_primary


def compare(pair: tuple[Connection, Connection], make: Callable[[], Case]) -> None:
    differences, valid = [], 0
    for _ in range(CASES):
        case = make()
        expected, actual = (answer(each, *case) for each in pair)
        valid += isinstance(expected, list)
        if actual != expected:
            differences.append(f"{case}\n  expected {expected}\n  got {actual}")
    assert not differences, "\n".join(sorted(differences, key=len)[:10])
    assert valid > CASES // 4


def test_evaluation(pair: tuple[Connection, Connection], seed: int) -> None:
    paths = JsonPaths(seed)
    compare(pair, lambda: ("select " + paths.pick(CALLS[:3] + CALLS).format(""), (
        paths.document(), paths.path(), paths.variables(), paths.pick([True, False]))))


def test_moments(pair: tuple[Connection, Connection], seed: int) -> None:
    paths = JsonPaths(seed)
    compare(pair, lambda: ("select " + CALLS[0].format(paths.pick(["", "_tz", "_tz"])), (
        paths.moments(), paths.moment_path(), "{}", paths.pick([True, False, False]))))


def test_syntax(pair: tuple[Connection, Connection], seed: int) -> None:
    """PostgreSQL drops parentheses that matter, and we keep them."""
    paths = JsonPaths(seed)
    compare(pair, lambda: ("select translate(%s::jsonpath::text, '()', '')", (paths.scrambled(),)))


def test_text_reads_back(pair: tuple[Connection, Connection], seed: int) -> None:
    paths = JsonPaths(seed)
    for _ in range(CASES):
        path = paths.path()
        expected = answer(pair[0], "select %s::jsonpath::text", (path,))
        assert answer(pair[1], "select %s::jsonpath::text::jsonpath::text", (path,)) == expected
