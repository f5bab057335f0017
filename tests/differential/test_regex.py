"""Random regular expressions give the matches, groups and SQLSTATEs that PostgreSQL 15 gives.

Each seed makes 300 expressions for each test; `--seeds` sets how many seeds run.
"""

from typing import Any, Callable

import psycopg
import pytest

from harness.servers import Connection
from tests.differential.patterns import Patterns

EXPRESSIONS = 300
COLLATIONS = ["C", "C.utf8", "und-x-icu"]

MATCHES = r"""
    select regexp_like(t, p, f), array(select regexp_matches(t, p, f || 'g')::text),
           regexp_replace(t, p, '<\&>', f || 'g'), regexp_split_to_array(t, p, f),
           regexp_instr(t, p, 2, 1, 1, f, 1)
    from (select unnest(%s::text[]) collate "{}" t, %s::text p, %s::text f) s"""
SIMILAR = """
    select t similar to p escape '#', substring(t similar p escape '#'), similar_to_escape(p)
    from (select unnest(%s::text[]) t, %s::text p) s"""

Case = tuple[str, tuple[Any, ...]]


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", range(metafunc.config.getoption("--seeds")))


def answer(connection: Connection, query: str, arguments: tuple[Any, ...]) -> object:
    try:
        return connection.execute(query, arguments).fetchall()
    except psycopg.Error as error:
        assert error.sqlstate, f"{error}: {arguments}"
        return error.sqlstate


def compare(pair: tuple[Connection, Connection], make: Callable[[], Case]) -> None:
    oracle, subject = pair
    oracle.execute("set statement_timeout = '500ms'")  # Some expressions take it hours.
    differences, valid = [], 0
    for _ in range(EXPRESSIONS):
        query, arguments = make()
        expected = answer(oracle, query, arguments)
        if expected == "57014":
            continue
        valid += isinstance(expected, list)
        if (actual := answer(subject, query, arguments)) != expected:
            differences.append(f"{arguments}\n  expected {expected}\n  got {actual}")
    assert not differences, "\n".join(sorted(differences, key=len)[:10])
    assert valid > EXPRESSIONS // 3


def test_matches(pair: tuple[Connection, Connection], seed: int) -> None:
    patterns = Patterns(seed)

    def make() -> Case:
        expression = patterns.expression()
        return (MATCHES.format(patterns.random.choice(COLLATIONS)),
                ([patterns.text() for _ in range(4)], expression, patterns.flags()))

    compare(pair, make)


def test_syntax(pair: tuple[Connection, Connection], seed: int) -> None:
    patterns = Patterns(seed)
    compare(pair, lambda: (MATCHES.format("C"), (
        [patterns.text("ab(){}*+?|^$-1,] \n") for _ in range(4)], patterns.scrambled(),
        patterns.random.choice(["", "", "", "b", "e", "q", "x", "qx"]))))


def test_similar_to(pair: tuple[Connection, Connection], seed: int) -> None:
    patterns = Patterns(seed)
    compare(pair, lambda: (SIMILAR, ([patterns.text("ab%.#") for _ in range(4)],
                                     patterns.similar())))


@pytest.mark.parametrize("collation", COLLATIONS)
def test_classes_and_case(pair: tuple[Connection, Connection], collation: str) -> None:
    """Over blocks that Unicode filled long ago, so that the libraries' versions do not matter."""
    blocks = [(1, 0x250), (0x370, 0x530), (0x660, 0x670), (0x2000, 0x2070), (0x2150, 0x2180),
              (0x3000, 0x3040), (0x1D7CE, 0x1D7D8)]
    text = "".join(chr(code) for block in blocks for code in range(*block))
    names = "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit"
    query = f"""select regexp_replace(%s collate "{collation}", %s, '', %s)"""
    for expression in [*(f"[^[:{name}:]]" for name in names.split()), r"[\W]", r"\y.", "[à-ž]",
                       "[^α-ω]", "É|Σ|İ|ſ|ß|я", r"(.)\1"]:
        for flags in "g", "gi":
            expected, actual = (answer(each, query, (text, expression, flags)) for each in pair)
            assert isinstance(expected, list) and actual == expected, (expression, flags)
