"""The configuration file and its reloading, and what a server shows of its work."""

import re
import subprocess
import threading
import time
import urllib.request

import pytest

from harness.servers import HOST, ServerFailure, Throngdb, free_port


def test_file_and_reload(start_server, tmp_path):
    file = tmp_path / "server.conf"
    (tmp_path / "more.conf").write_text("app.name = 'it''s # \\101'\n")
    file.write_text("work_mem 7MB # comment\nlock_timeout = '3s'\nmax_connections=50\n"
                    "port = 1\ninclude 'more.conf'\ninclude_if_exists = 'absent.conf'\n")
    server = start_server("--config", str(file))
    with server.connect() as client:
        def show(name):
            return client.execute(f"show {name}").fetchone()[0]

        assert [show("work_mem"), show("app.name"), show("port")] == [
            "7MB", "it's # A", str(server.port)]
        client.execute("set lock_timeout = '5s'")
        file.write_text("work_mem = 9MB\nlock_timeout = '4s'\nmax_connections = 60\n")
        server.reload()
        assert [show("work_mem"), show("lock_timeout"), show("max_connections")] == [
            "9MB", "5s", "50"]
        client.execute("reset lock_timeout")
        assert show("lock_timeout") == "4s"
        assert client.execute("select name, source from pg_settings where pending_restart"
                              ).fetchall() == [("max_connections", "configuration file")]
        file.write_text("work_mem = 1MB\nlock_timout = 1\n")
        server.reload()
        assert show("work_mem") == "9MB" and 'meant "lock_timeout"' in server.log()


@pytest.mark.parametrize("line, message", [
    ("shared_bufers = 1GB", 'line 1: unrecognized.*\n.*"shared_buffers"'),
    ("work_mem = lots", "line 1: invalid value"), ("work_mem = '1MB", "line 1: expected"),
    ("include 'throngdb.conf'", "too deeply")])
def test_bad_file_in_the_data_folder(binary, tmp_path, line, message):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/throngdb.conf").write_text(line + "\n")
    with pytest.raises(ServerFailure, match=message), Throngdb(binary, folder=tmp_path):
        pass


def test_statement_statistics(connection):
    connection.execute("create table t (a int)")
    connection.execute("select pg_stat_statements_reset()")
    connection.execute("insert into t values (1), (-2)")
    connection.execute("INSERT  into t values (3), (4) -- again")
    connection.execute("select a from t where a > 0; select pg_sleep(0.05)")
    connection.execute("select a from t where a > %s", [3])
    rows = {row[0]: row[1:] for row in connection.execute(
        "select query, calls, rows, max_exec_time >= 50 from pg_stat_statements")}
    assert rows["insert into t values ($1), ($2)"][:2] == (2, 4)
    assert rows["select a from t where a > $1"][:2] == (2, 4)
    assert rows["select pg_sleep($1)"] == (1, 1, True)
    assert "create table t (a int)" not in rows


def test_only_slow_statements_are_logged(start_server):
    server = start_server("-c", "log_min_duration_statement=1500")
    server.sql("select 'quick'; select pg_sleep(1.5)")
    assert re.search(r"duration: \d+\.\d+ ms  statement:  ?select pg_sleep", server.log())
    assert "quick" not in server.log()


@pytest.mark.concurrent
def test_metrics(start_server):
    port = free_port()
    server = start_server("--metrics-port", str(port))

    def scrape():
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        lines = opener.open(f"http://{HOST}:{port}/metrics").read().decode().splitlines()
        return {name: float(value) for name, value in
                (line.split() for line in lines if not line.startswith("#"))}

    before = scrape()
    server.sql("create table t as select generate_series(1, 100)")
    after = scrape()
    for name in ("throngdb_commits_total", 'throngdb_statement_seconds_bucket{le="+Inf"}',
                 'throngdb_lock_acquisitions_total{class="heap_page"}'):
        assert after[name] > before[name]


def test_top(binary, server):
    server.sql("create table t as select 1 a")
    with server.connect() as holder, server.connect() as waiter:
        holder.execute("begin isolation level repeatable read; update t set a = 2")
        blocked = threading.Thread(target=waiter.execute, args=["update t set a = 3 -- \x1b[2J"])
        blocked.start()
        while not server.value(f"select pg_blocking_pids({waiter.info.backend_pid})"):
            time.sleep(0.02)
        screen = subprocess.check_output([binary, "top", "-n", "1", "--interval", "0.1"],
                                         env=server.environment(), text=True)
        holder.execute("rollback")
        blocked.join()
        assert f"{holder.info.backend_pid} blocks {waiter.info.backend_pid}" in screen
    assert re.search(r"[1-9]\d* commits/s.*\nLatency.*p99", screen) and "\x1b" not in screen
    assert re.search(r"Most contended locks.*\n\w+ ", screen)
    assert re.search(r"Oldest snapshot\n\d+ for", screen)


def test_recovery_reports(server):
    server.sql("create table t as select generate_series(1, 100000)")
    server.kill()
    server.start()
    assert re.search(r"recovery replayed [1-9][\d.]* MB", server.log())
