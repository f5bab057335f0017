"""Definitions survive restarts and crashes, and concurrent DDL loses nothing."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg
import pytest
from psycopg import errors

from harness.servers import Throngdb

SCHEMA = """
    create schema app;
    create type app.mood as enum ('sad', 'glad');
    alter type app.mood add value 'fine' before 'glad';
    create domain app.positive as int check (value > 0);
    create type app.pair as (a app.positive, b app.mood);
    create table app.parent (id serial primary key, gone int, p app.pair);
    create table app.child (id int references app.parent, m app.mood default 'fine');
    create unique index on app.child ((id + 1)) where m > 'sad';
    insert into app.parent (p) values ((1, 'sad'));
    insert into app.child values (1);
    alter table app.parent drop gone, add note text not null default 'old';
    create view app.joined as select id, p::text, note, m::text
        from app.parent join app.child using (id);
"""


def check_schema(server: Throngdb, database: str = "postgres") -> None:
    with server.connect(database) as connection:
        assert connection.execute("select * from app.joined").fetchall() == [
            (1, "(1,sad)", "old", "fine")]
        with pytest.raises(errors.UniqueViolation):
            connection.execute("insert into app.child values (1, 'glad')")
        with pytest.raises(errors.ForeignKeyViolation):
            connection.execute("insert into app.child values (999)")
        with pytest.raises(errors.CheckViolation):
            connection.execute("select 0::app.positive")
        with pytest.raises(errors.DependentObjectsStillExist):
            connection.execute("drop type app.mood")


def test_definitions_survive_a_crash(server: Throngdb) -> None:
    server.sql(SCHEMA)
    unfinished = server.connect(autocommit=False)
    unfinished.execute("drop view app.joined; create table uncommitted ()")
    temporary = server.connect()
    temporary.execute("create temp table scratch (id serial primary key)")
    server.kill()
    server.start()

    check_schema(server)
    assert server.value(
        "select count(*) from pg_class where relname ~ '^(scratch|uncommitted)'") == 0
    server.sql("create table later ()")
    assert server.value("select 'later'::regclass::oid > 'app.joined'::regclass::oid")


def test_a_template_is_copied_with_its_rows(server: Throngdb) -> None:
    server.sql("create database original")
    server.sql(SCHEMA, "original")
    server.sql("create database copy template original")
    server.sql("truncate app.parent cascade", "original")
    server.sql("drop database original")
    server.restart()

    check_schema(server, "copy")
    assert server.value("select nextval('app.parent_id_seq')", "copy") == 2
    with pytest.raises(psycopg.OperationalError, match='"original" does not exist'):
        server.connect("original")


def test_force_drops_a_database_in_use(server: Throngdb) -> None:
    server.sql("create database busy")
    user = server.connect("busy", autocommit=False)
    user.execute("create temp table scratch (); create table t ()")
    server.sql("drop database busy with (force)")
    with pytest.raises(psycopg.OperationalError):
        user.execute("select 1")


def test_a_sequence_skips_only_after_a_crash(server: Throngdb) -> None:
    server.sql("create sequence s")
    assert server.value("select max(nextval('s')) from generate_series(1, 100)") == 100
    server.restart()
    with server.connect(autocommit=False) as uncommitted:
        assert uncommitted.execute("select nextval('s')").fetchall() == [(101,)]
        server.kill()
        uncommitted.close()
    server.start()
    assert server.value("select nextval('s')") > 101


def test_a_tablespace_holds_its_files(server: Throngdb, tmp_path: Path) -> None:
    def files() -> int:
        return sum(path.is_file() for path in tmp_path.rglob("*"))

    with pytest.raises(errors.UndefinedFile):
        server.sql(f"create tablespace far location '{tmp_path}/missing'")
    server.sql(f"create tablespace far location '{tmp_path}'")
    with pytest.raises(errors.ObjectInUse):
        server.sql(f"create tablespace again location '{tmp_path}'")
    server.sql("""create table t (a int primary key using index tablespace far) tablespace far;
                  insert into t select generate_series(1, 1000)""")
    server.kill()
    server.start()
    server.sql("checkpoint")
    assert files() == 2
    with pytest.raises(errors.ObjectNotInPrerequisiteState):
        server.sql("drop tablespace far")

    server.sql("alter table t set tablespace pg_default")
    server.sql("alter index t_pkey set tablespace pg_default")
    server.sql("drop tablespace far")
    assert not list(tmp_path.iterdir())
    server.kill()
    server.start()
    assert server.value("select count(*) from t where a > 500") == 500


@pytest.mark.concurrent
def test_concurrent_creators_lose_nothing(server: Throngdb) -> None:
    clients, rounds = 4, 15
    server.sql("create table shared (a int); create sequence s")

    def create(client: int) -> tuple[int, list[int]]:
        won, values = 0, []
        with server.connect() as connection:
            for number in range(rounds):
                connection.execute(f"create table own_{client}_{number} (a serial primary key)")
                connection.execute("create index on shared (a)")
                values += [row[0] for row in connection.execute(
                    "select nextval('s') from generate_series(1, 50)")]
                try:
                    connection.execute(f"create table contested_{number} ()")
                    won += 1
                except errors.DuplicateTable:
                    pass
        return won, values

    with ThreadPoolExecutor(clients) as pool:
        results = list(pool.map(create, range(clients)))
    assert sum(won for won, _ in results) == rounds
    assert sorted(value for _, values in results for value in values) == list(
        range(1, clients * rounds * 50 + 1))
    server.restart()
    for pattern in ("own%pkey", "shared_a_idx%"):
        assert server.value(
            f"select count(*) from pg_class where relname like '{pattern}'") == clients * rounds


@pytest.mark.concurrent
def test_an_index_built_among_writers_is_complete(server: Throngdb) -> None:
    server.sql("""create table t (id int primary key, key int);
                  insert into t select i, i from generate_series(1, 3000) i""")
    done = threading.Event()

    def write(client: int) -> None:
        with server.connect() as connection:
            number = 0
            while not done.is_set():
                number += 1
                row = (number * 37 + client) % 3000 + 1
                connection.execute(f"update t set key = -key where id = {row}")
                connection.execute(f"""begin; delete from t where id = {row};
                                       insert into t values ({row}, {row}) on conflict do nothing;
                                       {'commit' if number % 2 else 'rollback'}""")

    with ThreadPoolExecutor(2) as pool:
        writers = [pool.submit(write, client) for client in range(2)]
        try:
            server.sql("create unique index concurrently by_key on t (key)")
            server.sql("drop index concurrently by_key")
            server.sql("create unique index concurrently by_key on t (key)")
        finally:
            done.set()
        for writer in writers:
            writer.result()
    # Each row conflicts with itself only if the index has its key.
    assert not server.sql(
        "insert into t select -id, key from t on conflict (key) do nothing returning id")
    assert not server.sql(
        "select id from t where exists (select from t other where other.key = -t.key)")


def test_a_plan_from_an_old_snapshot_comes_to_use_a_new_index(server: Throngdb) -> None:
    server.sql("create table t as select generate_series(1, 2000) as a")
    with server.connect() as old:
        def plan() -> str:
            return str(old.execute("explain execute find").fetchall())

        old.execute("prepare find as select * from t where a = 7")
        old.execute("begin isolation level repeatable read; select 1")
        server.sql("create index fresh on t (a)")
        assert "fresh" not in plan()
        old.execute("commit")
        assert "fresh" in plan()


@pytest.mark.parametrize("query, change, value", [
    ("select q from t renamed (p, q)", "drop a", 2),
    ("select joined.c from (t cross join (select 3 as c) other) joined", "add c int", 3),
    ("select (1, 2)::t as pair", "add c int", "(1,2,)")])
def test_a_view_keeps_its_meaning_when_columns_come_and_go(server: Throngdb, query: str,
                                                           change: str, value: object) -> None:
    server.sql(f"create table t as select 1 as a, 2 as b; create view v as {query}")
    server.sql(f"alter table t {change}")
    assert server.value("table v") == value


def test_a_snapshot_from_before_a_rewrite_keeps_its_rows(server: Throngdb) -> None:
    server.sql("create table t as select 1 as a")
    with server.connect() as old:
        old.execute("begin isolation level repeatable read; select 1")
        server.sql("insert into t values (2)")
        server.sql("vacuum full t")
        assert old.execute("select * from t").fetchall() == [(1,)]
        old.execute("rollback; begin isolation level repeatable read")
        old.execute("alter table t alter a type bigint")
        assert old.execute("select * from t order by a").fetchall() == [(1,), (2,)]
