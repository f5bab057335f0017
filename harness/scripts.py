"""Runs psql scripts (.sql) and concurrent schedules (.spec); the .out file beside each holds what
PostgreSQL printed for it."""

import difflib
import re
import socket
import subprocess
from pathlib import Path

from harness import ROOT
from harness.installations import ISOLATION_TESTER, POSTGRES_15, POSTGRES_18, Installation
from harness.servers import Endpoint

LIMIT_SECONDS = 240
VERBOSE_MESSAGE = re.compile(rb"(ERROR|FATAL|WARNING|NOTICE|INFO):  [0-9A-Z]{5}: .*\n")


class Unfinished(AssertionError):
    """The script is malformed, its setup failed, or the connection was lost."""


def all_scripts() -> list[Path]:
    return sorted([*ROOT.glob("tests/sql/**/*.sql"), *ROOT.glob("tests/isolation/**/*.spec")])


def oracle_of(script: Path) -> Installation:
    """The PostgreSQL whose output the script expects."""
    return POSTGRES_18 if script.resolve().parent.name == "18" else POSTGRES_15


def output_of(script: Path, server: Endpoint) -> str:
    """Runs the script in a database of its own."""
    run = _run_schedule if script.suffix == ".spec" else _run_psql
    with server.scratch_database() as database:
        return run(script, server.environment(database)).decode(errors="backslashreplace")


def record(script: Path, server: Endpoint) -> None:
    script.with_suffix(".out").write_bytes(output_of(script, server).encode())


def difference(script: Path, server: Endpoint) -> str:
    """A unified diff from the recorded output to the server's; empty if they agree."""
    expected = script.with_suffix(".out").read_bytes().decode()
    try:
        actual = output_of(script, server)
    except Unfinished as failure:
        return f"{failure}\n"
    return "".join(difflib.unified_diff(
        expected.splitlines(True), actual.splitlines(True), f"{script.stem}.out", "actual"))


def _require_finished(script: Path, status: int, output: bytes) -> None:
    if status != 0:
        ending = output[-2000:].decode(errors="backslashreplace")
        raise Unfinished(f"{script.name} stopped with status {status}, after:\n{ending}")


def _run_schedule(script: Path, environment: dict[str, str]) -> bytes:
    tester = subprocess.run([ISOLATION_TESTER, f"dbname={environment['PGDATABASE']}"],
                            input=script.read_bytes(), env=environment, timeout=LIMIT_SECONDS,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    _require_finished(script, tester.returncode, tester.stdout)
    return tester.stdout


def _run_psql(script: Path, environment: dict[str, str]) -> bytes:
    """Only psql's verbose form has both SQLSTATE and text, and it goes on to name PostgreSQL's
    source file. A packet socket keeps each message apart, so that its first line can be kept."""
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    ours.settimeout(LIMIT_SECONDS)
    command = [POSTGRES_15.program("psql"), "--no-psqlrc", "--echo-all", "--set=VERBOSITY=verbose"]
    output = bytearray()
    with ours, theirs, script.open("rb") as source, subprocess.Popen(
            command, env=environment, cwd=script.parent, stdin=source,
            stdout=theirs.fileno(), stderr=theirs.fileno()) as psql:
        theirs.close()
        try:
            while packet := ours.recv(1 << 20):
                message = VERBOSE_MESSAGE.match(packet)
                output += message[0] if message else packet
            _require_finished(script, psql.wait(LIMIT_SECONDS), bytes(output))
        finally:
            psql.kill()
    return bytes(output)
