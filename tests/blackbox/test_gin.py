"""A GIN index finds just the rows that a scan finds, in every snapshot and after a crash."""

import json
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

SCHEMA = """
create table docs (id int primary key, j jsonb, paths jsonb, ns int[]) partition by hash (id);
create table docs0 partition of docs for values with (modulus 2, remainder 0);
create table docs1 partition of docs for values with (modulus 2, remainder 1);
create index on docs using gin (j, ns);
create index on docs using gin (paths jsonb_path_ops);
"""
IDS = 400
KEYS = "abcdef"


def document(rng, depth=2):
    kind = rng.randrange(6 if depth else 2)
    if kind < 2:
        return rng.choice([0, 1, 1.0, 2.5, "a", "b", "1", True, None])
    if kind == 2:
        return [document(rng, depth - 1) for _ in range(rng.randrange(4))]
    return {rng.choice(KEYS): document(rng, depth - 1) for _ in range(rng.randrange(4))}


def jsonb(rng):
    return f"'{json.dumps(document(rng))}'"


def array(rng, choices):
    return "'{%s}'" % ",".join(rng.choice([*map(str, choices), "NULL"])
                               for _ in range(rng.randrange(4)))


def condition(rng):
    return rng.choice([
        f"j @> {jsonb(rng)}", f"paths @> {jsonb(rng)}", f"j ? '{rng.choice(KEYS)}'",
        f"j {rng.choice(['?|', '?&'])} {array(rng, KEYS)}",
        f"ns {rng.choice(['@>', '<@', '&&', '='])} {array(rng, range(12))}"])


def change(rng):
    some = f"id % 40 = {rng.randrange(40)}"
    return rng.choice([
        *[f"insert into docs values ({rng.randrange(IDS)}, {jsonb(rng)}, {jsonb(rng)},"
          f" {array(rng, range(12))}) on conflict (id) do update"
          " set j = excluded.j, paths = excluded.paths, ns = excluded.ns"] * 4,
        f"update docs set j = paths, paths = j where {some}",
        f"update docs set j = j || {jsonb(rng)}, ns = ns[2:] || {rng.randrange(12)} where {some}",
        f"update docs set ns = ns[2:] where {condition(rng)} and id % 4 = {rng.randrange(4)}",
        f"update docs set id = id # 1, ns = null where id = {rng.randrange(IDS)}",
        f"delete from docs where {some} and {condition(rng)}"])


def write(connection, rng, count):
    """Inside a transaction block, each statement has a savepoint."""
    for _ in range(count):
        try:
            with connection.transaction(force_rollback=rng.random() < 0.15):
                connection.execute(change(rng))
        except psycopg.errors.UniqueViolation:
            pass


def compare(connection, rng):
    found = 0
    for _ in range(25):
        test = condition(rng)
        indexed, scanned = (f"select id from docs where {form} order by id"
                            for form in (test, f"coalesce({test}, false)"))
        assert "Index Scan" in str(connection.execute("explain " + indexed).fetchall())
        assert "Index Scan" not in str(connection.execute("explain " + scanned).fetchall())
        rows = connection.execute(indexed).fetchall()
        assert rows == connection.execute(scanned).fetchall(), test
        found += len(rows)
    assert found > 0


def check(server):
    server.stop()
    done = subprocess.run([server.binary, "check", "--data", server.data], text=True, timeout=120,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return done.returncode, done.stdout


@pytest.mark.parametrize("seed", range(3))
def test_index_agrees_with_scan(server, seed):
    rng = random.Random(seed)
    server.sql(SCHEMA)
    for _ in range(2):
        writer, old = server.connect(), server.connect()
        write(writer, rng, 200)
        old.execute("begin isolation level repeatable read; table docs")
        write(writer, rng, 100)
        compare(old, rng)
        compare(writer, rng)
        committed = writer.execute("table docs order by id").fetchall()
        writer.execute("begin")
        write(writer, rng, 60)
        compare(writer, rng)
        compare(old, rng)
        server.sql("checkpoint")  # The pages now hold entries that recovery must take back.
        write(writer, rng, 20)
        server.kill()
        writer.close()
        old.close()
        server.start()
        with server.connect() as connection:
            assert connection.execute("table docs order by id").fetchall() == committed
            compare(connection, rng)
    status, verdict = check(server)
    assert status == 0, verdict


@pytest.mark.concurrent
def test_concurrent_build_beside_a_writer(server):
    rng = random.Random(0)
    server.sql(SCHEMA)
    with server.connect() as writer, server.connect() as builder, ThreadPoolExecutor() as pool:
        write(writer, rng, 300)
        writing = pool.submit(write, writer, rng, 1000)
        while not writing.done():
            builder.execute("reindex table concurrently docs")
        writing.result()
        compare(builder, rng)
    status, verdict = check(server)
    assert status == 0, verdict


@pytest.mark.parametrize("terms, expected_status, finding", [
    ("array[$1, -$1, 0]", 1, "it has 20 of 30 entries"), ("array[$1]", 0, "no damage found")])
def test_check_minds_missing_entries_and_not_stray_ones(server, terms, expected_status, finding):
    """Redefining the indexed function leaves the index at odds with the rows. A stray entry does no
    harm, since each row that is found is tested."""
    def define(result):
        server.sql(f"create or replace function terms(int) returns int[] immutable return {result}")

    define("array[$1, -$1]")
    server.sql("create table t (a int) partition by list (a); create table t1 partition of t"
               " default; create index on t using gin (terms(a));"
               "insert into t select generate_series(1, 10)")
    define(terms)
    found = server.sql("select a from t where terms(a) @> '{-3}'")
    assert found == ([(3,)] if "-" in terms else [])
    status, verdict = check(server)
    assert status == expected_status and finding in verdict, verdict
