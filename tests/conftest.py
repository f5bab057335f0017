"""Fixtures for tests that drive a throngdb process from outside.

A test fails if one of its servers draws a sanitizer report or does not exit cleanly.
"""

import contextlib
from pathlib import Path
from typing import Callable, Iterator

import pytest

from harness import ROOT
from harness.servers import Connection, Throngdb


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--binary", type=Path, default=ROOT / "build/release/throngdb",
                     help="the throngdb program to test")
    parser.addoption("--seeds", type=int, default=4,
                     help="for tests/differential and test_mutated_sql.py")


@pytest.fixture(scope="session")
def binary(pytestconfig: pytest.Config) -> Path:
    return Path(pytestconfig.getoption("--binary")).resolve()


@pytest.fixture
def start_server(binary: Path) -> Iterator[Callable[..., Throngdb]]:
    """Call it with further flags for `throngdb serve`."""
    with contextlib.ExitStack() as servers:
        yield lambda *flags, **options: servers.enter_context(Throngdb(binary, *flags, **options))


@pytest.fixture
def server(start_server: Callable[..., Throngdb]) -> Throngdb:
    return start_server()


@pytest.fixture
def connection(server: Throngdb) -> Iterator[Connection]:
    with contextlib.closing(server.connect()) as opened:
        yield opened
