"""What an older snapshot sees of a table that ALTER TABLE or TRUNCATE has given a new file.

PostgreSQL shows most of these empty. tests/isolation/older_snapshots.spec has the rest.
"""

import itertools
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

BEFORE = "1:10 2:20 3:30"
CHANGE = "update t set n = 21 where id = 2; delete from t where id = 3; insert into t values (4, 4)"
AFTER = "1:10 2:21 4:4"
REWRITES = [
    "alter table t alter n type bigint",
    "alter table t set unlogged",
    "alter table t add twice int generated always as (n * 2) stored",
    "alter table t set tablespace elsewhere",
]


@pytest.fixture
def writer(server, connection):
    location = server.folder / "elsewhere"
    location.mkdir()
    connection.execute(f"create tablespace elsewhere location '{location}'")
    connection.execute("""
        create table t (id int primary key, n int);
        insert into t values (1, 10), (2, 20), (3, 30);
        create function listed() returns text language sql stable set enable_seqscan = off
            as $$ select string_agg(id || ':' || n, ' ' order by id) from t where id > 0 $$""")
    return connection


def seen_by_function(server, writer, *statements):
    writer.execute("select pg_advisory_lock(1)")
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(server.sql, "select pg_advisory_xact_lock(1), listed()")
        try:
            while server.value("select count(*) from pg_locks where not granted") == 0:
                assert not answer.done()
            for statement in statements:
                writer.execute(statement)
        finally:
            writer.execute("select pg_advisory_unlock(1)")
        return answer.result()[0][1]


def seen_by_transaction(server, writer, *statements, level="repeatable read"):
    with server.connect() as reader:
        reader.execute(f"begin isolation level {level}; select 1")
        for statement in statements:
            writer.execute(statement)
        return reader.execute("select listed()").fetchone()[0]


@pytest.mark.parametrize("seen_by", [seen_by_function, seen_by_transaction])
def test_history_is_kept(server, writer, seen_by):
    assert seen_by(server, writer, CHANGE, *REWRITES) == BEFORE
    assert server.value("select listed()") == AFTER
    assert seen_by(server, writer, "alter table t add r float default random()",
                   "delete from t") == AFTER


@pytest.mark.parametrize("statements", [
    [CHANGE, "alter table t add s serial"],
    [CHANGE + "; alter table t alter n type bigint"],
    [CHANGE, "alter table t alter n type bigint using n + 0 / (n - 30)"],
    [CHANGE, "alter table t add s serial", "vacuum full t", "delete from t", "vacuum t"],
])
def test_history_cannot_be_converted(server, writer, statements):
    with server.connect() as pinned:
        pinned.execute("begin isolation level repeatable read; select 1")
        assert seen_by_function(server, writer, *statements) == AFTER
        with pytest.raises(psycopg.errors.SerializationFailure):
            pinned.execute("select listed()")


@pytest.mark.parametrize("seen_by", [seen_by_function, seen_by_transaction])
def test_a_reloaded_table_is_never_empty(server, writer, seen_by):
    assert seen_by(server, writer, "truncate t; insert into t values (8, 8), (9, 9)",
                   "update t set id = -id", "vacuum t", "vacuum full t") == "8:8 9:9"


@pytest.mark.parametrize("statement", ["truncate t", "vacuum full t"])
def test_serializable_is_refused(server, writer, statement):
    with pytest.raises(psycopg.errors.SerializationFailure):
        with server.connect() as concurrent:
            concurrent.execute("begin isolation level serializable; select 1")
            seen_by_transaction(server, writer, statement, level="serializable")


@pytest.mark.parametrize("change", ["update t set id = -id", "delete from t"])
def test_a_parent_that_is_gone_cannot_be_referred_to(server, writer, change):
    writer.execute("create table child (id int references t)")
    writer.execute("begin isolation level repeatable read; select 1")
    server.sql(change)
    server.sql("vacuum full t")
    with pytest.raises(psycopg.errors.SerializationFailure):
        writer.execute("insert into child values (3)")


def test_the_rewriter_sees_all_rows(server, writer):
    writer.execute("begin isolation level repeatable read; select 1")
    server.sql(CHANGE)
    writer.execute("alter table t add s serial")
    assert writer.execute("select listed(), max(s) from t").fetchall() == [(AFTER, 3)]


def test_changes_after_a_rewrite_in_its_transaction(server, writer):
    assert seen_by_transaction(server, writer, f"""
        alter table t alter n type bigint; {CHANGE}; alter table t drop constraint t_pkey;
        create index on t (id)""", "vacuum t") == BEFORE


@pytest.mark.concurrent
def test_totals_hold_while_the_table_is_rebuilt(start_server):
    server = start_server("-c", "snapshot_patience=5ms")
    server.sql("""
        create table t (id serial primary key, slot int, n int, pad text);
        insert into t (slot, n) select g, 10 from generate_series(0, 19) g;
        create index on t (slot);
        create materialized view m as select slot, n from t;
        create index on m (slot);
        create function totals() returns int8[] language plpgsql stable set enable_seqscan = off
        as $$ begin return array[(select sum(n) from t), (select sum(n) from t where slot >= 0),
                                 (select sum(n) from m where slot >= 0)]; end $$""")
    done = threading.Event()

    def write():
        choose = random.Random(1).randrange
        with server.connect() as connection:
            while not done.is_set():
                connection.execute(f"""
                    update t set n = n + 1, pad = repeat('x', {choose(4000)})
                        where slot = {choose(20)};
                    with gone as (delete from t where slot = {choose(20)} returning slot, n)
                    insert into t (slot, n) select slot, n - 1 from gone""")

    def read(level):
        with server.connect() as connection:
            for pause in itertools.cycle([0, 0.02, 0.1]):
                connection.execute(f"begin isolation level {level}")
                assert connection.execute(f"select pg_sleep({pause}), totals()").fetchone()[1] == [
                    200, 200, 200]
                connection.execute("commit")
                if done.is_set():
                    return

    with ThreadPoolExecutor(3) as pool, server.connect() as rebuilder:
        others = [pool.submit(write), pool.submit(read, "read committed"),
                  pool.submit(read, "repeatable read")]
        try:
            for statement in ["vacuum full t", "alter table t alter pad type text using pad || 'y'",
                              "refresh materialized view m", "reindex table t",
                              "alter table t set unlogged", "alter table t set logged"] * 15:
                rebuilder.execute(statement)
                rebuilder.execute("select pg_sleep(0.01)")
        finally:
            done.set()
        for other in others:
            other.result()
