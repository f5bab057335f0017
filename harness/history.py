"""Judges a history of transactions that read lists and append unique numbers to them.

A list's final value gives the order of its writes, and a read shows which of them it saw. From
these follow the dependencies between transactions; each isolation level forbids certain cycles.
"""

import enum
import graphlib
import itertools
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Iterator, Mapping, Sequence

Lists = Mapping[int, tuple[int, ...]]
Edges = set[tuple[int, int]]


class Outcome(enum.Enum):
    COMMITTED = enum.auto()
    ABORTED = enum.auto()
    UNKNOWN = enum.auto()  # The connection broke during COMMIT.


@dataclass(frozen=True)
class Append:
    key: int
    value: int


@dataclass(frozen=True)
class Read:
    key: int
    values: tuple[int, ...]


@dataclass
class Transaction:
    client: int
    steps: list[Append | Read] = field(default_factory=list)
    outcome: Outcome = Outcome.COMMITTED

    def appends(self) -> list[Append]:
        return [step for step in self.steps if isinstance(step, Append)]


def anomalies(history: Sequence[Transaction], final: Lists, isolation: str) -> list[str]:
    """`history` has each client's transactions in the order that it ran them."""
    judge = _Judge(history, final)
    return [*judge.wrong_writes(), *judge.wrong_reads()] or list(judge.cycles(isolation))


class _Judge:
    """Transactions are named by their position in the history."""

    def __init__(self, history: Sequence[Transaction], final: Lists) -> None:
        self.history = history
        self.final = defaultdict(tuple, final)
        self.writer = {append: number for number, transaction in enumerate(history)
                       for append in transaction.appends()}
        self.kept = {Append(key, value) for key, values in final.items() for value in values}
        self.committed = [
            number for number, transaction in enumerate(history)
            if transaction.outcome is Outcome.COMMITTED
            or (transaction.outcome is Outcome.UNKNOWN and self.kept & set(transaction.appends()))]

    def wrong_writes(self) -> Iterator[str]:
        if len(self.kept) != sum(map(len, self.final.values())):
            yield "duplicate write"
        due = {append for number in self.committed for append in self.history[number].appends()}
        yield from (f"lost write: {append}" for append in due - self.kept)
        yield from (f"uncommitted write kept: {append}" for append in self.kept - due)

    def wrong_reads(self) -> Iterator[str]:
        for number, transaction in enumerate(self.history):
            for read, own in _reads(transaction):
                others = read.values[:len(read.values) - len(own)]
                writers = self._writers(read.key)
                if others + own != read.values:
                    yield f"own write missed: {read} in {transaction}"
                elif self.final[read.key][:len(others)] != others:
                    yield f"read of a state that was not kept: {read} in {transaction}"
                elif others and writers[len(others) - 1] in (number, *writers[len(others):]):
                    yield f"read of half a transaction: {read} in {transaction}"

    def cycles(self, isolation: str) -> Iterator[str]:
        follows, overwrites = self._dependencies()
        edges = set(follows)
        if isolation == "serializable":
            edges |= overwrites
        elif isolation == "repeatable read":
            # Snapshot isolation allows only cycles with two anti-dependencies in a row.
            overwriters = defaultdict(list)
            for reader, writer in overwrites:
                overwriters[reader].append(writer)
            edges |= {(first, last) for first, reader in follows for last in overwriters[reader]}
        else:
            assert isolation == "read committed"
        sorter: graphlib.TopologicalSorter[int] = graphlib.TopologicalSorter()
        for earlier, later in edges:
            sorter.add(later, earlier)
        try:
            sorter.prepare()
        except graphlib.CycleError as error:
            yield "cycle: " + " -> ".join(str(self.history[number]) for number in error.args[1])

    def _dependencies(self) -> tuple[Edges, Edges]:
        """Pairs where the second saw the first; pairs where it overwrote what the first read."""
        follows: Edges = set()
        overwrites: Edges = set()
        sessions = defaultdict(list)
        for number in self.committed:
            sessions[self.history[number].client].append(number)
            for read, own in _reads(self.history[number]):
                writers = self._writers(read.key)
                seen = len(read.values) - len(own)
                follows.update((writer, number) for writer in writers[:seen][-1:])
                overwrites.update((number, writer) for writer in writers[seen:][:1])
        for order in (*sessions.values(), *map(self._writers, self.final)):
            follows.update(itertools.pairwise(order))
        return ({(a, b) for a, b in follows if a != b}, {(a, b) for a, b in overwrites if a != b})

    def _writers(self, key: int) -> list[int]:
        return [self.writer.get(Append(key, value), -1) for value in self.final[key]]


def _reads(transaction: Transaction) -> Iterator[tuple[Read, tuple[int, ...]]]:
    """Each read, with what the transaction had itself appended to that list by then."""
    own: dict[int, tuple[int, ...]] = defaultdict(tuple)
    for step in transaction.steps:
        if isinstance(step, Append):
            own[step.key] += (step.value,)
        else:
            yield step, own[step.key]
