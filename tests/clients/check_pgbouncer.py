"""PgBouncer in transaction mode shares two server connections among many clients."""
import contextlib
import os
import pwd
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import psycopg2

from tests.clients.steps import Check, equal, in_parallel, query, raises

check = Check("pgbouncer")
POOL_SIZE = 2
pooler_port = None  # set once the pooler is listening


def pooled(**options):
    assert pooler_port, "the pooler is not running"
    db = psycopg2.connect(host="127.0.0.1", port=pooler_port, dbname=check.database, **options)
    db.autocommit = True
    return contextlib.closing(db)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@check.step
def start():
    global pooler_port
    port, directory = free_port(), Path(tempfile.mkdtemp())
    check.on_exit(lambda: shutil.rmtree(directory))
    (directory / "users").write_text(f'"{check.user}" "{os.environ.get("PGPASSWORD", "")}"\n')
    (directory / "pgbouncer.ini").write_text(
        f"""
[databases]
{check.database} = host={check.host} port={check.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = trust
auth_file = {directory}/users
pool_mode = transaction
default_pool_size = {POOL_SIZE}
"""
    )
    identity = {}
    if os.geteuid() == 0:  # PgBouncer refuses to run as root
        shutil.chown(directory, "postgres")
        identity = dict(user="postgres", group=pwd.getpwnam("postgres").pw_gid, extra_groups=[])
    log = directory / "log"
    with log.open("w") as output:
        pooler = subprocess.Popen(
            [shutil.which("pgbouncer") or "/usr/sbin/pgbouncer", directory / "pgbouncer.ini"],
            stderr=output,
            **identity,
        )
    check.on_exit(lambda: (pooler.kill(), pooler.wait()))
    deadline = time.monotonic() + 5
    while "process up" not in log.read_text():
        assert pooler.poll() is None and time.monotonic() < deadline, log.read_text()
        time.sleep(0.02)
    pooler_port = port
    with pooled() as db:
        equal(query(db, "SELECT current_database()"), [(check.database,)])


# The pooler learns where transactions end from the status byte in ReadyForQuery.
@check.step
def transactions_keep_their_server_connection():
    check.sql("CREATE TABLE counter AS SELECT 0 AS n")

    def work(_):
        backends = set()
        with pooled() as db:
            for turn in range(20):
                (before,) = query(db, "BEGIN; SELECT pg_backend_pid()")
                equal(
                    query(db, "UPDATE counter SET n = n + 1 RETURNING pg_backend_pid()"), [before]
                )
                query(db, "ROLLBACK" if turn % 2 else "COMMIT")
                backends.add(before)
        return backends

    backends = set().union(*in_parallel(8, work))
    assert len(backends) <= POOL_SIZE, f"{len(backends)} server connections were used"
    equal(check.sql("SELECT n FROM counter"), [(80,)])


# The pooler replays each client's settings, which it tracks through ParameterStatus.
@check.step
def reported_settings_follow_the_client():
    settings = "SELECT current_setting('application_name'), current_setting('TimeZone')"
    with pooled(application_name="one") as one, pooled(application_name="two") as two:
        query(one, "SET TimeZone = 'Asia/Tokyo'")
        query(two, "SET TimeZone = 'Europe/Paris'")
        for _ in range(3):
            equal(query(one, settings), [("one", "Asia/Tokyo")])
            equal(query(two, settings), [("two", "Europe/Paris")])


@check.step
def local_settings_end_with_the_transaction():
    with pooled() as db:
        query(db, "BEGIN; SELECT set_config('app.tenant', '42', true)")
        equal(query(db, "SELECT current_setting('app.tenant')"), [("42",)])
        equal(query(db, "COMMIT; SELECT current_setting('app.tenant', true)"), [("",)])


@check.step
def failed_transaction_stays_with_its_client():
    with pooled() as failing, pooled() as healthy:
        with raises("22012"):
            query(failing, "BEGIN; SELECT 1 / 0")
        equal(query(healthy, "SELECT 1"), [(1,)])
        with raises("25P02"):
            query(failing, "SELECT 1")
        equal(query(failing, "ROLLBACK; SELECT 2"), [(2,)])


@check.step
def discard_all_resets_the_connection():
    with pooled() as db:
        query(
            db,
            "CREATE TEMP TABLE scratch (n integer); PREPARE one AS SELECT 1;"
            " SET lock_timeout = '5s'",
        )
        equal(query(db, "EXECUTE one"), [(1,)])
        query(db, "DISCARD ALL")
        equal(
            query(db, "SELECT to_regclass('scratch'), current_setting('lock_timeout')"),
            [(None, "0")],
        )
        with raises("26000"):
            query(db, "EXECUTE one")


@check.step
def cancel_passes_through():
    with pooled() as db:
        timer = threading.Timer(0.3, db.cancel)
        timer.start()
        with raises("57014"):
            query(db, "SELECT pg_sleep(5)")
        timer.join()
        equal(query(db, "SELECT 1"), [(1,)])


check.main()
