"""Backups of a server under load, and restores to a point in time."""

import contextlib
import signal
import subprocess
import time

import pytest

from harness.servers import Throngdb

BALANCED = """select (select sum(abalance) from pgbench_accounts) = all (array[
    (select sum(tbalance) from pgbench_tellers), (select sum(bbalance) from pgbench_branches),
    (select coalesce(sum(delta), 0) from pgbench_history)])"""
SMALL = ("--memory", "8MB", "-c", "max_wal_size=1MB", "-c", "wal_segment_size=1MB")


def run(binary, *arguments, fails=False):
    done = subprocess.run([binary, *map(str, arguments)], capture_output=True, text=True)
    assert (done.returncode != 0) == fails, done.stderr
    return done.stdout + done.stderr


@contextlib.contextmanager
def load(server):
    with subprocess.Popen(["pgbench", "-n", "-c", "4", "-T", "120"], env=server.environment(),
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as pgbench:
        try:
            before = server.value("select count(*) from pgbench_history")
            while server.value("select count(*) from pgbench_history") < before + 200:
                time.sleep(0.05)
            yield
            assert pgbench.poll() is None
        finally:
            pgbench.send_signal(signal.SIGTERM)


def mark(server, name):
    """Commits a row, and returns a time just after it."""
    server.sql(f"insert into marks values ('{name}')")
    return server.value("select clock_timestamp()::text")


@pytest.fixture
def source(start_server, tmp_path):
    (tmp_path / "space").mkdir()
    server = start_server(*SMALL, "--wal-dir", str(tmp_path / "log"),
                          "--archive", str(tmp_path / "archive"))
    server.sql(f"create tablespace space location '{tmp_path / 'space'}'")
    server.sql("create table marks (name text)")
    subprocess.run(["pgbench", "-iq", "--index-tablespace=space"], env=server.environment(),
                   check=True, capture_output=True)
    return server


@contextlib.contextmanager
def served(binary, folder, *flags):
    with Throngdb(binary, *SMALL, *flags, folder=folder) as server:
        assert server.value(BALANCED)
        yield server
    run(binary, "check", "--data", folder / "data")


def marks(server):
    return sorted(name for (name,) in server.sql("table marks"))


@pytest.mark.concurrent
def test_backup_under_load_is_a_server_of_its_own(binary, source, tmp_path):
    with load(source):
        mark(source, "before")
        output = run(binary, "backup", "--data", source.data, "--to", tmp_path / "copy/data")
        assert "100%" in output and "verified" in output
        files = sorted((tmp_path / "space").rglob("*"))
        with served(binary, tmp_path / "copy") as copy:
            assert marks(copy) == ["before"]
            copy.sql("create table later tablespace space as select 1")
            copy.sql("reindex table pgbench_accounts")
        assert sorted((tmp_path / "space").rglob("*")) == files
    assert source.value(BALANCED)


def test_restore_to_points_in_time(binary, source, tmp_path):
    def restore(name, *flags, fails=False):
        return run(binary, "restore", "--from", tmp_path / "backup", "--archive",
                   tmp_path / "archive", "--data", tmp_path / name / "data", *flags, fails=fails)

    too_early = mark(source, "a")
    with load(source):
        run(binary, "backup", "--data", source.data, "--to", tmp_path / "backup")
        first = mark(source, "b")
        (tmp_path / "late").mkdir()
        source.sql(f"create tablespace late location '{tmp_path / 'late'}'")
        source.sql("alter table marks set tablespace late")
        mark(source, "c")
    source.kill()
    source.start()
    with load(source):
        second = mark(source, "d")
        source.sql("drop table marks")
    history = source.value("select count(*) from pgbench_history")
    source.stop()

    assert "before the end of this backup" in restore("early", "--time", too_early, fails=True)
    assert not any((tmp_path / "early/data").iterdir())
    restore("first", "--time", first, "--wal-dir", tmp_path / "new-log",
            "--tablespace", f"{tmp_path / 'space'}={tmp_path / 'new-space'}")
    with served(binary, tmp_path / "first") as server:
        assert marks(server) == ["a", "b"]
        assert server.value("select pg_tablespace_location(oid) from pg_tablespace "
                            "where spcname = 'space'") == str(tmp_path / "new-space")
    assert any((tmp_path / "new-log").iterdir()) and any((tmp_path / "new-space").iterdir())
    restore("last")
    with served(binary, tmp_path / "last") as server:
        assert server.value("select count(*) from pgbench_history") >= history
        assert server.value("select to_regclass('marks')") is None

    restore("second", "--time", second)
    with served(binary, tmp_path / "second") as server:
        assert marks(server) == ["a", "b", "c", "d"]


def test_refusals(binary, source, tmp_path):
    (tmp_path / "full").mkdir()
    (tmp_path / "full/precious").write_text("kept")
    assert "not empty" in run(binary, "backup", "--data", source.data, "--to", tmp_path / "full",
                              fails=True)
    run(binary, "backup", "--data", source.data, "--to", tmp_path / "backup")
    restore = (binary, "restore", "--from", tmp_path / "backup", "--data")
    assert "not empty" in run(*restore, tmp_path / "full", fails=True)
    assert "not empty" in run(*restore, tmp_path / "new", "--wal-dir", tmp_path / "full",
                              fails=True)
    assert [file.read_text() for file in (tmp_path / "full").iterdir()] == ["kept"]
    assert "archive ends before" in run(*restore, tmp_path / "new", "--archive",
                                        tmp_path / "archive", "--time", "2200-01-01", fails=True)
    largest = max((tmp_path / "backup/pages").iterdir(), key=lambda file: file.stat().st_size)
    with largest.open("r+b") as file:
        file.seek(3 * 8192 + 100)
        file.write(b"damage")
    assert "page 3 has a bad checksum" in run(*restore, tmp_path / "new", fails=True)
