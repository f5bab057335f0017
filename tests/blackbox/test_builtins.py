"""Every built-in function is named in some test."""

import re

import psycopg
import pytest

from harness import ROOT
from harness.servers import Connection

TEST_SUFFIXES = {".sql", ".spec", ".py"}

# pg_type names the input and output routines of each type, so pg_proc lists them.
BUILTINS = """
    select distinct proname, proname ~ '^(domain_|enum_)(in|out|recv|send)$'
        or exists (select from pg_type where p.oid in (typinput, typoutput, typreceive, typsend))
    from pg_proc p where oid < 16384"""


def test_each_builtin_is_named_in_a_test(connection: Connection) -> None:
    words = {word for path in (ROOT / "tests").rglob("*")
             if path.suffix in TEST_SUFFIXES and "node_modules" not in path.parts
             for word in re.findall(r"\w+", path.read_text(errors="replace").lower())}
    names = [name for name, of_a_type in connection.execute(BUILTINS) if not of_a_type]
    assert len(names) > 400
    assert sorted(set(names) - words) == []


UNSUPPORTED_HASHES = [
    "jsonb_hash('1')", "jsonb_hash_extended('1', 0)", "hashtid('(1,2)')",
    "hashtidextended('(1,2)', 0)", "hashenum('a'::e)", "hashenumextended('a'::e, 0)",
    "hash_aclitem('postgres=r/postgres')", "hash_aclitem_extended('postgres=r/postgres', 0)"]


def test_hashes_that_would_not_be_postgres_are_refused(connection: Connection) -> None:
    connection.execute("create type e as enum ('a')")
    for call in UNSUPPORTED_HASHES:
        with pytest.raises(psycopg.errors.FeatureNotSupported):
            connection.execute("select " + call)


def test_functions_behind_syntax(connection: Connection) -> None:
    """PostgreSQL has none of these names."""
    query = """select jsonb_assign_subscript('{}', '{a,1}', '2'),
                      jsonb_assign_subscript(null, '{0}', null)"""
    assert connection.execute(query).fetchone() == ({"a": [None, 2]}, [None])
