"""The samples of a benchmark run, and their JSON form."""

import json
import statistics
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Iterable, Optional

from bench.measure import Sample

METRIC_TITLES = {
    "tps": "transactions a second", "p99_ms": "p99 latency, ms",
    "cpu_us": "server CPU a transaction, µs", "memory_mb": "memory, MB", "log_mb": "log files, MB",
    "last_to_first": "last minute / first", "worst_to_median": "worst second / median",
    "connection_kb": "memory a connection, KB", "growth": "size after / before",
    "time_ratio": "time / that of a tenth",
}


def metric_title(metric: str) -> str:
    return METRIC_TITLES.get(metric, metric.replace("_ms", ", ms").replace("_", " "))


def figure(value: Optional[float]) -> str:
    if value is None:
        return "-"
    return f"{value:,.0f}" if value >= 100 or value == round(value) else f"{value:.3g}"


def distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))


@dataclass
class Run:
    workload: str
    variant: str
    contestant: str
    sample: Sample
    error: str = ""


@dataclass
class Results:
    conditions: dict[str, str]
    titles: dict[str, str]  # Of the contestants.
    runs: list[Run] = field(default_factory=list)

    @staticmethod
    def load(path: Path) -> "Results":
        stored = json.loads(path.read_text())
        runs = [Run(**run | {"sample": Sample(**run["sample"])}) for run in stored["runs"]]
        return Results(**stored | {"runs": runs})

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self)))

    def workloads(self) -> list[str]:
        return distinct(run.workload for run in self.runs)

    def variants(self, workload: str) -> list[str]:
        return distinct(run.variant for run in self.runs if run.workload == workload)

    def metrics(self, workload: str) -> list[str]:
        return distinct(metric for run in self.runs if run.workload == workload
                        for metric in run.sample.metrics)

    def samples(self, workload: str, variant: str, contestant: str) -> list[Sample]:
        return [run.sample for run in self.runs if not run.error
                and (run.workload, run.variant, run.contestant) == (workload, variant, contestant)]

    def values(self, workload: str, variant: str, contestant: str, metric: str) -> list[float]:
        return [sample.metrics[metric] for sample in self.samples(workload, variant, contestant)
                if metric in sample.metrics]

    def median(self, workload: str, variant: str, contestant: str, metric: str) -> Optional[float]:
        values = self.values(workload, variant, contestant, metric)
        return statistics.median(values) if values else None

    def typical(self, workload: str, variant: str, contestant: str) -> Optional[Sample]:
        """The round with the median throughput."""
        samples = sorted(self.samples(workload, variant, contestant),
                         key=lambda sample: sample.metrics.get("tps", 0))
        return samples[(len(samples) - 1) // 2] if samples else None
