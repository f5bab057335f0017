"""Draws the results as SVG."""

import io
from typing import Any, Sequence

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from bench.contestants import NULL, PGBOUNCER, POSTGRES, THRONGDB
from bench.results import Results, distinct, figure, metric_title

COLOURS = {THRONGDB: "#d55e00", POSTGRES: "#0072b2", PGBOUNCER: "#009e73", NULL: "#888888"}
STYLE = {"svg.fonttype": "none", "svg.hashsalt": "throngdb", "font.size": 9, "axes.grid": True,
         "grid.alpha": 0.25, "axes.spines.top": False, "axes.spines.right": False,
         "axes.titlesize": 10, "axes.titlelocation": "left"}
PANEL_INCHES = (3.9, 2.9)


def against_clients(results: Results, panels: Sequence[tuple[str, str]]) -> str:
    """One panel for each workload and metric. Bars span the lowest and highest round."""
    drawing = _figure(len(panels))
    for axes, (workload, metric) in zip(drawing.axes, panels):
        variants = sorted(results.variants(workload), key=int)
        for name, title in results.titles.items():
            points = [(int(variant), median, median - min(values), max(values) - median)
                      for variant in variants
                      if (median := results.median(workload, variant, name, metric))
                      and (values := results.values(workload, variant, name, metric))]
            if points:
                clients, medians, *spread = zip(*points)
                axes.errorbar(clients, medians, spread, label=title, color=COLOURS[name],
                              marker="o", markersize=3.5, elinewidth=0.8,
                              linestyle="--" if name == NULL else "-")
        axes.set(title=f"{workload}: {metric_title(metric)}", xlabel="clients", xscale="log")
        axes.set_xticks(list(map(int, variants)), variants)
        axes.minorticks_off()
        if metric == "p99_ms":
            axes.set_yscale("log")
            axes.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
            axes.yaxis.set_minor_formatter(NullFormatter())
        else:
            axes.set_ylim(bottom=0)
    return _svg(drawing)


def over_time(results: Results, workload: str) -> str:
    """One panel for each series and variant, from the median round; empty if there is none."""
    samples = {(variant, name): sample for variant in results.variants(workload)
               for name in results.titles if (sample := results.typical(workload, variant, name))}
    panels = [(metric, variant)
              for metric in distinct(key for sample in samples.values() for key in sample.series)
              for variant in results.variants(workload)]
    if not panels:
        return ""
    drawing = _figure(len(panels))
    for axes, (metric, variant) in zip(drawing.axes, panels):
        for name, title in results.titles.items():
            if sample := samples.get((variant, name)):
                axes.plot(*zip(*sample.series[metric]), label=title, color=COLOURS[name])
        top = max(value for sample in samples.values() for _, value in sample.series[metric])
        axes.set(title=f"{variant}: {metric_title(metric)}", xlabel="seconds", ylim=(0, top * 1.08))
    return _svg(drawing)


def _figure(panels: int) -> Any:
    matplotlib.rcParams.update(STYLE)
    columns = min(panels, 3)
    rows = -(-panels // columns)
    drawing = Figure(figsize=(PANEL_INCHES[0] * columns, PANEL_INCHES[1] * rows + 0.3))
    for index in range(panels):
        drawing.add_subplot(rows, columns, index + 1)
    return drawing


def _svg(drawing: Any) -> str:
    legend: dict[str, Any] = {}
    for axes in drawing.axes:
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: figure(value)))
        handles, labels = axes.get_legend_handles_labels()
        legend.update(zip(labels, handles))
    drawing.legend(legend.values(), legend.keys(), loc="lower center", ncol=4, frameon=False)
    drawing.tight_layout(rect=(0, 0.3 / drawing.get_figheight(), 1, 1))
    output = io.StringIO()
    drawing.savefig(output, format="svg",
                    metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))
    return "<svg" + output.getvalue().partition("<svg")[2]
