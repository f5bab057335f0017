"""The results as tables of text, each with a heading row, for the terminal and the report."""

from dataclasses import dataclass
from typing import Iterator, Optional

from bench.contestants import NULL, POSTGRES, THRONGDB
from bench.results import Results, figure, metric_title

Table = list[list[str]]

SHARE_KEPT = {"queue": 0.85, "hot-row": 0.85, "one-row": 0.85, "foreign-key": 0.85,
              "many-savepoints": 0.65, "notify": 0.65}


@dataclass(frozen=True)
class Goal:
    """A bound on a figure of throngdb's, or on its ratio to the same figure of another run."""

    workload: str
    variant: str
    metric: str
    bound: float
    against: str = ""  # Another contestant, or "calm" for throngdb's own calm form.
    at_most: bool = False


def goals(results: Results) -> Iterator[Goal]:
    for workload in ("tpcb", "select-only"):
        yield Goal(workload, "64", "tps", 2, POSTGRES)
    for workload in ("tpcb", "select-only", "tpcb-simple", "select-only-simple"):
        for clients in results.variants(workload):
            if int(clients) >= 8:
                yield Goal(workload, clients, "tps", 0.75, NULL)
    yield Goal("tpcb-pipelined", "64", "tps", 5, POSTGRES)
    yield Goal("tpcb-durable", "64", "tps", 3, POSTGRES)
    yield Goal("initialize", "pgbench -i", "seconds", 1 / 3, POSTGRES, at_most=True)
    yield Goal("beyond-memory", "64", "tps", 1, POSTGRES)
    yield Goal("endurance", "held snapshot", "last_to_first", 0.9)
    yield Goal("endurance", "held snapshot", "worst_to_median", 0.5)
    for workload, share in SHARE_KEPT.items():
        yield Goal(workload, "calm", "tps", 1, POSTGRES)
        yield Goal(workload, "hard", "tps", share, "calm")
    for workload in ("concurrent-copy", "sysbench-read-write", "sysbench-point-select"):
        for variant in results.variants(workload):
            yield Goal(workload, variant, "tps", 2, POSTGRES)
    yield Goal("scattered-updaters", "hard", "first_scan_ms", 1.1, "calm", at_most=True)
    yield Goal("scattered-updaters", "hard", "first_scan_ms", 1, POSTGRES, at_most=True)
    yield Goal("bulk-update", "five updates", "growth", 1.2, at_most=True)
    yield Goal("bulk-update", "five updates", "rollback_ms", 50, at_most=True)
    yield Goal("idle-connections", "calm", "tps", 1, POSTGRES)
    yield Goal("idle-connections", "10,000 idle", "connection_kb", 32, at_most=True)
    for job in results.variants("growth"):
        yield Goal("growth", job, "time_ratio", 15, at_most=True)
    for neighbour in results.variants("neighbours"):
        yield Goal("neighbours", neighbour, "p99_ms", 10, at_most=True)
    for clients in results.variants("orders"):
        yield Goal("orders", clients, "tps", 4, POSTGRES)
    yield Goal("partitions", "hard", "tps", 0.8, "calm")
    for query in results.variants("large-queries"):
        yield Goal("large-queries", query, "query_ms", 1, POSTGRES, at_most=True)


def ratio(numerator: Optional[float], denominator: Optional[float]) -> Optional[float]:
    return numerator / denominator if numerator is not None and denominator else None


def variant_title(variant: str) -> str:
    return f"{variant} client{'s' * (variant != '1')}" if variant.isdigit() else variant


def goal_table(results: Results) -> Table:
    table = [["workload", "figure", "relative to", "reached", "goal", "verdict"]]
    for goal in goals(results):
        value = results.median(goal.workload, goal.variant, THRONGDB, goal.metric)
        if goal.against:
            other = ("calm", THRONGDB) if goal.against == "calm" else (goal.variant, goal.against)
            value = ratio(value, results.median(goal.workload, *other, goal.metric))
        if value is not None:
            met = value <= goal.bound if goal.at_most else value >= goal.bound
            table.append([
                f"{goal.workload}, {variant_title(goal.variant)}", metric_title(goal.metric),
                results.titles.get(goal.against, goal.against and "its calm form"), figure(value),
                f"{'≤' if goal.at_most else '≥'} {figure(goal.bound)}", "met" if met else "missed"])
    return table


def workload_table(results: Results, workload: str) -> Table:
    variants = results.variants(workload)
    present = [name for name in results.titles
               if any(results.samples(workload, variant, name) for variant in variants)]
    peers = [name for name in (POSTGRES, NULL) if name in present and THRONGDB in present]
    table = [[workload, "figure", *(results.titles[name] for name in present),
              *(f"throngdb / {name}" for name in peers)]]
    for metric in results.metrics(workload):
        for variant in variants:
            medians = {name: results.median(workload, variant, name, metric) for name in present}
            if any(value is not None for value in medians.values()):
                table.append([variant_title(variant), metric_title(metric),
                              *map(figure, medians.values()),
                              *(figure(ratio(medians[THRONGDB], medians[name])) for name in peers)])
    return table


def as_text(table: Table) -> str:
    widths = [max(map(len, column)) for column in zip(*table)]
    return "".join("  ".join(cell.ljust(width) if index < 2 else cell.rjust(width)
                             for index, (cell, width) in enumerate(zip(row, widths))) + "\n"
                   for row in table)
