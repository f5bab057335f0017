"""Writes the results as one self-contained HTML page."""

from html import escape
from pathlib import Path
from typing import Iterator

from bench import plots
from bench.contestants import THRONGDB
from bench.results import Results, figure
from bench.standard import SWEEPS
from bench.tables import Table, goal_table, variant_title, workload_table

HEAD = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>throngdb benchmark</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #222; max-width: 1140px; margin: 2em auto;
       padding: 0 1em }
h2 { margin: 1.8em 0 .5em; border-bottom: 1px solid #ddd }
table { border-collapse: collapse; margin: .6em 0; font-variant-numeric: tabular-nums }
th, td { padding: .15em .8em; text-align: right; border-bottom: 1px solid #eee }
th:nth-child(-n+2), td:nth-child(-n+2) { text-align: left }
tr:has(td:nth-child(3)) td { white-space: nowrap }
svg { max-width: 100%; height: auto }
summary { cursor: pointer; color: #555 }
.met { color: #007a3d } .missed, pre { color: #b00020 } pre { white-space: pre-wrap }
</style>
<h1>throngdb benchmark</h1>
"""


def write(results: Results, folder: Path) -> Path:
    """Also writes the headline plot as a file of its own."""
    headline = [(workload, "tps") for workload in ("tpcb", "select-only")
                if workload in results.workloads()]
    if headline:
        (folder / "throughput.svg").write_text(plots.against_clients(results, headline))
    page = folder / "report.html"
    page.write_text(HEAD + "\n".join(_body(results)), encoding="utf-8")
    return page


def _body(results: Results) -> Iterator[str]:
    yield _table([[name, value] for name, value in results.conditions.items()], heading=False)
    if failures := [run for run in results.runs if run.error]:
        yield "<h2>Failed runs</h2>"
        for run in failures:
            yield f"<pre>{escape(f'{run.workload}, {run.variant}, {run.contestant}: {run.error}')}"
            yield "</pre>"
    if len(goals := goal_table(results)) > 1:
        yield "<h2>Goals</h2>" + _table(goals)
    for workload in results.workloads():
        yield f"<h2>{escape(workload)}</h2>"
        if workload in SWEEPS:
            yield plots.against_clients(results, [(workload, metric)
                                                  for metric in ("tps", "p99_ms", "cpu_us")])
        else:
            yield plots.over_time(results, workload)
        yield _table(workload_table(results, workload))
        yield from _locks(results, workload)


def _locks(results: Results, workload: str) -> Iterator[str]:
    for variant in results.variants(workload):
        sample = results.typical(workload, variant, THRONGDB)
        if sample and sample.locks:
            rows = [[cell if isinstance(cell, str) else figure(cell) for cell in lock.values()]
                    for lock in sample.locks]
            yield (f"<details><summary>throngdb's locks, {escape(variant_title(variant))}</summary>"
                   f"{_table([list(sample.locks[0]), *rows])}</details>")


def _table(table: Table, heading: bool = True) -> str:
    def cell(text: str, tag: str) -> str:
        style = f' class="{text}"' if text in ("met", "missed") else ""
        return f"<{tag}{style}>{escape(text)}</{tag}>"

    rows = ("".join(cell(text, "th" if heading and index == 0 else "td") for text in row)
            for index, row in enumerate(table))
    return "<table>" + "".join(f"<tr>{row}</tr>\n" for row in rows) + "</table>"
