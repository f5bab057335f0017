"""Adds up the JUnit reports of a CI run. Its argument holds a folder for each stage, with that
stage's reports and, if its command failed, a file named `failed`."""

import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    tags = {child.tag for child in case}
    if tags & {"failure", "error"}:
        return "failed"
    return "skipped" if "skipped" in tags else "passed"


def count(stage: Path) -> Counter[str]:
    counts = Counter(outcome(case) for report in stage.glob("*.xml")
                     for case in ElementTree.parse(report).iter("testcase"))
    # A broken build, a crashed test program or a lint finding is in no report.
    if (stage / "failed").exists() and not counts["failed"]:
        counts["failed"] = 1
    return counts


def describe(counts: Counter[str]) -> str:
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    return f"{counts['passed']} passed, {counts['failed']} failed{skipped}"


def main() -> int:
    total: Counter[str] = Counter()
    for stage in sorted(Path(sys.argv[1]).iterdir()):
        counts = count(stage)
        print(f"stage {stage.name} {'FAILED' if counts['failed'] else 'ok'} ({describe(counts)})")
        total += counts
    print(describe(total))
    return 1 if total["failed"] or not total["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
