"""Passwords, peer credentials, TLS and pg_hba.conf, through real libpq."""

import hashlib
import json
import os
import pwd
import re
import socket
import stat
import struct
import subprocess
import time

import psycopg
import pytest

from harness.servers import HOST, ServerFailure, Throngdb, unprivileged


@pytest.fixture
def secured(start_server, tmp_path):
    """Starts a server with the default authentication, and its socket in `tmp_path`."""
    return lambda *flags: start_server("-c", f"unix_socket_directories={tmp_path}", *flags,
                                       trust=False)


def make_certificate(folder, name="localhost"):
    subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj",
                    f"/CN={name}", "-keyout", folder / "key.pem", "-out", folder / "cert.pem"],
                   check=True, capture_output=True)
    return "--tls-cert", str(folder / "cert.pem"), "--tls-key", str(folder / "key.pem")


def refusal(server, **options):
    with pytest.raises(psycopg.OperationalError) as raised:
        server.connect(**options)
    return str(raised.value)


def test_first_start_makes_a_private_password(secured):
    server = secured()
    file = server.data / "password"
    assert str(file) in server.log() and file.read_text().strip() not in server.log()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert stat.S_IMODE(server.data.stat().st_mode) == 0o700
    assert server.value("select rolpassword from pg_authid where oid = 10").startswith("SCRAM-")
    assert "no password supplied" in refusal(server, password="")
    before = file.read_text()
    server.restart()
    assert file.read_text() == before


def test_system_user_tells_how_the_client_logged_in(secured):
    assert secured().value("select system_user") == "scram-sha-256:postgres"


def test_announced_command_works(secured):
    [command] = re.findall(r"connect with: (.*)", secured().log())
    assert subprocess.check_output(f"{command} -wAtc 'select 42'", shell=True) == b"42\n"


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
def test_other_local_users_need_a_password(start_server, tmp_path):
    server = start_server("-c", "unix_socket_directories=/tmp", trust=False)
    command = unprivileged(["psql", "-wh", "/tmp", "-p", str(server.port), "-U", "postgres",
                            "-c", "select"], tmp_path)
    assert b"no password supplied" in subprocess.run(command, capture_output=True).stderr
    subprocess.run(command, env=server.environment(), check=True, capture_output=True)


def test_failures_look_alike(secured):
    server = secured()
    server.sql("create user bare; create user old password 'pw' valid until '2001-01-01'")
    for user in ("postgres", "bare", "old", "unknown"):
        assert f'password authentication failed for user "{user}"' in refusal(
            server, user=user, password="pw")


@pytest.mark.parametrize("password", ["plain", "with space,=", "I\u00adX\u2168", "\u0007bell"])
def test_password_file(secured, tmp_path, password):
    (tmp_path / "given").write_text(password + "\n")
    server = secured("--password-file", str(tmp_path / "given"))
    server.connect(password=password).close()
    assert not (server.data / "password").exists()


def test_connect_and_temporary_privileges(server):
    server.sql("create user guest; revoke temporary on database postgres from public")
    with server.connect(user="guest") as guest, pytest.raises(psycopg.errors.InsufficientPrivilege):
        guest.execute("create temp table t ()")
    server.sql("revoke connect on database postgres from public")
    assert "permission denied for database" in refusal(server, user="guest")


def test_other_sessions_are_private(server):
    server.sql("create user ann; create user bob; create user watcher in role pg_monitor")
    with server.connect(user="ann") as ann, server.connect(user="bob") as bob, \
            server.connect(user="watcher") as watcher:
        ann.execute("create temp table mine as select 'private'")
        query = "select query from pg_stat_activity where usename = 'ann'"
        assert bob.execute(query).fetchone() == ("<insufficient privilege>",)
        assert "private" in watcher.execute(query).fetchone()[0]
        assert bob.execute("select count(*) from pg_stat_statements where query like '%mine%'"
                           ).fetchone() == (0,)
        for attempt in (f"select pg_terminate_backend({ann.info.backend_pid})",
                        f"select pg_cancel_backend({ann.info.backend_pid})",
                        f"select * from pg_temp_{ann.info.backend_pid}.mine"):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                bob.execute(attempt)


def test_revoke_reaches_another_session_and_errors_hide_rows(server):
    server.sql("create user ann; create table t (open int check (open > 0), secret text);"
               "insert into t values (1, 'hidden'); grant select (open), update on t to ann")
    with server.connect(user="ann") as ann:
        with pytest.raises(psycopg.errors.CheckViolation) as raised:
            ann.execute("update t set open = 0")
        assert "hidden" not in str(raised.value)
        ann.execute("select open from t", prepare=True)
        server.sql("revoke all on t from ann")
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            ann.execute("select open from t", prepare=True)


@pytest.mark.concurrent
def test_tls_with_channel_binding(secured, tmp_path):
    server = secured(*make_certificate(tmp_path), "-c", "require_tls=on")
    assert "requires TLS" in refusal(server, sslmode="disable")
    with server.connect(host="localhost", sslmode="verify-full", channel_binding="require",
                        sslrootcert=str(tmp_path / "cert.pem")) as client:
        assert client.execute("select version from pg_stat_ssl where pid = pg_backend_pid()"
                              ).fetchone() == ("TLSv1.3",)
        for size in (16370, 16384, 32768, 20_000_000):
            assert client.execute("select %s", ["x" * size]).fetchone() == ("x" * size,)
    for arguments in (["-i", "-q"], ["-c", "8", "-t", "50", "-M", "prepared"]):
        subprocess.run(["pgbench", *arguments], env=server.environment(), check=True,
                       capture_output=True)


def test_reload_renews_the_certificate(secured, tmp_path):
    server = secured(*make_certificate(tmp_path, "old"))
    make_certificate(tmp_path)
    verified = {"host": "localhost", "sslmode": "verify-full",
                "sslrootcert": str(tmp_path / "cert.pem")}
    assert "certificate" in refusal(server, **verified)
    server.reload()
    server.connect(**verified).close()


def test_plain_text_after_the_tls_request_is_refused(secured, tmp_path):
    server = secured(*make_certificate(tmp_path))
    with socket.create_connection((HOST, server.port)) as client:
        client.sendall(struct.pack("!II", 8, 80877103) + b"injected")
        assert b"unencrypted data" in client.recv(1000)


def test_readable_key_is_refused(binary, tmp_path):
    flags = make_certificate(tmp_path)
    (tmp_path / "key.pem").chmod(0o644)
    with pytest.raises(ServerFailure, match="group or world access"), Throngdb(binary, *flags):
        pass


def test_time_to_authenticate(secured):
    server = secured("-c", "authentication_timeout=1")
    body = struct.pack("!I", 3 << 16) + b"user\0postgres\0\0"
    with socket.create_connection((HOST, server.port), timeout=30) as client:
        client.sendall(struct.pack("!I", len(body) + 4) + body)
        assert b"SCRAM-SHA-256" in client.recv(1000)
        assert b"57014" in client.recv(1000)


def test_host_rules(secured, tmp_path):
    me = pwd.getpwuid(os.geteuid()).pw_name
    rules = tmp_path / "pg_hba.conf"
    rules.write_text("""# type database user address method
        local     all       all                                 peer
        host      all       postgres    127.0.0.0/8             scram-sha-256
        host      all       banned      all                     reject
        hostssl   all       +staff      127.0.0.1 255.255.255.255 \\
                                                                password
        hostnossl postgres  "all",plain samehost                trust
        host      sameuser  all         10.0.0.0/8              trust
        host      all       legacy      127.0.0.1/32            md5
    """)
    server = secured("--hba-file", str(rules), *make_certificate(tmp_path))
    md5 = hashlib.md5(b"pwlegacy").hexdigest()
    server.sql("create role staff; create user ann password 'pw' in role staff; create user plain;"
               f"create user banned; create user legacy password 'md5{md5}'")
    assert "rejects connection" in refusal(server, user="banned")
    server.connect(user="ann", password="pw", sslmode="require").close()
    assert "password authentication failed" in refusal(server, user="ann", sslmode="require")
    assert "no pg_hba.conf entry" in refusal(server, user="ann", password="pw", sslmode="disable")
    server.connect(user="plain", sslmode="disable").close()
    assert "no pg_hba.conf entry" in refusal(server, user="plain", sslmode="require")
    server.connect(user="legacy", password="pw").close()
    assert "password authentication failed" in refusal(server, user="legacy")
    local = {"host": str(tmp_path), "hostaddr": ""}
    assert "Peer authentication failed" in refusal(server, user="ann", **local)
    if me != "postgres":
        server.sql(f'create user "{me}"')
    server.connect(user=me, **local).close()

    rules.write_text("host all all all ldap\n")
    server.reload()
    assert "pg_hba.conf, line 1" in server.log()
    assert "rejects connection" in refusal(server, user="banned")
    rules.write_text("host all all all trust\n")
    server.reload()
    server.connect(user="banned").close()


@pytest.mark.parametrize("log_format", ["text", "json"])
def test_log_has_no_passwords_and_no_forged_lines(secured, log_format):
    server = secured("-c", "log_statement=all", "-c", "log_min_duration_statement=0",
                     "-c", "log_min_messages=debug", "-c", f"log_format={log_format}")
    forged = "\n2026-01-01 00:00:00.000 error: forged\r\x1b[2J\u2028\"\\"
    with server.connect() as client:
        client.execute("create user ann password 'hunter2'")
        client.execute("select 1; ALTER USER ann PassWord $$hunter2$$")
        for wrong in ("alter user ann password hunter2", "alter user ann password 'hunter2",
                      f"select '{forged}'::int"):
            with pytest.raises(psycopg.Error):
                client.execute(wrong)
        client.execute(f"select 1 /* {forged} */")
        assert "hunter2" not in str(client.execute("table pg_stat_statements").fetchall())
    refusal(server, user=forged, password="hunter2")
    time.sleep(0.1)
    log = server.log()
    assert "hunter2" not in log and "duration: " in log and "forged" in log and "\x1b" not in log
    for line in log.splitlines():
        assert not line.startswith("2026-01-01 00:00:00.000")
        assert log_format == "text" or {"timestamp", "level", "message"} <= json.loads(line).keys()
