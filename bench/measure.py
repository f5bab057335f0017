"""Times one pgbench run."""

import os
import re
import signal
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Callable, Sequence

from bench.contestants import CORES, Contestant
from harness.pgbench import PgbenchFailure, Summary

PROGRESS = re.compile(r"progress: ([\d.]+) s, ([\d.]+) tps")
CONNECT_LIMIT_SECONDS = 120


class WrongData(AssertionError):
    pass


def require(condition: bool, fault: str) -> None:
    if not condition:
        raise WrongData(fault)


@dataclass
class Sample:
    metrics: dict[str, float]
    series: dict[str, list[tuple[float, float]]] = field(default_factory=dict)  # By second.
    locks: list[dict[str, str | float]] = field(default_factory=list)


@dataclass(frozen=True)
class Load:
    scripts: Sequence[str | Path]
    clients: int
    flags: Sequence[str] = ()
    protocol: str = "prepared"
    synchronous_commit: str = "off"


@dataclass(frozen=True)
class Timing:
    warm_up_seconds: int
    seconds: int


def client_threads(clients: int) -> int:
    # pgbench polls all of a thread's sockets for each event, so it too needs threads to scale.
    return min(clients, max(2, CORES // 2))


def measure(contestant: Contestant, database: str, load: Load, timing: Timing,
            each_second: Callable[[float], None] = lambda _: None) -> tuple[Sample, int]:
    """Figures cover the time after the warm-up; the count of transactions covers the whole run."""
    with (tempfile.TemporaryDirectory() as logs,
          contestant.front(database, load.synchronous_commit) as endpoint):
        pgbench = replace(contestant.pgbench(database, load.synchronous_commit), server=endpoint)
        contestant.reset_lock_statistics()
        with pgbench.start(
                "--no-vacuum", f"--protocol={contestant.protocol(load.protocol)}",
                f"--client={load.clients}", f"--jobs={client_threads(load.clients)}",
                f"--time={timing.warm_up_seconds + timing.seconds + CONNECT_LIMIT_SECONDS}",
                "--progress=1", "--progress-timestamp", "--log", f"--log-prefix={logs}/log",
                f"--sampling-rate={0.2 / CORES}", *load.flags,
                *(f"--file={script}" for script in load.scripts)) as process:
            assert process.stdout
            window = _Window(contestant, load.clients, timing)
            output = ""
            try:
                for line in process.stdout:
                    if not (progress := PROGRESS.match(line)):
                        output += line
                    elif not window.closed:
                        window.add(float(progress[1]), float(progress[2]))
                        each_second(window.elapsed())
                        if window.closed:
                            # How pgbench's own timer ends a run: open transactions finish.
                            os.kill(process.pid, signal.SIGALRM)
                process.wait()
            finally:
                process.kill()
        if process.returncode != 0 or not window.closed:
            raise PgbenchFailure(f"pgbench failed:\n{output[:3000]}")
        sample = window.sample(Path(logs))
    sample.locks = contestant.lock_statistics()
    return sample, Summary(output).transactions


class _Window:
    """The measured part of a run, between two of pgbench's progress reports."""

    def __init__(self, contestant: Contestant, clients: int, timing: Timing) -> None:
        self.closed = False
        self._contestant = contestant
        self._timing = timing
        # Transactions until all are under way. PostgreSQL makes its generic plan at the sixth.
        self._starting = 8.0 * clients
        self._reports: list[tuple[float, float]] = []  # Unix time, and tps since the one before.
        self._opening = -1
        self._cpu_seconds = 0.0

    def elapsed(self) -> float:
        return self._reports[-1][0] - self._reports[0][0] + 1 if self._reports else 0

    def add(self, now: float, tps: float) -> None:
        if self._starting > 0:
            # With many clients, connecting and preparing take seconds. The warm-up follows them.
            self._starting -= tps
            if self._starting > 0:
                return
        self._reports.append((now, tps))
        if self._opening < 0:
            if self.elapsed() > self._timing.warm_up_seconds - 0.5:
                self._opening = len(self._reports) - 1
                self._cpu_seconds -= self._contestant.cpu_seconds()
        elif now - self._reports[self._opening][0] > self._timing.seconds - 0.5:
            self.closed = True
            self._cpu_seconds += self._contestant.cpu_seconds()

    def sample(self, logs: Path) -> Sample:
        reports = self._reports[self._opening:]
        start, end = reports[0][0], reports[-1][0]
        transactions = sum((now - before) * tps
                           for (before, _), (now, tps) in zip(reports, reports[1:]))
        require(transactions > 0, "no transaction finished")
        metrics = {"tps": transactions / (end - start),
                   "cpu_us": self._cpu_seconds / transactions * 1e6}
        entries = (line.split() for log in logs.iterdir() for line in log.read_text().splitlines())
        latencies = sorted(int(entry[2]) for entry in entries
                           if start <= int(entry[4]) + int(entry[5]) / 1e6 <= end)
        if latencies:
            metrics["p99_ms"] = latencies[len(latencies) * 99 // 100] / 1000
        origin = self._reports[0][0] - 1
        return Sample(metrics, {"tps": [(round(now - origin, 1), tps)
                                        for now, tps in self._reports]})
