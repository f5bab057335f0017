"""Built-in functions, operators and casts have fixed oids, PostgreSQL's where it has them."""

import collections

import pytest

from harness import oids
from harness.installations import POSTGRES_18
from harness.servers import Connection, Postgres

Pair = tuple[Connection, Connection]


def repeated(items: list[object]) -> list[object]:
    return [item for item, count in collections.Counter(items).items() if count > 1]


def test_table_is_sorted_and_uses_nothing_twice() -> None:
    lines = oids.read_lines()
    assert len(lines) == len(oids.TABLE.read_text().splitlines()) - 1
    assert lines == sorted(lines), "run ./dev oids"
    assert repeated([signature for signature, _ in lines]) == [], "run ./dev oids"
    assert repeated([oid for _, oid in lines]) == [], "delete the newer line, and run ./dev oids"
    assert max(oid for _, oid in lines) < oids.FIRST_UNFIXED_OID


def test_each_builtin_has_its_fixed_oid(pair: Pair) -> None:
    table = dict(oids.read_lines())
    ours = oids.list_ours(pair[1])
    assert len(ours) > 1500
    assert repeated([signature for signature, _ in ours]) == []
    assert [signature for signature, oid in ours if table.get(signature) != oid] == [], (
        "these have only a provisional oid: run ./dev oids, and build again")


def check_agreement(ours: oids.Oids, theirs: oids.Oids) -> None:
    assert {signature: oid for signature, oid in theirs.items()
            if ours.get(signature, oid) != oid} == {}
    names = {oid: oids.name_of(signature) for signature, oid in theirs.items()}
    assert [signature for signature, oid in ours.items()
            if oid in names and names[oid] != oids.name_of(signature)] == []


def test_oids_are_those_of_postgres_15(pair: Pair) -> None:
    ours = dict(oids.list_ours(pair[1]))
    theirs = dict(oids.list_builtins(pair[0], oids.FIRST_UNFIXED_OID))
    assert len(ours.keys() & theirs.keys()) > 1500
    check_agreement(ours, theirs)


@pytest.mark.skipif(not POSTGRES_18.exists(), reason="needs PostgreSQL 18")
def test_newer_oids_are_those_of_postgres_18(pair: Pair) -> None:
    ours = dict(oids.list_ours(pair[1]))
    with Postgres(POSTGRES_18) as newer, newer.connect() as connection:
        theirs = oids.postgres_oids(pair[0], connection)
    check_agreement(ours, theirs)
    assert [signature for signature, oid in ours.items()
            if oid not in oids.OWN_OIDS and oid not in theirs.values()] == []


def test_operator_classes_are_postgres(pair: Pair) -> None:
    query = """select c.oid, opcmethod, amname, opcname, opcfamily, opcintype, opcdefault
               from pg_opclass c join pg_am a on a.oid = opcmethod"""
    theirs, ours = (set(connection.execute(query)) for connection in pair)
    assert len(ours) > 70
    assert ours - theirs == set()
