"""Looks into a server's archive, as docs/file-format.md describes it."""

import struct
import time
from pathlib import Path

from harness.servers import Throngdb

COMPLETE_UNTIL_OFFSET = 84


def runs_in(archive: Path) -> list[Path]:
    """Oldest first."""
    return sorted(status.parent for status in archive.glob("*/status"))


def await_archive(server: Throngdb, archive: Path) -> None:
    """Returns once the archive's newest run has all that the server has committed."""
    def complete_until(run: Path) -> int:
        return int(struct.unpack_from("<q", (run / "status").read_bytes(),
                                      COMPLETE_UNTIL_OFFSET)[0])

    now = time.time_ns() // 1000
    while not any(now < complete_until(run) < 2**63 - 1 for run in runs_in(archive)):
        assert time.time_ns() // 1000 < now + 60_000_000, server.log()
        time.sleep(0.05)
