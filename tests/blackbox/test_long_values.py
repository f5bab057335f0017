"""Functions of long values take time in step with their length, and stop when told to."""

import psycopg
import pytest

# In quadratic time each of these would outlast the test run.
LINEAR = {
    "length(btrim(repeat('z', 1000000), repeat('é', 1000000) || 'z'))": 0,
    "length(translate(repeat('z', 1000000), repeat('é', 1000000) || 'z', 'x'))": 0,
    "strpos(repeat('a', 2000000), repeat('a', 1000000) || 'b')": 0,
    "repeat('a', 2000000) like '%' || repeat('a', 1000000) || 'b%'": False,
    "repeat('a', 2000000) || 'b' like '%' || repeat('_a', 500000)": False,
    "to_number(repeat('0', 2000000) || '7', repeat('9', 2000001))": 7,
    "split_part(repeat('a,', 1000000) || 'b', ',', -1)": "b",
    "length(normalize('a' || repeat(U&'\\0301', 400000) || repeat(U&'\\0323', 400000)))": 800000,
}


@pytest.mark.parametrize("expression", LINEAR)
def test_time_is_linear(connection, expression):
    assert connection.execute(f"select {expression}").fetchone() == (LINEAR[expression],)


@pytest.mark.parametrize("expression", [
    "repeat('a', 2000000) like '%' || repeat('a_', 500000) || 'b%'",
    "(select sum(log(('1.' || repeat('3', 16000))::numeric, g)) from generate_series(2, 999) g)",
])
def test_a_long_call_shares_its_worker(start_server, expression):
    server = start_server("--workers", "1")
    with server.connect() as busy, server.connect() as other:
        busy.pgconn.send_query(f"select {expression}".encode())
        running = "select count(*) from pg_stat_activity where pid = %s and state = 'active'"
        while other.execute(running, [busy.info.backend_pid]).fetchone() == (0,):
            pass
        other.execute("select pg_sleep(0.2)")
        other.execute("select pg_cancel_backend(%s)", [busy.info.backend_pid])
        assert busy.pgconn.get_result().error_field(psycopg.pq.DiagnosticField.SQLSTATE) == b"57014"
        assert busy.pgconn.get_result() is None
