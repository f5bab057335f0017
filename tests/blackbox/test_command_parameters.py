"""Commands that hold a query take bound parameters."""

import contextlib

import psycopg
import pytest

from harness.wire import SYNC, Wire, bind, describe, execute, parse, query, startup


def test_create_table_as(connection):
    connection.execute("create table a as select %s + 1 n, %b::text t, %s::int[] l",
                       [2, "é", [1, None]])
    connection.execute("select * into temp b from a where n = %s or t = %s", [0, "é"])
    connection.execute("create table c as select %s::date d with no data", ["2020-01-01"])
    assert connection.execute("table b").fetchall() == [(3, "é", [1, None])]
    assert connection.execute("table c").fetchall() == []
    with pytest.raises(psycopg.errors.FeatureNotSupported, match="bound parameters"):
        connection.execute("create materialized view m as select %s::int", [1])
    with pytest.raises(psycopg.errors.UndefinedParameter):
        connection.execute("create view v as select %s::int", [1])


def test_types_are_inferred_and_each_run_has_its_own_values(server):
    with contextlib.closing(Wire(server)) as client:
        client.ask(startup(server))
        assert client.ask(parse("create table t as select $1 + 1 a, $2 b", "make"),
                          describe("S", "make"), SYNC) == ["1", "t 23,25", "n", "Z I"]
        for values, row in [((b"1", b"x"), "D 2,x"), ((b"5", None), "D 6,NULL")]:
            assert "C SELECT 1" in client.ask(bind(*values, statement="make"), execute(), SYNC)
            assert row in client.ask(query("table t; drop table t"))
        assert client.ask(bind(b"one", b"", statement="make"), SYNC) == ["E 22P02", "Z I"]


def test_explain_declare_and_call(connection):
    connection.execute("create table t (n int); create procedure put(inout n int) language sql"
                       " as 'insert into t values (n) returning n * 2'")
    assert connection.execute("call put(%s)", [4]).fetchall() == [(8,)]
    connection.execute("explain analyze insert into t values (%s)", [5])
    connection.execute("declare c cursor with hold for select n + %s from t order by n", [10])
    assert connection.execute("fetch all c").fetchall() == [(14,), (15,)]
