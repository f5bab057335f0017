"""Room that rows have given up is used again, whatever freed it and whatever happened since."""

import pytest

ROWS = 4000


def size(server, relation="t"):
    return server.value(f"select pg_relation_size('{relation}')")


def fill(first, last, length=200):
    return f"insert into t select g, repeat('x', {length}) from generate_series({first}, {last}) g"


@pytest.fixture(autouse=True)
def table(server):
    server.sql("create table t (id int primary key, body text)")


@pytest.mark.parametrize("length", [100, 1500, 9000])
def test_cleared_payloads(server, length):
    rows = 300_000 // length
    for turn in range(6):
        server.sql(fill(turn * rows + 1, (turn + 1) * rows, length))
        server.sql("update t set body = null where body is not null")
        server.sql("vacuum t")
    assert size(server) < 1.3 * (300_000 + 6 * rows * 44)


@pytest.mark.parametrize("work", [
    fill(ROWS + 1, 2 * ROWS),
    fill(ROWS + 1, ROWS + 50, 20_000),
    "update t set body = repeat('y', 1000) where id % 4 = 0",
])
def test_rollback(server, work):
    server.sql(fill(1, ROWS))
    sizes = []
    for _ in range(4):
        server.sql(f"begin; {work}; rollback")
        server.sql("vacuum t")
        sizes.append((size(server), size(server, "t_pkey")))
    assert all(last <= 1.1 * first for first, last in zip(sizes[0], sizes[-1]))


@pytest.mark.parametrize("killed", [False, True])
@pytest.mark.parametrize("first, last", [(ROWS * 4 // 5, ROWS), (ROWS // 2, ROWS * 7 // 10)])
def test_restart(server, killed, first, last):
    server.sql(fill(1, ROWS, 1500))
    before = size(server), size(server, "t_pkey")
    for _ in range(3):
        server.sql(f"delete from t where id between {first} and {last}")
        server.kill() if killed else server.stop()
        server.start()
        server.sql("vacuum t")
        server.sql(fill(first, last, 1500))
    assert size(server) <= 1.03 * before[0] and size(server, "t_pkey") <= 1.5 * before[1]


def test_a_large_row_leaves_small_gaps_for_small_rows(server):
    server.sql(fill(1, ROWS))
    server.sql("delete from t where id % 6 = 0")
    server.sql("vacuum t")
    before = size(server)
    server.sql(fill(-3, -1, 1900))
    server.sql(fill(ROWS + 1, ROWS + ROWS // 7))
    assert size(server) <= before + 2 * 8192


def test_rows_that_an_old_snapshot_still_sees(server, connection):
    server.sql(fill(1, 500, 1500))
    before = size(server)
    connection.execute("begin isolation level repeatable read; select 1")
    server.sql("delete from t")
    server.sql("vacuum t")
    server.sql(fill(1001, 1400, 1500))
    assert size(server) == before
    assert connection.execute("select count(*), max(id) from t").fetchall() == [(500, 500)]


def test_index_pages_of_a_queue(server):
    sizes = []
    for turn in range(5):
        server.sql(fill(turn * ROWS + 1, (turn + 1) * ROWS, 0))
        server.sql("delete from t")
        server.restart()
        sizes.append(size(server, "t_pkey"))
    assert sizes[-1] <= sizes[0] + 2 * 8192
