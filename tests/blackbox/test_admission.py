"""Who gets a session: passwords, limits on connections, and the Unix socket's lock file."""

import base64
import contextlib
import hashlib
import hmac
import os
import subprocess
import time

import psycopg
import pytest

from harness import ROOT, wire
from harness.servers import ServerFailure, Throngdb
from harness.wire import Wire


def scram_verifier(password):
    salt = b"0123456789abcdef"
    key = hashlib.pbkdf2_hmac("sha256", password, salt, 4096)
    stored = hashlib.sha256(hmac.digest(key, b"Client Key", "sha256")).digest()
    parts = [salt, stored, hmac.digest(key, b"Server Key", "sha256")]
    return "SCRAM-SHA-256$4096:{}${}:{}".format(*(base64.b64encode(x).decode() for x in parts))


def test_a_hash_of_the_empty_password_clears_it(connection):
    notices = []
    connection.add_notice_handler(lambda notice: notices.append(notice.message_primary))
    connection.execute("create role ann")

    def is_kept(password):
        connection.execute(f"alter role ann password 'old'; alter role ann password {password}")
        return connection.execute(
            "select rolpassword is not null from pg_authid where rolname = 'ann'").fetchone()[0]

    assert is_kept(f"'{scram_verifier(b'x')}'") and not is_kept("null") and not notices
    for empty in ["", scram_verifier(b""), "md5" + hashlib.md5(b"ann").hexdigest()]:
        assert not is_kept(f"'{empty}'")
    assert notices == ["empty string is not a valid password, clearing password"] * 3


def test_an_empty_password_that_format_1_has_stored_lets_nobody_in(start_server, tmp_path):
    """In that folder, scram_user and md5_user have a hash of it, and sound_user has `x`."""
    subprocess.run(["tar", "-xf", ROOT / "tests/format/1/empty_passwords.tar.xz"], cwd=tmp_path,
                   check=True)
    rules = tmp_path / "hba.conf"
    rules.write_text("host all postgres all trust\nhost all all all password\n")
    server = start_server("--hba-file", str(rules), folder=tmp_path, trust=False)
    for user, password, answer in [("scram_user", "", "E 28P01"), ("md5_user", "", "E 28P01"),
                                   ("sound_user", "x", "K")] * 2:
        with contextlib.closing(Wire(server)) as client:
            assert answer in client.ask(wire.startup(server, user=user),
                                        wire.message("p", wire.text(password)))


def log_in_at_once(server, count, **parameters):
    """The number that got a session."""
    with contextlib.ExitStack() as opened:
        wires = [opened.enter_context(contextlib.closing(Wire(server))) for _ in range(count)]
        for each in wires:
            each.send(wire.startup(server, **parameters))
        endings = [each.until("Z")[-2:] for each in wires]
        assert all(last == "Z I" or error == "E 53300" for error, last in endings)
        return sum(last == "Z I" for _, last in endings)


def await_only_session(admin):
    while admin.execute("select count(*) from pg_stat_activity").fetchone() != (1,):
        time.sleep(0.01)


@pytest.mark.concurrent
@pytest.mark.parametrize("limit, user, admitted", [
    ("alter role app connection limit 3", "app", 3),
    ("alter database shop connection limit 4", "app", 4),
    ("alter role app connection limit 0", "app", 0),
    ("", "app", 20 - 3 - 1),
    ("alter database shop connection limit 4", "postgres", 20 - 1)])
def test_limits_hold_when_all_come_at_once(start_server, limit, user, admitted):
    server = start_server("--workers", "3", "-c", "max_connections=20")
    with server.connect() as admin:
        admin.execute("create database shop")
        admin.execute(f"create role app login; {limit}")
        for _ in range(3):
            await_only_session(admin)
            assert log_in_at_once(server, 40, user=user, database="shop") == admitted


class FewFiles(Throngdb):
    def command(self):
        return ["prlimit", "--nofile=200:200", *super().command()]


@pytest.mark.parametrize("kind, flags", [(Throngdb, ["-c", "max_connections=8"]), (FewFiles, [])])
def test_a_superuser_gets_in_when_others_have_taken_all(binary, kind, flags):
    with kind(binary, *flags) as server, contextlib.ExitStack() as opened:
        server.sql("create role app login")
        with pytest.raises(psycopg.OperationalError, match="reserved for"):
            for _ in range(200):
                opened.enter_context(server.connect(user="app"))
        assert server.value("show superuser_reserved_connections") == "3"


def test_not_all_connections_can_be_reserved(binary):
    flags = "-c", "max_connections=5", "-c", "superuser_reserved_connections=5"
    with pytest.raises(ServerFailure, match="must be less than"), Throngdb(binary, *flags):
        pass


def test_a_cancel_between_flush_and_sync_is_ignored(server):
    with contextlib.closing(Wire(server)) as client, contextlib.closing(Wire(server)) as other:
        client.ask(wire.startup(server))
        client.send(wire.run("select 1"), wire.FLUSH)
        client.until("C")
        assert other.ask(wire.packet(wire.CANCEL_CODE, client.key)) == ["closed"]
        assert client.ask(wire.run("select 2"), wire.SYNC)[2:] == ["D 2", "C SELECT 1", "Z I"]


@pytest.fixture
def unstarted(binary, tmp_path):
    """A server, and the path of its lock file."""
    server = Throngdb(binary, "-c", f"unix_socket_directories={tmp_path}")
    with contextlib.closing(server):
        yield server, tmp_path / f".s.PGSQL.{server.port}.lock"


def test_the_lock_file_names_the_server_while_it_runs(unstarted):
    server, lock = unstarted
    server.start()
    assert lock.read_text().split("\n")[:2] == [str(server.process.pid), str(server.data)]
    server.stop()
    assert not list(lock.parent.glob(".s.*"))


def test_a_killed_server_leaves_no_obstacle_even_if_its_pid_is_reused(unstarted):
    server, lock = unstarted
    server.start()
    pid = server.process.pid
    server.kill()
    lock.write_text(lock.read_text().replace(str(pid), str(os.getpid()), 1))
    server.start()


def test_the_lock_file_of_postgres_counts_while_its_process_lives(unstarted):
    server, lock = unstarted
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as holder:
        text = f"{holder.pid}\n/elsewhere\n1700000000\n{server.port}\n{lock.parent}\n"
        lock.write_text(text)
        with pytest.raises(ServerFailure, match=f"held by process {holder.pid}"):
            server.start()
        assert lock.read_text() == text
    server.start()


def test_a_second_server_leaves_the_socket_alone(binary, unstarted):
    server, lock = unstarted
    server.start()
    with contextlib.closing(Throngdb(binary, "--listen", "", *server.flags)) as second:
        second.port = server.port
        second.launch()
        assert second.wait() == 1 and "held by process" in second.log()
    assert lock.exists()
    server.connect(host=str(lock.parent), hostaddr="").close()
