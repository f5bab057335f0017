"""Asks two servers what their grammars make of a statement, without running it."""

import contextlib
import random
import re
from pathlib import Path
from typing import Iterable, Iterator, Optional

from harness import wire
from harness.servers import Endpoint

TOKEN = re.compile(r"""
    \s+ | --[^\n]* | /\*.*?\*/ | \\[^\n]*
  | (?P<sql> [eE]'(?:[^'\\]|\\.|'')*' | (?:[uU]&|[bBxXnN])?(?:'[^']*')+ | (?:[uU]&)?(?:"[^"]*")+
           | (?P<tag>\$(?:[^\W\d]\w*)?\$).*?(?P=tag)
           | \d+\.\d+ | [\w$]+ | :: | [-+*<>=~!@#%^&|?]+ | . )
""", re.VERBOSE | re.DOTALL)

# A syntax error anywhere in a query comes before this one, which keeps the rest from running.
GUARD = "select 1/0;"
DIVISION_BY_ZERO = "22012"
SYNTAX_ERROR = "42601"

# PostgreSQL 18 restricts where these may be names. We do not, so that 15's SQL still parses.
LATER_RESERVED = re.compile(r"\b(system_user|json(_\w+)?|merge_action)\b", re.IGNORECASE)
LATER_UNRESERVED = """absent conditional empty enforced error format indent keep keys nested objects
    omit path period plan quotes scalar source string target unconditional virtual""".split()

Verdict = Optional[tuple[str, str, str]]  # SQLSTATE, position and message; None if it parses.


def statements_of(script: Path) -> Iterator[str]:
    """Cuts a psql script at its semicolons. What that cuts wrongly is as good a case as any."""
    text = script.read_text(errors="replace")
    start, previous, depth, is_atomic = None, "", 0, False
    for match in TOKEN.finditer(text):
        token = (match["sql"] or "").lower()
        if match[0].startswith("\\"):
            start, depth = None, 0
        if not token:
            continue
        start = match.start() if start is None else start
        depth = max(depth + (token == "(") - (token == ")"), 0)
        is_atomic = (previous, token) == ("begin", "atomic") or (
            is_atomic and (previous, token) not in ((";", "end"), ("atomic", "end")))
        previous = token
        if token == ";" and not is_atomic and (depth == 0 or text[match.end():][:1] == "\n"):
            yield text[start:match.end()]
            start, depth = None, 0


def corpus(scripts: Iterable[Path]) -> list[str]:
    return list(dict.fromkeys(each for script in sorted(scripts) for each in statements_of(script)))


def mutants(statements: list[str], seed: int, count: int) -> Iterator[str]:
    """Statements with one token dropped, doubled, swapped with the next, or taken from another."""
    chance = random.Random(seed)

    def pick() -> list[str]:
        return [match["sql"] for match in TOKEN.finditer(chance.choice(statements)) if match["sql"]]

    for _ in range(count):
        tokens = pick()
        at = chance.randrange(len(tokens))
        this, following, foreign = tokens[at:at + 1], tokens[at + 1:at + 2], [chance.choice(pick())]
        tokens[at:at + 2] = chance.choice([following, this * 2 + following, following + this,
                                           foreign + following, foreign + this + following])
        yield " ".join(tokens)


@contextlib.contextmanager
def connect(server: Endpoint) -> Iterator[wire.Wire]:
    with contextlib.closing(wire.Wire(server)) as connection:
        connection.ask(wire.startup(server))
        yield connection


def verdict(connection: wire.Wire, statement: str) -> Verdict:
    connection.error = {}
    connection.ask(wire.query(GUARD + statement))
    error = connection.error
    if error["C"] == DIVISION_BY_ZERO:
        return None
    # Other errors of the grammar are worded and placed as in PostgreSQL 15.
    is_syntax = error["C"] == SYNTAX_ERROR
    return (error["C"], error.get("P", ""), error["M"]) if is_syntax else (error["C"], "", "")


def is_lenient(statement: str, expected: Verdict, actual: Verdict) -> bool:
    """Whether we read further than PostgreSQL, in a statement with a word that is new since 15."""
    if expected is None or not expected[1]:
        return False
    at_later_word = expected[2].lower().rstrip('"').rpartition('"')[2] in LATER_UNRESERVED
    reads_further = actual is None or int(actual[1] or 0) > int(expected[1])
    return reads_further and (at_later_word or bool(LATER_RESERVED.search(statement)))


def parsable(server: Endpoint, statements: Iterable[str]) -> list[str]:
    with connect(server) as connection:
        return [each for each in statements if verdict(connection, each) is None]


def disagreements(oracle: Endpoint, subject: Endpoint, statements: Iterable[str]) -> list[str]:
    found = []
    with connect(oracle) as theirs, connect(subject) as ours:
        for statement in statements:
            expected, actual = verdict(theirs, statement), verdict(ours, statement)
            if expected != actual and not is_lenient(statement, expected, actual):
                found.append(f"{statement}\n  PostgreSQL: {expected}\n  throngdb:   {actual}")
    return found
