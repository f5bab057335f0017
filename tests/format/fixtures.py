"""The stored data folders, and how they are made."""

import contextlib
import subprocess
from pathlib import Path
from typing import Iterator

from harness.installations import POSTGRES_15
from harness.servers import Throngdb

HERE = Path(__file__).resolve().parent
ENDINGS = ("clean", "killed")
SMALL = ("--memory", "8MB", "--workers", "1", "-c", "wal_segment_size=256kB")


def archive_of(ending: str) -> Path:
    return HERE / f"{ending}.tar.xz"


@contextlib.contextmanager
def filled(server: Throngdb) -> Iterator[None]:
    """Runs contents.sql, and meanwhile keeps its last transaction open."""
    command = [POSTGRES_15.program("psql"), "-Xq", "--set=ON_ERROR_STOP=1", "--output=/dev/null"]
    with subprocess.Popen(command, env=server.environment(), text=True, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as psql:
        assert psql.stdin and psql.stdout
        print(f"\\include '{HERE / 'contents.sql'}'\n\\echo done", file=psql.stdin, flush=True)
        assert psql.stdout.readline() == "done\n"
        yield
