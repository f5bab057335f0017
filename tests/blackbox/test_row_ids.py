"""A client may name any ctid. Only those of rows that it sees lead anywhere."""

import pytest

STATEMENTS = ["select id from t where ctid = %s::tid",
              "select id from t where ctid = %s::tid for update",
              "update t set touched = touched + 1 where ctid = %s::tid returning id",
              "delete from t where ctid = %s::tid returning id"]
SLOTS = 12
FAR = ["(0,0)", "(1,2036)", "(1,65535)", "(100000,1)", "(4294967295,0)", "(4294967295,65535)", None]


@pytest.mark.parametrize("statement", STATEMENTS)
def test_only_rows_are_found(server, connection, statement):
    connection.execute("""
        create table t (id int primary key, touched int default 0, note text);
        insert into t (id, note) select g, repeat('x', g % 2 * 9000) from generate_series(1, 9) g;
        delete from t where id in (3, 4)""")
    connection.execute("begin; insert into t (id) values (10); rollback")
    while server.value("select unretired_transactions from throngdb_stat_retirement") > 0:
        pass
    rows = dict(connection.execute("select ctid::text, id from t").fetchall())
    pages = server.value("select pg_relation_size('t') / 8192")
    plan = connection.execute("explain " + statement % "'(1,1)'").fetchall()
    assert "Tid Scan" in str(plan)

    # These take in the fragments of the long notes, freed slots, and those never used.
    near = [f"({page},{slot})" for page in range(pages + 3) for slot in range(SLOTS)]
    found = {ctid: id for ctid in near + FAR for (id,) in connection.execute(statement, [ctid])}
    assert found == rows and len(rows) == 7
    left = connection.execute("select count(*), sum(touched), sum(length(note)) from t").fetchone()
    assert left == {"select": (7, 0, 36000), "update": (7, 7, 36000),
                    "delete": (0, None, None)}[statement.split()[0]]


def test_ranges_of_pages_share_no_row(connection):
    """Tools read a table in such pieces, since PostgreSQL has no row at (n,0)."""
    connection.execute("create table t as select generate_series(1, 2000) id")
    assert connection.execute("select id from t where ctid = '(0,1)'").fetchall() == [(1,)]
    piece = "select id from t where ctid between %s::tid and %s::tid"
    found = [id for page in range(20)
             for (id,) in connection.execute(piece, [f"({page},0)", f"({page + 1},0)"])]
    assert sorted(found) == list(range(1, 2001))


@pytest.mark.parametrize("fillfactor, pages", [(100, 2), (50, 4), (10, 20)])
def test_fillfactor(connection, fillfactor, pages):
    connection.execute(f"create table spaced (t text) with (fillfactor = {fillfactor})")
    connection.execute("insert into spaced select repeat('x', 720) from generate_series(1, 20)")
    assert connection.execute("select pg_relation_size('spaced') / 8192").fetchall() == [(pages,)]
    connection.execute("insert into spaced values (repeat('x', 1900))")
    assert connection.execute("select count(*) from spaced").fetchall() == [(21,)]
