"""The history checker finds each kind of anomaly, at the levels that forbid it and no others."""

import pytest

from harness.history import Append, Lists, Outcome, Read, Transaction, anomalies

LEVELS = ["read committed", "repeatable read", "serializable"]

# Name: the weakest level that forbids it, the history, and the final lists.
CASES: dict[str, tuple[str, list[Transaction], Lists]] = {
    "lost commit": ("read committed", [Transaction(0, [Append(0, 1)])], {}),
    "duplicate": ("read committed", [Transaction(0, [Append(0, 1)])], {0: (1, 1)}),
    "aborted write kept": (
        "read committed", [Transaction(0, [Append(0, 1)], Outcome.ABORTED)], {0: (1,)}),
    "half a commit": (
        "read committed", [Transaction(0, [Append(0, 1), Append(1, 2)], Outcome.UNKNOWN)],
        {0: (1,)}),
    "aborted read": (
        "read committed",
        [Transaction(0, [Append(0, 1)], Outcome.ABORTED), Transaction(1, [Read(0, (1,))])], {}),
    "intermediate read": (
        "read committed",
        [Transaction(0, [Append(0, 1), Append(0, 2)]), Transaction(1, [Read(0, (1,))])],
        {0: (1, 2)}),
    "own write missed": (
        "read committed", [Transaction(0, [Append(0, 1), Read(0, ())])], {0: (1,)}),
    "write cycle": (
        "read committed",
        [Transaction(0, [Append(0, 1), Append(1, 2)]),
         Transaction(1, [Append(0, 3), Append(1, 4)])], {0: (1, 3), 1: (4, 2)}),
    "read skew": (
        "repeatable read",
        [Transaction(0, [Append(0, 1), Append(1, 2)]),
         Transaction(1, [Read(0, ()), Read(1, (2,))])], {0: (1,), 1: (2,)}),
    "lost update": (
        "repeatable read",
        [Transaction(0, [Append(0, 1)]), Transaction(1, [Read(0, ()), Append(0, 2)])],
        {0: (1, 2)}),
    "write skew": (
        "serializable",
        [Transaction(0, [Read(0, ()), Append(1, 1)]), Transaction(1, [Read(1, ()), Append(0, 2)])],
        {0: (2,), 1: (1,)}),
}


@pytest.mark.release_only
@pytest.mark.parametrize("name", CASES)
def test_anomaly(name: str) -> None:
    weakest, history, final = CASES[name]
    forbidding = [level for level in LEVELS if anomalies(history, final, level)]
    assert forbidding == LEVELS[LEVELS.index(weakest):]
