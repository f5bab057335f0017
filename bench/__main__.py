"""Runs the chosen cases, alternating the contestants, and reports."""

import argparse
import contextlib
import datetime
import os
import platform
import re
import resource
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Iterator

import psycopg

from bench import report, tables
from bench.cases import Case, Settings
from bench.contestants import (CORES, NULL, PGBOUNCER, POSTGRES, THRONGDB, Contestant,
                               NullContestant, PgbouncerContestant, PostgresContestant, Sizing,
                               ThrongdbContestant)
from bench.measure import Sample, Timing
from bench.options import WORKLOADS, parse
from bench.results import Results, Run, figure
from bench.standard import MEGABYTES_PER_SCALE, SWEEPS
from harness.installations import installed


@contextlib.contextmanager
def open_contestants(options: argparse.Namespace) -> Iterator[dict[str, Contestant]]:
    with contextlib.ExitStack() as stack:
        if options.data:
            folder = options.data.resolve()
        else:
            # /tmp may be in memory, where a sync costs nothing.
            folder = Path(stack.enter_context(
                tempfile.TemporaryDirectory(prefix="throngdb-bench-", dir="/var/tmp")))
            folder.chmod(0o755)
        newest = installed()[-1]
        postgres = PostgresContestant(folder / f"postgres-{newest.version()}", newest)
        everyone: dict[str, Contestant] = {
            THRONGDB: ThrongdbContestant(options.binary, options.serve_flags, folder / "throngdb",
                                         newest),
            POSTGRES: postgres,
            PGBOUNCER: PgbouncerContestant(postgres),
            NULL: NullContestant(options.binary.with_name("null_server"), newest)}
        for contestant in everyone.values():
            stack.callback(contestant.close)
        yield {name: each for name, each in everyone.items() if name in options.contestants}


def conditions(settings: Settings) -> dict[str, str]:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory_gb = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return {
        "date": datetime.date.today().isoformat(),
        "command": " ".join(["./dev bench", *sys.argv[1:]]),
        "machine": f"{CORES} cores of {models[0] if models else platform.machine()}, shared with"
                   f" the clients; {memory_gb:.0f} GB; Linux {platform.release()}",
        "method": f"pgbench {installed()[-1].version()} over loopback TCP; scale {settings.scale};"
                  f" {settings.memory_mb} MB of cache; median of {settings.rounds} ×"
                  f" {settings.timing.seconds} s after {settings.timing.warm_up_seconds} s;"
                  " synchronous_commit=off but for tpcb-durable, notify and initialize"}


def selected_cases(selection: str, settings: Settings) -> tuple[str, list[Case]]:
    workload, _, variant = selection.partition(":")
    if workload in SWEEPS and variant.isdigit() and int(variant) > 0:
        settings = replace(settings, clients=[int(variant)])
    cases = WORKLOADS[workload](settings)
    if selected := [case for case in cases if variant in ("", case.variant)]:
        return workload, selected
    sys.exit(f"{workload} has no case {variant!r}, only {[case.variant for case in cases]}")


def schedule(options: argparse.Namespace, settings: Settings) -> Iterator[tuple[str, Case, str]]:
    """A workload's rounds are interleaved, and each starts with the next contestant, so that a
    drift in the machine's speed falls on all alike."""
    for selection in options.workloads:
        workload, cases = selected_cases(selection, settings)
        for turn in range(settings.rounds):
            for case in cases:
                names = [name for name in case.contestants if name in options.contestants]
                if names and not (case.once and turn):
                    first = turn % len(names)
                    yield from ((workload, case, name) for name in names[first:] + names[:first])


def run_all(options: argparse.Namespace) -> Results:
    settings = Settings(
        options.scale, options.clients, Timing(options.warm_up, options.seconds), options.rounds,
        options.memory_mb or max(2048, 2 * MEGABYTES_PER_SCALE * options.scale),
        options.endurance_seconds)
    steps = list(schedule(options, settings))
    started = time.monotonic()
    with open_contestants(options) as contestants:
        results = Results(conditions(settings),
                          {name: each.title for name, each in contestants.items()})
        for number, (workload, case, name) in enumerate(steps, 1):
            elapsed = datetime.timedelta(seconds=int(time.monotonic() - started))
            print(f"[{number}/{len(steps)} {elapsed}] {workload},"
                  f" {tables.variant_title(case.variant)}, {contestants[name].title}: ",
                  end="", flush=True)
            sizing = Sizing(case.memory_mb or settings.memory_mb,
                            max(100, case.connections, *settings.clients))
            run = Run(workload, case.variant, name, Sample({}))
            try:
                with contestants[name].turn(sizing):
                    run.sample = case.run(contestants[name])
            except (AssertionError, psycopg.Error, subprocess.CalledProcessError) as error:
                run.error = f"{type(error).__name__}: {error}"
            print(f"FAILED: {run.error}" if run.error else ", ".join(
                f"{metric} {figure(value)}" for metric, value in run.sample.metrics.items()))
            results.runs.append(run)
            results.save(options.output / "results.json")
    return results


def merge(files: list[Path]) -> Results:
    merged, *others = map(Results.load, files)
    for other in others:
        replaced = {(run.workload, run.variant) for run in other.runs}
        merged.runs = [run for run in merged.runs if (run.workload, run.variant) not in replaced]
        merged.runs += other.runs
        merged.titles |= other.titles
        for name, value in other.conditions.items():
            if value not in merged.conditions[name]:
                merged.conditions[name] += f" | {value}"
    return merged


def main() -> int:
    options = parse()
    options.output.mkdir(parents=True, exist_ok=True)
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    # Suspended servers must be woken and stopped however the run ends.
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    try:
        results = merge(options.report) if options.report else run_all(options)
    except KeyboardInterrupt:
        print(f"\nInterrupted. `--report {options.output}/results.json` shows the finished runs.")
        return 130
    for workload in results.workloads():
        print("\n" + tables.as_text(tables.workload_table(results, workload)), end="")
    if len(goals := tables.goal_table(results)) > 1:
        print("\n" + tables.as_text(goals), end="")
    print("\nReport:", report.write(results, options.output))
    return 1 if any(run.error for run in results.runs) else 0


if __name__ == "__main__":
    sys.exit(main())
