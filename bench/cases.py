"""What a benchmark run is made of."""

import contextlib
import select
import threading
from dataclasses import dataclass
from typing import Callable, Iterator, Sequence

from bench.contestants import POSTGRES, THRONGDB, Contestant
from bench.measure import Sample, Timing
from harness.servers import Endpoint


@dataclass(frozen=True)
class Settings:
    scale: int
    clients: Sequence[int]
    timing: Timing
    rounds: int
    memory_mb: int
    endurance_seconds: int


@dataclass(frozen=True)
class Case:
    """One measurement, taken of each contestant in each round."""

    variant: str
    run: Callable[[Contestant], Sample]
    contestants: Sequence[str] = (THRONGDB, POSTGRES)
    connections: int = 0  # Where more than the settings' largest client count.
    memory_mb: int = 0  # Where not the settings'.
    once: bool = False


Workload = Callable[[Settings], list[Case]]


def load_once(contestant: Contestant, database: str, load: Callable[[], object]) -> None:
    """Creates and loads the database, unless an earlier run in the contestant's folder has."""
    loaded = contestant.server.folder / f"{database}.loaded"
    if contestant.stores_data and not loaded.exists():
        contestant.server.sql(f"drop database if exists {database}")
        contestant.server.sql(f"create database {database}")
        load()
        contestant.server.sql("checkpoint")
        loaded.touch()


@contextlib.contextmanager
def holding(server: Endpoint, database: str, script: str) -> Iterator[None]:
    """Runs `script` on a connection that then stays open, discarding any notifications."""
    done = threading.Event()
    with contextlib.closing(server.connect(database)) as connection:
        connection.execute(script)

        def drain() -> None:
            poller = select.poll()
            poller.register(connection.fileno(), select.POLLIN)
            with open(connection.fileno(), "rb", buffering=0, closefd=False) as stream:
                while not done.wait(0.01):
                    while poller.poll(0) and stream.read(1 << 20):
                        pass

        drainer = threading.Thread(target=drain)
        drainer.start()
        try:
            yield
        finally:
            done.set()
            drainer.join()
