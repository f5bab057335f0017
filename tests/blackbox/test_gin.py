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


def jsonb(rng, depth=2):
    return f"'{json.dumps(document(rng, depth))}'"


def array(rng, choices):
    return "'{%s}'" % ",".join(rng.choice([*map(str, choices), "NULL"])
                               for _ in range(rng.randrange(4)))


def accessors(rng, start, depth):
    steps = [*(f".{key}" for key in KEYS[:3] * 3), "[*]", "[*]", "[0]", "[last]", ".*", ".**",
             ".type()", ".keyvalue().value"]
    return start + "".join(
        f" ? ({predicate(rng, '@', depth - 1)})" if depth and rng.random() < 0.3
        else rng.choice(steps) for _ in range(rng.randrange(3)))


def predicate(rng, start, depth):
    kind = rng.randrange(9 if depth else 4)
    if kind < 4:
        sides = [accessors(rng, rng.choice([start, start, "$"]), depth),
                 json.dumps(document(rng, 0))]
        rng.shuffle(sides)
        return rng.choice([" == "] * 6 + [" != ", " >= "]).join(sides)
    one, other = (predicate(rng, start, depth - 1) for _ in range(2))
    return rng.choice([f"({one} && {other})", f"({one} || {other})", f"!({one})",
                       f"!(!({one}) || !({other}))", f"!(!({one}) && {other})",
                       f"({one}) is unknown", f"exists({accessors(rng, start, depth)})"])


def path_condition(rng):
    operator, path = rng.choice([
        ("@@", predicate(rng, "$", 2)), ("@?", predicate(rng, "$", 1)),
        ("@?", f"{accessors(rng, '$', 1)} ? ({predicate(rng, '@', 2)})"),
        (rng.choice(["@@", "@?"]), accessors(rng, "$", 2))])
    return f"{rng.choice(['j', 'paths'])} {operator} '{rng.choice(['lax', 'strict'])} {path}'"


def condition(rng):
    if rng.random() < 0.15:
        return f"({condition(rng)} and {condition(rng)})"
    return rng.choice([
        f"j @> {jsonb(rng)}", f"paths @> {jsonb(rng)}", f"j ? '{rng.choice(KEYS)}'",
        f"j {rng.choice(['?|', '?&'])} {array(rng, KEYS)}",
        f"ns {rng.choice(['@>', '<@', '&&', '='])} {array(rng, range(12))}", path_condition(rng)])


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


def compare(connection, rng, make_condition=condition, count=25):
    found = 0
    for _ in range(count):
        test = make_condition(rng)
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


def test_jsonpath_agrees_with_scan(server):
    rng = random.Random(0)
    server.sql(SCHEMA)
    rows = (f"({id}, {jsonb(rng, 3)}, {jsonb(rng, 3)})" for id in range(IDS))
    server.sql("insert into docs values " + ", ".join(rows))
    with server.connect() as connection:
        compare(connection, rng, path_condition, 600)


@pytest.mark.parametrize("test, rows", [
    ("j @@ '$.a.b == 7'", 1), ("j @@ 'strict $.a[*].b[0] == 7 && $.kind == \"x\"'", 1),
    ("j @? '$.a ? (@.b == 7 || 8 == @.b)'", 2), ("j @@ '!(!exists($.a.b ? (@ == 7)))'", 1),
    ("j @@ '" + " || ".join(f"$.a.b == {n}" for n in range(100, 200)) + "'", 100),
    ("j @@ '$.rare'", 1), ("""j @> '{"kind": "x"}' and j @@ '$.a.b == 7'""", 1)])
@pytest.mark.parametrize("operator_class", ["jsonb_ops", "jsonb_path_ops"])
def test_jsonpath_reads_only_the_rows_of_its_terms(server, operator_class, test, rows):
    """The cheap function runs first, so the sequence counts the rows that are read."""
    server.sql(f"""
        create table docs as select jsonb_build_object('kind', 'x', 'rare', n = 3, 'a',
          jsonb_build_array(jsonb_build_object('b', array[n]))) as j from generate_series(1, 500) n;
        create index on docs using gin (j {operator_class});
        create sequence reads;
        create function count_read(jsonb) returns bool language plpgsql cost 0.01
          as 'begin return nextval(''reads'') > 0; end'""")
    assert server.value(f"select count(*) from docs where count_read(j) and {test}") == rows
    assert server.value("select last_value from reads") == rows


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


@pytest.mark.parametrize("terms, fault", [
    ("array[$1, -$1, 0]", "it has 20 of 30 entries"), ("array[$1]", "has the wrong key")])
def test_check_finds_missing_and_stray_entries(server, terms, fault):
    """Redefining the indexed function leaves the index at odds with the rows."""
    def define(result):
        server.sql(f"create or replace function terms(int) returns int[] immutable return {result}")

    define("array[$1, -$1]")
    server.sql("create table t (a int) partition by list (a); create table t1 partition of t"
               " default; create index on t using gin (terms(a));"
               "insert into t select generate_series(1, 10)")
    define(terms)
    status, verdict = check(server)
    assert status == 1 and "t1_terms_idx" in verdict and fault in verdict, verdict
