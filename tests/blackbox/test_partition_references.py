"""DETACH PARTITION leaves no orphan behind a deferred check."""

import psycopg
import pytest

SCHEMA = """
    create table orders (id int primary key) partition by list (id);
    create table orders_8 partition of orders for values in (8);
    create table lines (id int references orders initially deferred) partition by list (id);
    create table lines_8 partition of lines for values in (8);
    insert into orders values (8);
    insert into lines values (8);
"""
DETACH = "alter table lines detach partition lines_8"


def test_detach_waits_for_a_writer_of_a_referenced_partition(server):
    with server.connect() as writer, server.connect() as detacher:
        writer.execute(SCHEMA)
        writer.execute("begin; delete from orders_8")
        detacher.execute("set lock_timeout = '50ms'")
        with pytest.raises(psycopg.errors.LockNotAvailable):
            detacher.execute(DETACH)
        with pytest.raises(psycopg.errors.ForeignKeyViolation):
            writer.execute("commit")
        detacher.execute("reset lock_timeout")
        detacher.execute(DETACH)


def test_detach_is_refused_before_an_own_deferred_check(connection):
    connection.execute(SCHEMA)
    connection.execute("begin; delete from orders")
    with pytest.raises(psycopg.errors.ObjectInUse):
        connection.execute(DETACH)
