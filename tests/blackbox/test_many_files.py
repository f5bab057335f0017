"""Tables, temporary tables and spill files may far outnumber the process's descriptors."""

import contextlib
import subprocess

import psycopg
import pytest

from harness.servers import Throngdb

LIMIT = 128
TABLES = 200
PRLIMIT = ["prlimit", f"--nofile={LIMIT}:{LIMIT}"]
SMALL = ("--memory", "8MB", "--workers", "2", "-c", "wal_segment_size=1MB")


class FewFiles(Throngdb):
    def command(self):
        return [*PRLIMIT, *super().command()]


def for_each_table(client, statement):
    client.execute(";".join(statement.format(n=n) for n in range(TABLES)))


def total(client):
    return sum(client.execute(f"select n from t{n} where id = 1").fetchone()[0]
               for n in range(TABLES))


def fill_with_clients(server, crowd):
    with pytest.raises(psycopg.OperationalError, match="too many clients"):
        for _ in range(LIMIT):
            crowd.enter_context(server.connect(sslmode="disable", gssencmode="disable"))


def test_tables_through_backups_crashes_and_restores(binary, tmp_path):
    def run(*arguments):
        subprocess.run([*PRLIMIT, binary, *arguments], cwd=tmp_path, check=True,
                       capture_output=True)

    with FewFiles(binary, *SMALL, "--archive", "archive", folder=tmp_path) as server:
        with server.connect() as client:
            for_each_table(client, "create table t{n} (id int primary key, n int);"
                                   "insert into t{n} values (1, 1)")
            client.execute("checkpoint")
            run("backup", "--data", "data", "--to", "backup")
            for_each_table(client, "truncate t{n}; insert into t{n} values (1, 2)")
        server.kill()
        run("check", "--data", "data")
        server.start()
        with server.connect() as client:
            assert total(client) == 2 * TABLES
            for_each_table(client, "update t{n} set n = 3")
    run("restore", "--from", "backup", "--archive", "archive", "--data", "new/data")
    with FewFiles(binary, *SMALL, folder=tmp_path / "new") as server, server.connect() as client:
        assert total(client) == 3 * TABLES


@pytest.mark.concurrent
def test_clients_and_files_do_not_starve_each_other(binary):
    with FewFiles(binary, *SMALL) as server, server.connect() as client:
        with contextlib.ExitStack() as crowd:
            fill_with_clients(server, crowd)
            room = client.execute("select count(*) from pg_stat_activity").fetchone()[0]
            for_each_table(client, "create temporary table t{n} (id int primary key, n int);"
                                   "insert into t{n} values (1, 1);"
                                   "create table kept{n} as select 1")
            client.execute("checkpoint; set work_mem = '64kB'")
            for_each_table(client, "declare c{n} scroll cursor with hold for "
                                   "select repeat('x', 100000) from generate_series(1, 4)")
            assert len(list((server.data / "temporary").iterdir())) >= 3 * TABLES
        while client.execute("select count(*) from pg_stat_activity").fetchone() != (1,):
            pass
        with contextlib.ExitStack() as crowd:
            for _ in range(room // 2):
                crowd.enter_context(server.connect())
            assert total(client) == TABLES
            for n in range(TABLES):
                assert client.execute(f"fetch 1 from c{n}").fetchone() == ("x" * 100000,)
