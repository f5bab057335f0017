"""A full disk and damaged files give errors, and never wrong or lost rows."""

import contextlib
import errno
import subprocess
import time
from pathlib import Path
from typing import Callable, Iterator

import psycopg
import pytest

from harness.servers import Connection, ServerFailure, Throngdb

MARKER = b"a value that is easy to find"
BATCH_ROWS = 1000


class SmallDisk(Throngdb):
    """A server whose folder is a small file system, mounted in a namespace that `holder` keeps."""

    def __init__(self, binary: Path, mount_point: Path, holder: int) -> None:
        super().__init__(binary, "--memory", "32MB")
        self.data = mount_point / "data"
        self.filler = Path(f"/proc/{holder}/root{mount_point}/filler")
        self._holder = holder

    def command(self) -> list[str]:
        return ["nsenter", f"--target={self._holder}", "--user", "--mount",
                "--preserve-credentials", *super().command()]

    def fill(self) -> None:
        with pytest.raises(OSError) as raised, self.filler.open("ab", buffering=0) as filler:
            while True:
                filler.write(bytes(1 << 20))
        assert raised.value.errno == errno.ENOSPC


@pytest.fixture
def small_disk(binary: Path, tmp_path: Path) -> Iterator[SmallDisk]:
    script = 'mount -t tmpfs -o size=512m tmpfs "$0" && echo mounted && exec cat'
    with subprocess.Popen(["unshare", "--map-root-user", "--mount", "sh", "-c", script, tmp_path],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout
        if holder.stdout.readline() != b"mounted\n":
            pytest.skip("this system does not allow a private tmpfs")
        with SmallDisk(binary, tmp_path, holder.pid) as server:
            yield server


def insert_batch(connection: Connection, batch: int) -> None:
    connection.execute(f"insert into items select i, 0, repeat('x', 500) from generate_series("
                       f"{batch * BATCH_ROWS}, {(batch + 1) * BATCH_ROWS - 1}) i")


def update_all(connection: Connection, batch: int) -> None:
    connection.execute("update items set n = n + 1, body = %s", (str(batch % 10) * 500,))


@pytest.mark.parametrize("crash", [False, True])
@pytest.mark.parametrize("write", [insert_batch, update_all])
def test_full_disk(small_disk: SmallDisk, write: Callable[[Connection, int], None],
                   crash: bool) -> None:
    def check(writes: int) -> None:
        rows, n = (BATCH_ROWS, writes) if write is update_all else (BATCH_ROWS * (writes + 1), 0)
        assert small_disk.sql("select count(*), min(n), max(n) from items") == [(rows, n, n)]
        assert small_disk.value("select count(*) from items where id >= 0") == rows

    done = 0
    with contextlib.closing(small_disk.connect()) as connection:
        connection.execute("create table items (id int primary key, n int, body text)")
        insert_batch(connection, 0)
        small_disk.fill()
        with pytest.raises(psycopg.errors.DiskFull):
            while done < 2000:
                write(connection, done + 1)
                done += 1
        check(done)
    if crash:
        small_disk.kill()
    small_disk.filler.unlink()
    if crash:
        small_disk.start()
    with small_disk.connect() as connection:
        # The server finds out in the background that there is room again.
        deadline = time.monotonic() + 30
        while True:
            try:
                write(connection, done + 1)
                break
            except psycopg.errors.DiskFull:
                assert time.monotonic() < deadline
                time.sleep(0.05)
    small_disk.restart()
    check(done + 1)


def flip_marker(folder: Path) -> list[Path]:
    """Flips a bit in every copy of the marker, and returns the files that had one."""
    damaged = []
    for file in folder.rglob("*"):
        if file.is_file() and MARKER in (content := file.read_bytes()):
            file.write_bytes(content.replace(MARKER, bytes([MARKER[0] ^ 2]) + MARKER[1:]))
            damaged.append(file)
    assert damaged
    return damaged


def check_folder(server: Throngdb) -> tuple[int, str]:
    done = subprocess.run([server.binary, "check", "--data", server.data], text=True, timeout=120,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert "Sanitizer" not in done.stdout, done.stdout
    return done.returncode, done.stdout


@pytest.fixture
def marked(start_server: Callable[..., Throngdb], tmp_path: Path) -> Throngdb:
    """Has the marker in table `marked`, and many commits after it."""
    server = start_server("--wal-dir", str(tmp_path))
    with server.connect() as connection:
        connection.execute("create table marked (note text); create table others (id int)")
        connection.execute(f"insert into marked values ('{MARKER.decode()}')")
        for other in range(200):
            connection.execute(f"insert into others values ({other})")
    return server


def test_flipped_bit_in_a_page(marked: Throngdb) -> None:
    marked.stop()
    status, verdict = check_folder(marked)
    assert status == 0, verdict
    damaged = flip_marker(marked.data)
    status, verdict = check_folder(marked)
    assert status == 1 and any(file.name in verdict for file in damaged), verdict

    marked.start()
    with pytest.raises(psycopg.errors.DataCorrupted) as raised:
        marked.sql("select note from marked")
    assert any(file.name in str(raised.value) for file in damaged)
    assert marked.value("select count(*) from others") == 200


def test_flipped_bit_in_the_middle_of_the_log(marked: Throngdb, tmp_path: Path) -> None:
    marked.kill()
    [damaged] = flip_marker(tmp_path)
    with pytest.raises(ServerFailure, match=r"exited with status \d+ while starting"):
        marked.start()
    assert damaged.name in marked.log()
