"""The features of PostgreSQL 16 to 18 survive pg_dumpall, which takes this server for a 15."""

import subprocess
from pathlib import Path
from typing import Callable

import psycopg
import pytest

from harness.installations import POSTGRES_15, POSTGRES_18, Installation, installed
from harness.servers import Endpoint, Postgres, Throngdb

SCRIPT = Path(__file__).with_name("newer_features.sql")
needs_18 = pytest.mark.skipif(not POSTGRES_18.exists(), reason="PostgreSQL 18 is not installed")

QUESTIONS = [
    "select price, doubled, tripled, folded, lasts::text, own from items order by price",
    "select k, n, next, kept from events order by k, n",
    "select * from summary",
    "select count(*) from notes",
    """select attrelid::regclass::text, attname, attgenerated, attnotnull, attstorage
       from pg_attribute join pg_class c on c.oid = attrelid
       where relnamespace = 'public'::regnamespace and relkind in ('r', 'p') and attnum > 0
       order by 1, 2""",
    """select conrelid::regclass::text, conname, contype, pg_get_constraintdef(oid),
              obj_description(oid, 'pg_constraint')
       from pg_constraint where connamespace = 'public'::regnamespace and conname !~ 'not_null$'
       order by 1, 2""",
    """select m.rolname, r.rolname, how from pg_roles m, pg_roles r,
              unnest('{member,usage,set,member with admin option}'::text[]) how
       where m.rolname in ('keeper', 'lazy') and pg_has_role(m.oid, r.oid, how)
       order by 1, 2, 3"""]
MAINTAINERS = """select has_table_privilege('keeper', 'items', 'maintain with grant option'),
                        has_table_privilege('reader', 'notes', 'maintain'),
                        has_table_privilege('reader', 'items', 'maintain')"""


def load(server: Endpoint, version: Installation, script: str) -> None:
    done = subprocess.run([version.program("psql"), "-Xq", "-v", "ON_ERROR_STOP=1"], input=script,
                          env=server.environment(), text=True, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr


def dump(server: Endpoint, version: Installation, *flags: str) -> str:
    script = subprocess.check_output([version.program("pg_dumpall"), "--no-role-passwords", *flags],
                                     env=server.environment(), text=True)
    return script.replace("CREATE ROLE postgres;\n", "")


def assert_same_meaning(source: Endpoint, copy: Endpoint) -> None:
    for question in QUESTIONS:
        assert copy.sql(question) == source.sql(question)
    for broken in ("insert into items (price) values (1)", "insert into events (k) values (1)"):
        with pytest.raises(psycopg.errors.NotNullViolation):
            copy.sql(broken)


@pytest.mark.parametrize("version", installed(), ids=Installation.version)
def test_own_dump_restores(start_server: Callable[..., Throngdb], version: Installation) -> None:
    source, copy = start_server(), start_server()
    load(source, version, SCRIPT.read_text())
    load(copy, version, dump(source, version))
    assert_same_meaning(source, copy)
    if version != POSTGRES_15:  # Its pg_dump has no word for the privilege.
        assert copy.sql(MAINTAINERS) == [(True, True, False)]


@needs_18
def test_dump_of_postgres_18_restores(server: Throngdb) -> None:
    with Postgres(POSTGRES_18) as source:
        load(source, POSTGRES_18, SCRIPT.read_text() + """
             revoke trigger on notes from reader;
             create database plain template template0 encoding utf8
               locale_provider builtin builtin_locale 'PG_UNICODE_FAST';
             analyze;""")
        load(server, POSTGRES_18, dump(source, POSTGRES_18, "--statistics"))
        assert_same_meaning(source, server)
    assert server.sql(MAINTAINERS) == [(True, True, False)]
    assert server.value("select upper('ß')", "plain") == "SS"


@needs_18
def test_own_dump_restores_into_postgres_18(server: Throngdb) -> None:
    load(server, POSTGRES_18, SCRIPT.read_text())
    with Postgres(POSTGRES_18) as copy:
        load(copy, POSTGRES_18, dump(server, POSTGRES_18))
        for question in QUESTIONS[:-1]:
            assert copy.sql(question) == server.sql(question)


@pytest.mark.parametrize("locale, expected", [
    ("C", ("ßé", False)), ("C.UTF-8", ("ßÉ", False)), ("PG_UNICODE_FAST", ("SSÉ", True))])
def test_builtin_locale_survives(start_server: Callable[..., Throngdb], locale: str,
                                 expected: tuple[str, bool]) -> None:
    source, copy = start_server(), start_server()
    source.sql(f"create database d template template0 locale_provider builtin locale '{locale}'")
    load(copy, POSTGRES_15, dump(source, POSTGRES_15))
    copy.restart()
    assert copy.sql(r"select upper('ßé'), '൧' ~ '\d'", "d") == [expected]


def test_default_that_reads_a_column_is_refused_outside_dumps(server: Throngdb) -> None:
    with pytest.raises(psycopg.errors.FeatureNotSupported):
        server.sql("create table t (a int, b int default (a * 2))")
