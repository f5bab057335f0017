"""Runs pgbench and reads its summary."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT
from harness.installations import POSTGRES_15, Installation
from harness.servers import Endpoint

WORKLOADS = ROOT / "bench/workloads"


class PgbenchFailure(AssertionError):
    pass


@dataclass(frozen=True)
class Summary:
    text: str

    @property
    def transactions(self) -> int:
        return int(self._field(r"actually processed: (\d+)"))

    @property
    def tps(self) -> float:
        return float(self._field(r"tps = ([\d.]+)"))

    @property
    def latency_ms(self) -> float:
        return float(self._field(r"latency average = ([\d.]+)"))

    def _field(self, pattern: str) -> str:
        found = re.search(pattern, self.text)
        if not found:
            raise PgbenchFailure(f"no {pattern!r} in pgbench's output:\n{self.text}")
        return found[1]


@dataclass(frozen=True)
class Pgbench:
    server: Endpoint
    installation: Installation = POSTGRES_15
    database: str = "postgres"
    synchronous_commit: str = "on"

    def start(self, *flags: str | Path) -> subprocess.Popen[str]:
        options = {"PGOPTIONS": f"-c synchronous_commit={self.synchronous_commit}"}
        return subprocess.Popen([self.installation.program("pgbench"), *flags], text=True,
                                env=self.server.environment(self.database) | options,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def run(self, *flags: str | Path) -> Summary:
        with self.start(*flags) as process:
            try:
                output, _ = process.communicate()
            finally:
                process.kill()
        # pgbench reports some failed set-up statements and carries on.
        if process.returncode != 0 or "ERROR" in output:
            raise PgbenchFailure(f"pgbench {' '.join(map(str, flags))} failed:\n{output[-3000:]}")
        return Summary(output)


def balances_agree(server: Endpoint, database: str = "postgres") -> bool:
    return server.value((WORKLOADS / "check-balances.sql").read_text(), database) is True


def history_rows(server: Endpoint, database: str = "postgres") -> int:
    return int(server.value("select count(*) from pgbench_history", database))
