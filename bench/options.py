"""The benchmark's command line."""

import argparse
import shlex
from pathlib import Path

from bench.applications import APPLICATIONS
from bench.cliff_workloads import CLIFF_WORKLOADS
from bench.contestants import NULL, PGBOUNCER, POSTGRES, THRONGDB
from bench.orders import ORDERS
from bench.robustness import ROBUSTNESS
from bench.standard import OTHERS, SWEEPS
from harness import ROOT

WORKLOADS = SWEEPS | OTHERS | CLIFF_WORKLOADS | APPLICATIONS | ORDERS | ROBUSTNESS
CONTESTANTS = [THRONGDB, POSTGRES, PGBOUNCER, NULL]

MODES: dict[str, dict[str, object]] = {
    "compare": {"workloads": ["tpcb", "select-only"], "contestants": [THRONGDB, POSTGRES, NULL],
                "scale": 100, "clients": [64], "warm_up": 2, "seconds": 7, "rounds": 3},
    "quick": {"workloads": ["tpcb", "select-only", "tpcb-durable", "initialize", "queue", "hot-row",
                            "one-row", "foreign-key", "many-savepoints", "notify"],
              "scale": 20, "clients": [8, 64, 1000], "warm_up": 1, "seconds": 3, "rounds": 1},
    "survey": {"workloads": [
        "tpcb", "select-only", "tpcb-simple:64", "select-only-simple:64", "tpcb-pipelined:64",
        "tpcb-durable", "initialize", "queue", "hot-row", "one-row", "foreign-key",
        "many-savepoints", "notify", "partitions", "concurrent-copy:one table, 8",
        "concurrent-copy:two tablespaces, 64", "scattered-updaters", "bulk-update",
        *APPLICATIONS, *ORDERS, *ROBUSTNESS, "beyond-memory", "idle-connections:10,000 idle"],
        "contestants": [THRONGDB, POSTGRES, NULL],
        "scale": 100, "clients": [8, 64, 384, 1000], "warm_up": 1, "seconds": 3, "rounds": 1},
    "full": {"workloads": list(WORKLOADS), "scale": 100, "clients": [1, 8, 64, 384, 1000],
             "warm_up": 5, "seconds": 20, "rounds": 3},
}

DESCRIPTION = """Measures throngdb beside a tuned PostgreSQL, the same behind PgBouncer, and a
server that does no work. `compare` (the default) takes four minutes for TPC-B and select-only at
64 clients; `quick` takes five for one short round of the client sweep and the main cliffs;
`survey` takes twenty minutes for one short round of most goals, at full scale; `full` takes
five hours for everything. Options override the mode's choices."""


def positive(text: str) -> int:
    if not text.isdigit() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number")
    return int(text)


def selection(text: str) -> str:
    if text.partition(":")[0] not in WORKLOADS:
        raise argparse.ArgumentTypeError(f"{text!r} is not one of {', '.join(WORKLOADS)}")
    return text


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=DESCRIPTION)
    add = parser.add_argument
    add("mode", nargs="?", choices=MODES, default="compare")
    add("--workloads", nargs="+", type=selection, metavar="NAME[:CASE]",
        help=", ".join(WORKLOADS) + "; tpcb:64 or queue:hard picks one case")
    add("--contestants", nargs="+", choices=CONTESTANTS, default=CONTESTANTS, metavar="NAME",
        help=", ".join(CONTESTANTS))
    add("--clients", nargs="+", type=positive, metavar="N", help="for the workloads that sweep")
    add("--scale", type=positive, metavar="N", help="pgbench's scale factor")
    add("--seconds", type=positive, metavar="N", help="measured in each run")
    add("--warm-up", type=positive, metavar="N", help="seconds before those")
    add("--rounds", type=positive, metavar="N", help="the median is reported")
    add("--endurance-seconds", type=positive, default=1200, metavar="N")
    add("--memory-mb", type=positive, metavar="N",
        help="each database's cache (default: twice the data, and at least 2048)")
    add("--data", type=Path, metavar="DIR", help="keep the loaded data here, and reuse it")
    add("--output", type=Path, default=ROOT / "build/bench", metavar="DIR",
        help="for results.json, report.html and throughput.svg (default: build/bench)")
    add("--report", nargs="+", type=Path, metavar="JSON",
        help="measure nothing, and report these results; later files replace earlier cases")
    add("--binary", type=Path, default=ROOT / "build/release/throngdb", metavar="FILE",
        help="the throngdb to measure; null_server must lie beside it")
    add("--serve-flags", type=shlex.split, default=[], metavar="TEXT",
        help="for throngdb, as in --serve-flags='--workers 8'")
    parser.set_defaults(**MODES[parser.parse_args().mode])
    return parser.parse_args()
