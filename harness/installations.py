"""Finds the PostgreSQL versions on this machine."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Installation:
    prefix: Path

    def program(self, name: str) -> str:
        return str(self.prefix / "bin" / name)

    def exists(self) -> bool:
        return Path(self.program("postgres")).exists()

    def version(self) -> str:
        banner = subprocess.check_output([self.program("pg_ctl"), "--version"], text=True)
        return banner.split()[2]


# Root runs PostgreSQL as another user, who cannot enter root's home. ./dev makes the same choice.
CACHE = (Path("/var/cache") if os.geteuid() == 0 else Path.home() / ".cache") / "throngdb"
POSTGRES_15 = Installation(Path("/usr/lib/postgresql/15"))
POSTGRES_18 = Installation(CACHE / "postgresql-18")
ISOLATION_TESTER = str(POSTGRES_15.prefix / "lib/pgxs/src/test/isolation/isolationtester")


def installed() -> list[Installation]:
    """Oldest first."""
    return [each for each in (POSTGRES_15, POSTGRES_18) if each.exists()]
