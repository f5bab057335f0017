"""What COPY does beyond PostgreSQL's behaviour, and what a script cannot show."""

import psycopg
import pytest


def load(connection, data, options="format csv"):
    with connection.cursor().copy(f"copy t from stdin ({options})") as copy:
        copy.write(data)


def test_a_refused_file_gets_a_hint_that_names_its_cause(connection):
    connection.execute("create table t (id integer, name text, price numeric)")
    for data, options, place, cause in [
            (b"1,a,2\n\xef\xbb\xbf2,b,3\n", "format csv", "line 2, column id", "byte-order mark"),
            (b"1;a;2\n", "format csv", "line 1, column id", "DELIMITER ';'"),
            (b"1,a,2\n", "format text", "line 1, column id", "FORMAT csv"),
            (b"1,a,2\n2,Zo\xeb,3\n", "format csv", "line 2", "ENCODING 'WIN1252'"),
            ("1,a,2\n".encode("utf-16"), "format csv", "line 1", "UTF-16"),
            (b"ID,Name,Price\n", "format csv", "line 1, column id", "HEADER"),
            (b"1\ta\t2\n\n", "format text", "line 2", "blank"),
            (b"1,a,N/A\n", "format csv", "line 1, column price", "NULL 'N/A'"),
            (b'1,a,""\n', "format csv", "line 1, column price", "FORCE_NULL"),
            (b"name,id,price\na,1,2\n", "format csv, header", "line 2", "table's order"),
            (b"id,name\n1,a\n", "format csv, header", "line 2", "table's order"),
            (b"1,a,2,\n", "format csv", "line 1", "ends with a delimiter"),
            (b"1\ta\t2\r\n2\tb\t3\n", "format text", "line 2", "end as the first"),
            (b"1.0,a,2\n", "format csv", "line 1, column id", "whole numbers"),
            (b"1,a,$2\n", "format csv", "line 1, column price", "no units"),
            (b'1,a,"1,5"\n', "format csv", "line 1, column price", "decimal point")]:
        with pytest.raises(psycopg.DataError) as refusal:
            load(connection, data, options)
        assert refusal.value.diag.context.startswith(f"COPY t, {place}"), data
        assert cause in refusal.value.diag.message_hint, data
    assert connection.execute("select count(*) from t").fetchone() == (0,)


def test_a_late_duplicate_names_its_line_and_loads_nothing(connection):
    connection.execute("create table t (id integer primary key)")
    numbers = [*range(3000), 7, *range(3000, 4000)]
    with pytest.raises(psycopg.errors.UniqueViolation) as refusal:
        load(connection, "".join(f"{number}\n" for number in numbers))
    assert refusal.value.diag.context == "COPY t, line 3001"
    assert connection.execute("select count(*) from t").fetchone() == (0,)


def test_files_on_the_server(connection, tmp_path):
    connection.execute("create table t (id integer, name text)")
    file = tmp_path / "rows.csv"
    connection.execute("copy (select n, repeat('x', n % 90) from generate_series(1, 9000) n)"
                       f" to '{file}' (format csv)")
    assert file.read_text().startswith("1,x\n2,xx\n")
    assert connection.execute(f"copy t from '{file}' (format csv)").rowcount == 9000
    assert connection.execute("select bool_and(name = repeat('x', id % 90)) from t").fetchone()[0]

    for statement, sqlstate in [(f"copy t from '{tmp_path}/absent'", "58P01"),
                                (f"copy t from '{tmp_path}'", "42809"),
                                ("copy t to 'relative'", "42602"),
                                ("copy t from program 'true'", "0A000"),
                                (f"create role r; set role r; copy t from '{file}'", "42501")]:
        with pytest.raises(psycopg.Error) as refusal:
            connection.execute(statement)
        assert refusal.value.sqlstate == sqlstate, statement
