"""The servers under comparison. Only the one whose turn it is may run: the others are suspended,
so that nobody pays for another's background work."""

import contextlib
import os
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Optional

from harness.installations import Installation
from harness.pgbench import Pgbench
from harness.servers import HOST, Endpoint, Postgres, Server, Throngdb, unprivileged

THRONGDB, POSTGRES, PGBOUNCER, NULL = "throngdb", "postgres", "pgbouncer", "null"
CORES = len(os.sched_getaffinity(0))
PGBOUNCER_PROGRAM = "/usr/sbin/pgbouncer"


@dataclass(frozen=True)
class Sizing:
    memory_mb: int
    connections: int


class Contestant:
    stores_data = True

    def __init__(self, server: Server, title: str, client: Installation) -> None:
        self.server = server
        self.title = title
        self.client = client
        self._sizing: Optional[Sizing] = None

    @contextlib.contextmanager
    def turn(self, sizing: Sizing) -> Iterator[None]:
        self._signal(signal.SIGCONT)
        try:
            if self.server.process and sizing != self._sizing:
                self.server.stop()
            if not self.server.process:
                self._configure(sizing)
                self._sizing = sizing
                self.server.start()
            yield
        finally:
            if self.server.process and self.server.process.poll() is not None:
                self.server.wait()
            self._signal(signal.SIGSTOP)

    def close(self) -> None:
        self._signal(signal.SIGCONT)
        self.server.close()

    @contextlib.contextmanager
    def front(self, database: str, synchronous_commit: str) -> Iterator[Endpoint]:
        """Where the timed clients connect."""
        yield self.server

    def protocol(self, wanted: str) -> str:
        return wanted

    def pgbench(self, database: str, synchronous_commit: str = "off") -> Pgbench:
        return Pgbench(self.server, self.client, database, synchronous_commit)

    def process_ids(self) -> list[int]:
        return self.server.process_ids()

    def cpu_seconds(self) -> float:
        """User and system time so far, that of exited children included."""
        ticks = sum(int(field) for text in self._read_each("stat")
                    for field in text.rpartition(")")[2].split()[11:15])
        return ticks / os.sysconf("SC_CLK_TCK")

    def memory_kb(self) -> int:
        """Resident memory with shared pages counted once, and page tables."""
        return sum(int(line.split()[1])
                   for text in [*self._read_each("smaps_rollup"), *self._read_each("status")]
                   for line in text.splitlines() if line.startswith(("Pss:", "VmPTE:")))

    def log_bytes(self) -> int:
        """The size of the write-ahead log's files."""
        total = 0
        for file in self._log_folder().iterdir():
            with contextlib.suppress(FileNotFoundError):
                total += file.stat().st_size
        return total

    def reset_lock_statistics(self) -> None:
        pass

    def lock_statistics(self) -> list[dict[str, str | float]]:
        return []

    def _configure(self, sizing: Sizing) -> None:
        pass

    def _log_folder(self) -> Path:
        return self.server.folder / "wal"

    def _read_each(self, name: str) -> Iterator[str]:
        for pid in self.process_ids():
            with contextlib.suppress(FileNotFoundError, ProcessLookupError):
                yield Path(f"/proc/{pid}/{name}").read_text()

    def _signal(self, which: signal.Signals) -> None:
        if self.server.process:
            self.server.process.send_signal(which)
            for pid in self.server.process_ids()[1:]:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, which)


class ThrongdbContestant(Contestant):
    LOCK_COLUMNS = ("acquisitions", "blocks", "spin_delays", "wait_ms", "blocks_percent",
                    "spin_delays_percent")

    def __init__(self, binary: Path, flags: list[str], folder: Path, client: Installation) -> None:
        self._throngdb = Throngdb(binary, folder=folder)
        self._flags = flags
        super().__init__(self._throngdb, "throngdb", client)

    def reset_lock_statistics(self) -> None:
        self.server.sql("select throngdb_stat_reset()")

    def lock_statistics(self) -> list[dict[str, str | float]]:
        rows = self.server.sql(f"select name, {', '.join(self.LOCK_COLUMNS)} from"
                               " throngdb_stat_locks where acquisitions > 0 order by wait_ms desc")
        return [{"name": name} | {column: float(value or 0)
                                  for column, value in zip(self.LOCK_COLUMNS, values)}
                for name, *values in rows]

    def _configure(self, sizing: Sizing) -> None:
        self._throngdb.flags = ["--memory", f"{sizing.memory_mb}MB",
                                "--wal-dir", str(self._log_folder()), *self._flags]


class PostgresContestant(Contestant):
    TUNING = {
        "checkpoint_timeout": "30min", "max_wal_size": "16GB", "min_wal_size": "4GB",
        "wal_buffers": "64MB", "huge_pages": "try", "work_mem": "256MB",
        "maintenance_work_mem": "1GB", "random_page_cost": 1.1, "jit": "off",
    }

    def __init__(self, folder: Path, installation: Installation) -> None:
        self._postgres = Postgres(installation, self.TUNING, folder)
        super().__init__(self._postgres, f"PostgreSQL {installation.version()}", installation)

    def _configure(self, sizing: Sizing) -> None:
        self._postgres.settings |= {"shared_buffers": f"{sizing.memory_mb}MB",
                                    "max_connections": sizing.connections + 20}

    def _log_folder(self) -> Path:
        return self.server.data / "pg_wal"


class Pgbouncer(Server):
    def __init__(self, target: Endpoint, database: str, synchronous_commit: str,
                 more_settings: str) -> None:
        super().__init__()
        (self.folder / "users").write_text('"postgres" ""\n')
        (self.folder / "pgbouncer.ini").write_text(f"""\
[databases]
postgres = host={HOST} port={target.port}
{database} = host={HOST} port={target.port} \
connect_query='set synchronous_commit = {synchronous_commit}'
[pgbouncer]
listen_addr = {HOST}
listen_port = {self.port}
listen_backlog = 4096
unix_socket_dir =
auth_type = trust
auth_file = users
ignore_startup_parameters = options
log_connections = 0
log_disconnections = 0
pool_mode = transaction
max_client_conn = 20000
default_pool_size = {max(16, 2 * CORES)}
{more_settings}
""")

    def command(self) -> list[str]:
        return unprivileged([PGBOUNCER_PROGRAM, "pgbouncer.ini"], self.folder)


class PgbouncerContestant(Contestant):
    """The same PostgreSQL and data, behind a pool. Its CPU time is that of both programs."""

    def __init__(self, postgres: PostgresContestant) -> None:
        version = subprocess.check_output([PGBOUNCER_PROGRAM, "--version"], text=True).split()[1]
        self._can_prepare = tuple(map(int, version.split("."))) >= (1, 21)
        title = f"PgBouncer {version}" + ("" if self._can_prepare else " (unprepared)")
        super().__init__(postgres.server, title, postgres.client)
        self._postgres = postgres
        self._pool: Optional[Pgbouncer] = None

    @contextlib.contextmanager
    def turn(self, sizing: Sizing) -> Iterator[None]:
        with self._postgres.turn(sizing):
            yield

    @contextlib.contextmanager
    def front(self, database: str, synchronous_commit: str) -> Iterator[Endpoint]:
        settings = "max_prepared_statements = 200" if self._can_prepare else ""
        with Pgbouncer(self.server, database, synchronous_commit, settings) as self._pool:
            yield self._pool

    def protocol(self, wanted: str) -> str:
        return "extended" if wanted == "prepared" and not self._can_prepare else wanted

    def process_ids(self) -> list[int]:
        assert self._pool
        return self._pool.process_ids() + self.server.process_ids()


class NullServer(Server):
    def __init__(self, binary: Path) -> None:
        super().__init__()
        self.binary = binary.resolve()

    def command(self) -> list[str]:
        return [str(self.binary), str(self.port), str(CORES)]

    def stop(self, how: signal.Signals = signal.SIGINT) -> None:
        self.kill()


class NullContestant(Contestant):
    stores_data = False

    def __init__(self, binary: Path, client: Installation) -> None:
        super().__init__(NullServer(binary), "null server", client)
