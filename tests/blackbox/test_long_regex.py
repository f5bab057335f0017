"""Regular expressions over long texts. An engine that backtracks, or that scans the rest of the
text for each match, would need from minutes to ages for these.
"""

import random
import re

import psycopg
import pytest

from harness.servers import Connection

LENGTH = 100_000


@pytest.mark.parametrize("expression, expected", [
    (r"repeat('a', 60) || '!' ~ '^(\w+\s?)+\M$'", False),
    (r"repeat('ab ', N) ~ '^(\w+\M ?)*$'", True),
    (r"regexp_count(repeat('a', N), 'a*b|a')", LENGTH),
    (r"regexp_count(repeat('é', N), 'é.*y|')", LENGTH + 1),
    (r"regexp_count(repeat('a', N) || 'b', '(?<=^a*)a(?=a*b)')", LENGTH),
    (r"regexp_match(repeat('a', N), '(a*b|a)*')", ["a"]),
    (r"regexp_match(repeat('a', N) || 'cd', '(a*b|aa|a|ac)*d')", ["ac"]),
    (r"length(regexp_replace(repeat('aab', N / 4), '(.)\1+', '\1', 'g'))", LENGTH // 2),
    (r"""regexp_count(repeat('"a" ', N / 4), '(["|]).*?\1')""", LENGTH // 4),
    (r"'ab' || repeat(' ab', N / 4) ~ '^(\w+)( \1)+$'", True),
])
def test_long_text(connection: Connection, expression: str, expected: object) -> None:
    query = "select " + expression.replace("N", str(LENGTH))
    assert connection.execute(query).fetchone() == (expected,)


def test_more_states_than_the_table_holds(connection: Connection) -> None:
    text = "".join(random.Random(1).choices("ab" * 20 + "c", k=60_000))
    for expression in "a[ab]{17}c", "c[abc]{17}a":
        found = connection.execute("select m[1] from regexp_matches(%s, %s, 'g') m",
                                   (text, expression))
        assert [row[0] for row in found] == re.findall(expression, text)


def test_many_distinct_characters(connection: Connection) -> None:
    words = [chr(0x4E00 + n) + chr(0x5E00 + n) for n in range(300)]
    query = "select regexp_count(%s, %s)"
    assert connection.execute(query, (" ".join(words), "|".join(words[::2]))).fetchone() == (150,)


@pytest.mark.parametrize("expression", [
    r"repeat('a', 2000000) ~ (repeat('a', 50000) || 'b')",
    r"(select string_agg(n::text, '') from generate_series(1, 500) n)"
    r" ~ '^(.*)(.*)(.*)(.*)\4\3\2\1$'",
])
def test_cancelled(connection: Connection, expression: str) -> None:
    connection.execute("set statement_timeout = '300ms'")
    with pytest.raises(psycopg.errors.QueryCanceled):
        connection.execute("select " + expression)


def test_deep_nesting_is_an_error(connection: Connection) -> None:
    with pytest.raises(psycopg.errors.StatementTooComplex):
        connection.execute("select 'a' ~ (repeat('(', 400000) || repeat(')', 400000))")
