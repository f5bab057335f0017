"""Random statements give the rows, column types and SQLSTATEs that PostgreSQL 15 gives.

Each seed makes 500 statements; `--seeds` sets how many seeds run.
"""

import itertools
import random
from collections import Counter
from decimal import Decimal
from typing import Iterable

import psycopg
import pytest

from harness.servers import Connection
from tests.differential.counted_calls import COUNTER, counted_statement
from tests.differential.migrations import DESCRIPTION, SETUP, Migrator
from tests.differential.objects import Architect
from tests.differential.queries import Generator
from tests.differential.scalars import scalar_query
from tests.differential.writes import Writer

STATEMENTS = 500
NUMERIC_OID = 1700
FIRST_USER_OID = 16384


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    metafunc.parametrize("seed", range(metafunc.config.getoption("--seeds")))


def answer(connection: Connection, statement: str, ordered: bool, exact: bool) -> object:
    """Unless `exact`, 1.0 equals 1.00: which of the two stands for a group is up to the plan."""
    try:
        result = connection.execute(statement, prepare=False).pgresult
    except psycopg.Error as error:
        assert error.sqlstate, f"{error}: {statement}"
        return error.sqlstate
    assert result
    types = [min(result.ftype(column), FIRST_USER_OID) for column in range(result.nfields)]

    def cell(text: bytes | None, type_oid: int) -> object:
        if text is None or exact or type_oid != NUMERIC_OID:
            return text
        return Decimal(text.decode())

    rows = [tuple(cell(result.get_value(row, column), oid) for column, oid in enumerate(types))
            for row in range(result.ntuples)]
    return types, rows if ordered else Counter(rows)


def compare(pair: tuple[Connection, Connection], statements: Iterable[tuple[str, bool]],
            exact: bool) -> None:
    differences = []
    for statement, ordered in statements:
        expected, actual = (answer(connection, statement, ordered, exact) for connection in pair)
        if actual != expected:
            differences.append(f"{statement}\n  expected {expected!s:.400}\n  got {actual!s:.400}")
            if statement.startswith(("create", "insert", "update", "delete")):
                break
    if differences:
        pytest.fail(f"{len(differences)} differ, the shortest first:\n"
                    + "\n".join(sorted(differences, key=len)[:20]), pytrace=False)


def test_queries(pair: tuple[Connection, Connection], seed: int) -> None:
    architect = Architect(random.Random(seed), pair[0])
    generator = Generator(architect.random, architect.schema)
    changes: list[str] = []
    has_rows: list[bool] = []

    def run(statement: str, ordered: bool = False) -> None:
        expected, actual = (answer(each, statement, ordered, exact=False) for each in pair)
        if actual != expected:
            pytest.fail(";\n".join([*changes, statement])
                        + f";\nexpected {expected!s:.400}\ngot {actual!s:.400}", pytrace=False)
        if statement.startswith(("select", "with", "(")):
            has_rows.append(isinstance(expected, tuple) and len(expected[1]) > 0)
        else:
            changes.append(statement)

    for statement in itertools.chain(COUNTER, architect.create()):
        run(statement)
    for _ in range(STATEMENTS):
        if generator.chance(0.04):
            for statement in architect.alter():
                run(statement)
        if generator.chance(0.08):
            run(counted_statement(generator))
            run("values (ticks())")
        else:
            run(*generator.statement())
    run("table audit")
    assert sum(has_rows) > len(has_rows) / 2, "most queries must return rows"


def test_writes(pair: tuple[Connection, Connection], seed: int) -> None:
    writer = Writer(seed)
    for statement in [*writer.schema(), *writer.statements(STATEMENTS)]:
        compare(pair, [(statement, False)], exact=True)


def test_scalars(pair: tuple[Connection, Connection], seed: int) -> None:
    chance = random.Random(seed)
    compare(pair, ((scalar_query(chance), True) for _ in range(STATEMENTS)), exact=True)


def test_migrations(pair: tuple[Connection, Connection], seed: int) -> None:
    migrator = Migrator(seed, pair[0])
    history: list[str] = []

    def run(statement: str) -> bool:
        """Of several faults in one statement either server may name any, so codes may differ."""
        history.append(statement)
        expected, actual = (answer(each, statement, ordered=False, exact=True) for each in pair)
        failed = isinstance(expected, str)
        if actual != expected and not (failed and isinstance(actual, str) and actual != "XX000"):
            pytest.fail(";\n".join(history) + f"\nexpected {expected}\ngot {actual}", pytrace=False)
        return not failed

    for statement in SETUP:
        run(statement)
    for _ in range(STATEMENTS // 20):
        run("begin")
        for _ in range(migrator.pick([1, 4, 10])):
            run("savepoint step")
            if not run(migrator.statement()) or migrator.random.random() < 0.1:
                run("rollback to step")
        run(migrator.pick(["commit", "commit", "commit", "rollback"]))
        for query in DESCRIPTION + [f"table {name}" for name in migrator.relations("rv")]:
            run(query)
            history.pop()
