"""`throngdb serve` as an operator meets it."""

import contextlib
import signal
import subprocess
from pathlib import Path
from typing import Callable

import psycopg
import pytest

from harness.pgbench import Pgbench, Summary, balances_agree, history_rows
from harness.servers import Throngdb, free_port


def refusal(binary: Path, *arguments: str | Path) -> str:
    """Runs a command that must fail without crashing, and returns its complaint."""
    done = subprocess.run([binary, *arguments], capture_output=True, text=True, timeout=60)
    assert 0 < done.returncode < 128 and "Sanitizer" not in done.stderr, done.stderr
    return done.stderr


def test_first_start_creates_superuser_and_database(server: Throngdb) -> None:
    assert server.sql("select current_user, current_database()") == [("postgres", "postgres")]
    assert str(server.port) in server.log()


@pytest.mark.concurrent
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_signal_stops_cleanly_under_load(server: Throngdb, how: signal.Signals) -> None:
    pgbench = Pgbench(server, synchronous_commit="off")
    pgbench.run("--initialize")
    with (pgbench.start("--no-vacuum", "--client=8", "--time=300") as load,
          contextlib.closing(server.connect()) as unfinished):
        try:
            unfinished.execute("begin; insert into pgbench_history (delta) values (1)")
            while history_rows(server) < 100 and load.poll() is None:
                pass
            server.stop(how)
            acknowledged = Summary(load.communicate()[0]).transactions
        finally:
            load.kill()
    server.start()
    assert 0 < acknowledged <= history_rows(server) <= acknowledged + 8
    assert balances_agree(server)


def test_stop_interrupts_a_running_query(server: Throngdb) -> None:
    with contextlib.closing(server.connect()) as connection:
        connection.pgconn.send_query(b"select pg_sleep(3600)")
        server.stop()


def test_second_server_on_a_folder_is_refused(binary: Path, server: Throngdb) -> None:
    complaint = refusal(binary, "serve", "--data", server.data, "--port", str(free_port()))
    assert str(server.data) in complaint
    server.sql("create table still_works (id int)")


def test_port_in_use_is_refused(binary: Path, server: Throngdb, tmp_path: Path) -> None:
    port = str(server.port)
    assert port in refusal(binary, "serve", "--data", tmp_path / "data", "--port", port)
    assert server.value("select 1") == 1


@pytest.mark.parametrize("listen", ["0.0.0.0", "::", "*", "127.0.0.1,0.0.0.0"])
def test_trust_is_refused_beyond_loopback(binary: Path, tmp_path: Path, listen: str) -> None:
    complaint = refusal(binary, "serve", "--data", tmp_path / "data", "--port", str(free_port()),
                        "--auth", "trust", "--listen", listen)
    assert "loopback" in complaint


@pytest.mark.parametrize("flags, named", [
    ("--memory lots", "memory"), ("--memory 1kB", "memory"), ("--workers 0", "workers"),
    ("--port 70000", "port"), ("--auth magic", "auth"), ("--no-such-flag", "no-such-flag"),
    ("-c no_such_setting=1", "no_such_setting"), ("-c synchronous_commit=maybe", "maybe"),
    ("-c work_mem", "work_mem")])
def test_bad_flag_is_named(binary: Path, tmp_path: Path, flags: str, named: str) -> None:
    assert named in refusal(binary, "serve", "--data", tmp_path / "data", *flags.split())


def test_folder_with_other_files_is_left_alone(binary: Path, tmp_path: Path) -> None:
    (tmp_path / "thesis.txt").write_text("the only copy")
    assert str(tmp_path) in refusal(binary, "serve", "--data", tmp_path, "--port", str(free_port()))
    assert (tmp_path / "thesis.txt").read_text() == "the only copy"


def test_setting_becomes_the_default(start_server: Callable[..., Throngdb]) -> None:
    server = start_server("-c", "synchronous_commit=off", "-c", "statement_timeout=90s")
    with server.connect() as connection:
        connection.execute("set synchronous_commit = on; reset all")
        assert connection.execute("show synchronous_commit").fetchone() == ("off",)
        assert connection.execute("show statement_timeout").fetchone() == ("90s",)


def test_unix_socket(start_server: Callable[..., Throngdb], tmp_path: Path) -> None:
    server = start_server("-c", f"unix_socket_directories={tmp_path}")
    server.kill()  # Leaves the socket's file behind.
    server.start()
    with server.connect(host=str(tmp_path), hostaddr=None) as connection:
        assert connection.execute("select 1").fetchone() == (1,)
    server.stop()
    assert not list(tmp_path.iterdir())


def test_unknown_database_or_user_is_refused(server: Throngdb) -> None:
    with pytest.raises(psycopg.OperationalError, match='database "nowhere" does not exist'):
        server.connect("nowhere")
    with pytest.raises(psycopg.OperationalError, match='role "nobody" does not exist'):
        server.connect(user="nobody")


def test_log_in_its_own_folder(binary: Path, start_server: Callable[..., Throngdb],
                               tmp_path: Path) -> None:
    log_folder = tmp_path / "log"
    server = start_server("--wal-dir", str(log_folder))
    server.sql("create table notes (note text); insert into notes values ('only in the log')")
    server.kill()
    assert any(b"only in the log" in file.read_bytes() for file in log_folder.iterdir())

    log_folder.rename(tmp_path / "unmounted")
    assert str(log_folder) in refusal(binary, *server.command()[1:])
    with contextlib.suppress(FileNotFoundError):
        log_folder.rmdir()
    (tmp_path / "unmounted").rename(log_folder)
    server.start()
    assert server.value("select note from notes") == "only in the log"
