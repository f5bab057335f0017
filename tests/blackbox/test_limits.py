"""Past a limit there is an error, and the server and its other clients go on."""

import contextlib
import resource
import socket
import struct

import psycopg
import pytest

from harness.servers import HOST, Throngdb

HUNGRY = [
    "select length(string_agg(repeat('x', 1000), '')) from generate_series(1, 900000)",
    "select cardinality(array_agg(g)) from generate_series(1, 1000000000) g",
    "select length(repeat('x', 1000000000))",
    "select jsonb_array_length(('[' || repeat('1,', 30000000) || '1]')::jsonb)",
    "select jsonb_path_query_first('1', ('$' || repeat('[0,0,0,0]', 30))::jsonpath)",
    "set work_mem = '100GB';"
    "select count(distinct md5(g::text)) from generate_series(1, 1e9::int) g",
    "select 1 in (" + "1," * 10_000_000 + "1)",
]
DEEP = [
    "select " + "(1+" * 100_000 + "1" + ")" * 100_000,
    "select 1" + "+1" * 200_000,
    "select (repeat('[', 1000000) || repeat(']', 1000000))::jsonb",
    "select (repeat('[', 1000000) || repeat(']', 1000000))::json",
    "select (repeat('(', 1000000) || '1' || repeat(')', 1000000))::jsonpath",
    "select ('1' || repeat('+1', 1000000))::jsonpath",
    "select jsonb_path_query('1', ('$' || repeat('.**', 1000000))::jsonpath)",
    "select '{{{{{{{1}}}}}}}'::int[]",
]


def sqlstate_of(client, statement):
    with pytest.raises(psycopg.Error) as raised:
        client.execute(statement)
    assert client.execute("select 1").fetchone() == (1,)
    return raised.value.sqlstate


class Capped(Throngdb):
    def command(self):
        return ["prlimit", f"--as={4 << 30}", *super().command()]


@pytest.mark.release_only
def test_memory_of_a_statement_under_a_cap(binary):
    with Capped(binary, "-c", "query_memory_limit=200MB", "-c", "statement_timeout=60s") as server:
        assert server.value("show shared_buffers") == "1GB"
        with server.connect() as client:
            assert [sqlstate_of(client, each) for each in HUNGRY] == ["53200"] * len(HUNGRY)


@pytest.mark.release_only
def test_memory_in_total(start_server):
    server = start_server("-c", "total_memory_limit=100MB")
    with server.connect() as hoarder, server.connect() as other:
        with pytest.raises(psycopg.errors.OutOfMemory):
            for number in range(100_000):
                hoarder.execute(f"prepare s{number} as select '{'x' * 20_000}'")
        assert other.execute("select count(*) from generate_series(1, 1000)").fetchone() == (1000,)
        hoarder.execute("deallocate all")
        hoarder.execute("select repeat('x', 10000000) is null")


def test_nesting(connection):
    assert [sqlstate_of(connection, each) for each in DEEP] == [
        *["54001"] * 7, "54000"]


def test_temporary_disk(connection):
    connection.execute("set work_mem = '64kB'; set temp_file_limit = '4MB'")
    sort = "select count(*) from (select g from generate_series(1, {}) g order by -g) sorted"
    assert sqlstate_of(connection, sort.format(1_000_000)) == "53400"
    for _ in range(5):
        assert connection.execute(sort.format(30_000)).fetchone() == (30_000,)


def test_message_size(server):
    body = struct.pack("!I", 3 << 16) + b"user\0postgres\0\0"
    with socket.create_connection((HOST, server.port), timeout=30) as client:
        client.sendall(struct.pack("!I", len(body) + 4) + body + b"Q\x7f\xff\xff\xff")
        assert b"08P01" in client.makefile("rb").read()


@pytest.mark.parametrize("files_already_gone", [False, True])
def test_running_out_of_descriptors(server, files_already_gone):
    with server.connect() as early, contextlib.ExitStack() as crowd:
        early.execute("create table t (a int)")
        for _ in range(30 * files_already_gone):
            crowd.enter_context(server.connect())
        limit = 40 if files_already_gone else 100
        resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (limit, 1000))
        with pytest.raises(psycopg.OperationalError, match="too many clients"):
            for _ in range(100):
                crowd.enter_context(server.connect(sslmode="disable", gssencmode="disable"))
        early.execute("insert into t values (1)")
        if not files_already_gone:
            early.execute("create table more as select generate_series(1, 1000)")
            early.execute("checkpoint")
        resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (1000, 1000))
    assert server.value("select count(*) from t") == 1


def test_a_client_that_stops_reading_holds_up_nobody(start_server):
    server = start_server("--workers", "1")
    deaf, busy, other = server.connect(), server.connect(), server.connect()
    with contextlib.closing(deaf), contextlib.closing(busy), contextlib.closing(other):
        deaf.pgconn.send_query(b"select repeat('x', 1000) from generate_series(1, 1e9::int)")
        busy.pgconn.send_query(b"select count(*) from generate_series(1, 1e15::bigint)")
        for number in range(200):
            assert other.execute("select %s", [number]).fetchone() == (number,)
        server.stop()
