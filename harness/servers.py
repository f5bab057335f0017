"""Throw-away servers: each has a folder of its own and listens on a free loopback port."""

import contextlib
import itertools
import os
import pwd
import re
import select
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from types import TracebackType
from typing import Any, Iterator, Mapping, Optional, Sequence, TypeVar

import psycopg

from harness.installations import POSTGRES_15, Installation

HOST = "127.0.0.1"
START_LIMIT_SECONDS = 180
STOP_LIMIT_SECONDS = 180
SANITIZER_REPORT = re.compile(r"(ERROR|WARNING|FATAL|SUMMARY): \w+Sanitizer|runtime error:")

Row = tuple[Any, ...]
Connection = psycopg.Connection[Row]
SomeServer = TypeVar("SomeServer", bound="Server")
_database_numbers = itertools.count()


class ServerFailure(AssertionError):
    """The server crashed, hung, or was reported by a sanitizer."""


def free_port() -> int:
    """Picks below the kernel's range for outgoing connections, so that no client takes the port
    while its server restarts."""
    while True:
        port = 10000 + int.from_bytes(os.urandom(4), "little") % 20000
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind((HOST, port))
            return port


class Endpoint:
    """Something on loopback that speaks PostgreSQL's protocol."""

    def __init__(self, port: int) -> None:
        self.port = port

    def password(self) -> str:
        """Of `postgres`."""
        return ""

    def environment(self, database: str = "postgres") -> dict[str, str]:
        """For a client program. The caller's PG* variables could redirect it, and are dropped."""
        kept = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
        return kept | {"PGHOST": HOST, "PGPORT": str(self.port), "PGUSER": "postgres",
                       "PGPASSWORD": self.password(), "PGDATABASE": database,
                       "PGCLIENTENCODING": "UTF8", "LC_ALL": "C.UTF-8"}

    def connect(self, database: str = "postgres", **options: Any) -> Connection:
        """Opens a connection, in autocommit mode unless `options` say otherwise."""
        defaults: dict[str, Any] = {"host": HOST, "hostaddr": HOST, "port": self.port,
                                    "user": "postgres", "password": self.password(),
                                    "dbname": database, "autocommit": True}
        return psycopg.connect(**(defaults | options))

    def sql(self, statement: str, database: str = "postgres") -> list[Row]:
        """Runs one simple query on a new connection, and returns its rows."""
        with self.connect(database) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def value(self, statement: str, database: str = "postgres") -> Any:
        [(only,)] = self.sql(statement, database)
        return only

    @contextlib.contextmanager
    def scratch_database(self) -> Iterator[str]:
        name = f"scratch_{os.getpid()}_{next(_database_numbers)}"
        self.sql(f"create database {name}")
        try:
            yield name
        finally:
            self.sql(f"drop database {name} with (force)")


class Server(Endpoint):
    """A server process. As a context manager it starts, and at the end stops, checks that all
    went well, and removes its folder unless the caller supplied one."""

    def __init__(self, folder: Optional[Path] = None) -> None:
        super().__init__(free_port())
        self._owns_folder = folder is None
        self.folder = folder or Path(tempfile.mkdtemp(prefix="throngdb-"))
        self.folder.mkdir(parents=True, exist_ok=True)
        self.data = self.folder / "data"
        self.log_path = self.folder / "server.log"
        self.log_path.write_bytes(b"")
        self.process: Optional[subprocess.Popen[bytes]] = None

    def command(self) -> list[str]:
        raise NotImplementedError

    def launch(self) -> None:
        """Starts the process without waiting for it to open."""
        assert self.process is None
        with self.log_path.open("ab") as log:
            self.process = subprocess.Popen(self.command(), cwd=self.folder,
                                            stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def start(self) -> None:
        self.launch()
        assert self.process
        deadline = time.monotonic() + START_LIMIT_SECONDS
        while not self.accepts_clients():
            if self.process.poll() is not None:
                raise self._failure(f"exited with status {self.wait()} while starting")
            if time.monotonic() > deadline:
                self.kill()
                raise self._failure("did not open")
            time.sleep(0.02)

    def accepts_clients(self) -> bool:
        try:
            self.connect(connect_timeout=10).close()
        except psycopg.OperationalError:
            return False
        return True

    def wait(self) -> int:
        """Waits for the process to end, and returns its status."""
        process, self.process = self.process, None
        assert process
        try:
            status = process.wait(STOP_LIMIT_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
            raise self._failure("did not stop") from None
        if SANITIZER_REPORT.search(self.log()):
            raise self._failure("was reported by a sanitizer")
        return status

    def stop(self, how: signal.Signals = signal.SIGINT) -> None:
        self._end(how, expected_status=0)

    def kill(self) -> None:
        self._end(signal.SIGKILL, expected_status=-signal.SIGKILL)

    def restart(self) -> None:
        self.stop()
        self.start()

    def process_ids(self) -> list[int]:
        """The server's own, then its children's."""
        assert self.process
        pid = self.process.pid
        return [pid, *map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())]

    def log(self) -> str:
        return self.log_path.read_text(errors="replace")

    def close(self) -> None:
        try:
            if self.process:
                self.stop()
        finally:
            if self._owns_folder:
                shutil.rmtree(self.folder)

    def __enter__(self: SomeServer) -> SomeServer:
        try:
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, kind: Optional[type[BaseException]], error: Optional[BaseException],
                 traceback: Optional[TracebackType]) -> None:
        self.close()

    def _end(self, how: signal.Signals, expected_status: int) -> None:
        assert self.process
        self.process.send_signal(how)
        status = self.wait()
        if status != expected_status:
            raise self._failure(f"exited with status {status}")

    def _failure(self, what: str) -> ServerFailure:
        log = self.log()
        report = SANITIZER_REPORT.search(log)
        excerpt = log[report.start():][:12000] if report else log[-6000:]
        return ServerFailure(f"the server {what}:\n{excerpt}")


class Throngdb(Server):
    def __init__(self, binary: Path, *flags: str, folder: Optional[Path] = None,
                 trust: bool = True) -> None:
        super().__init__(folder)
        self.binary = binary.resolve()
        self.flags = list(flags)
        self.trust = trust

    def password(self) -> str:
        given = dict(zip(self.flags, self.flags[1:])).get("--password-file")
        file = Path(given or self.data / "password")
        return file.read_text().removesuffix("\n") if file.exists() else ""

    def reload(self) -> None:
        """Returns once the server has taken or refused its configuration."""
        def attempts() -> int:
            return self.log().count("the configuration")

        assert self.process
        before = attempts()
        self.process.send_signal(signal.SIGHUP)
        while attempts() == before and self.process.poll() is None:
            time.sleep(0.02)

    def command(self) -> list[str]:
        return [str(self.binary), "serve", "--data", str(self.data), "--port", str(self.port),
                *(["--auth", "trust"] if self.trust else []), *self.flags]


def unprivileged(command: Sequence[str], folder: Path) -> list[str]:
    """PostgreSQL and PgBouncer refuse to run as root, so root runs them as `nobody`, who is given
    `folder`."""
    if os.geteuid() != 0:
        return list(command)
    nobody = pwd.getpwnam("nobody")
    os.chown(folder, nobody.pw_uid, nobody.pw_gid)
    return ["setpriv", f"--reuid={nobody.pw_uid}", f"--regid={nobody.pw_gid}", "--clear-groups",
            *command]


class Postgres(Server):
    def __init__(self, installation: Installation = POSTGRES_15,
                 settings: Optional[Mapping[str, object]] = None,
                 folder: Optional[Path] = None) -> None:
        super().__init__(folder)
        self.installation = installation
        self.settings = {"port": self.port, "listen_addresses": HOST, "timezone": "UTC",
                         "unix_socket_directories": "", **(settings or {})}

    def command(self) -> list[str]:
        flags = [f"--{name}={value}" for name, value in self.settings.items()]
        return self._program("postgres", *flags)

    def launch(self) -> None:
        if not self.data.exists():
            subprocess.run(self._program("initdb", "--username=postgres", "--auth=trust",
                                         "--encoding=UTF8", "--locale=C", "--lc-ctype=C.UTF-8",
                                         "--no-sync"),
                           cwd=self.folder, stdout=subprocess.DEVNULL, check=True)
        super().launch()

    def kill(self) -> None:
        """Kills the backends too: left alone, they would finish what they are doing."""
        assert self.process
        self.process.send_signal(signal.SIGSTOP)
        for child in self.process_ids()[1:]:
            os.kill(child, signal.SIGKILL)
        orphans = [os.pidfd_open(child) for child in self.process_ids()[1:]]
        super().kill()
        for orphan in orphans:
            select.select([orphan], [], [])
            os.close(orphan)

    def _program(self, name: str, *flags: str) -> list[str]:
        return unprivileged([self.installation.program(name), "-D", str(self.data), *flags],
                            self.folder)
