"""The stored folders of each format version, and how they are made."""

import contextlib
import subprocess
from pathlib import Path
from typing import Iterator

from harness.archives import await_archive
from harness.installations import POSTGRES_15
from harness.servers import Throngdb

HERE = Path(__file__).resolve().parent
CURRENT_VERSION = 2
ENDINGS = ("clean", "killed")
SMALL = ("--memory", "8MB", "--workers", "1", "-c", "wal_segment_size=256kB")


def tarball_of(version: int, name: str) -> Path:
    return HERE / str(version) / f"{name}.tar.xz"


def script_of(version: int) -> Path:
    return (HERE if version == CURRENT_VERSION else HERE / str(version)) / "contents.sql"


def stored_versions() -> list[int]:
    return sorted(int(file.parent.name) for file in HERE.glob("*/clean.tar.xz"))


def version_of(file: Path) -> int:
    with file.open("rb") as opened:
        return int.from_bytes(opened.read(12)[8:], "little")


def unpack(version: int, name: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["tar", "--extract", "--file", tarball_of(version, name)], cwd=folder,
                   check=True)


@contextlib.contextmanager
def filled(server: Throngdb, version: int) -> Iterator[None]:
    """Runs contents.sql, and meanwhile keeps its last transaction open."""
    command = [POSTGRES_15.program("psql"), "-Xq", "--set=ON_ERROR_STOP=1", "--output=/dev/null"]
    with subprocess.Popen(command, env=server.environment(), text=True, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as psql:
        assert psql.stdin and psql.stdout
        print(f"\\include '{script_of(version)}'\n\\echo done", file=psql.stdin, flush=True)
        assert psql.stdout.readline() == "done\n"
        yield


def pack(version: int, name: str, folder: Path, *members: str) -> None:
    assert version_of(folder / "data/control.1") == version, "that build writes another format"
    tarball_of(version, name).parent.mkdir(exist_ok=True)
    subprocess.run(["tar", "--create", "--xz", "--owner=0", "--group=0", "--numeric-owner",
                    "--file", tarball_of(version, name), *members], cwd=folder, check=True)


def store_folder(binary: Path, version: int, ending: str) -> None:
    with Throngdb(binary, *SMALL) as server:
        with filled(server, version):
            while server.value("select flushed_position < end_position from throngdb_stat_log"):
                pass
            if ending == "killed":
                server.kill()
            else:
                server.stop()
        pack(version, ending, server.folder, "data")


def store_backup(binary: Path, version: int) -> None:
    """The backup has mark 1, the archive's two runs add 2 and 3, and the killed folder adds 4."""
    with Throngdb(binary, *SMALL, "--archive", "archive") as server:
        server.sql("create table marks (n int primary key default 0 check (n > 0))")
        server.sql("create view total as select sum(n) from marks")
        server.sql("insert into marks values (1)")
        subprocess.run([server.binary, "backup", "--data", "data", "--to", "backup"],
                       cwd=server.folder, check=True, capture_output=True)
        server.sql("insert into marks values (2)")
        server.restart()
        server.sql("insert into marks values (3)")
        await_archive(server, server.folder / "archive")
        server.sql("insert into marks values (4)")
        server.kill()
        pack(version, "archived", server.folder, "data", "backup", "archive")
