"""Workloads with a calm form and a hard one; their scripts are in cliffs/."""

import contextlib
import os
import shutil
import time
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Iterator, Sequence

from psycopg import pq

from bench.cases import Case, Settings, Workload, holding
from bench.contestants import THRONGDB, Contestant
from bench.measure import Load, Sample, Timing, measure, require
from harness.servers import HOST

CLIFFS = Path(__file__).parent / "cliffs"
COPY_CLIENTS = (1, 8, 64)


@dataclass(frozen=True)
class Scene:
    """A cliff's tables on one contestant."""

    contestant: Contestant
    folder: Path
    database: str

    def script(self, name: str) -> str:
        return (self.folder / name).read_text()

    def hold(self, wanted: bool) -> contextlib.AbstractContextManager[None]:
        if not wanted:
            return contextlib.nullcontext()
        return holding(self.contestant.server, self.database, self.script("hold.sql"))

    def execute(self, script: str) -> None:
        """One statement at a time, because VACUUM cannot share a query with others."""
        with self.contestant.server.connect(self.database) as connection:
            for statement in script.split(";\n"):
                connection.execute(statement)

    def value(self, query: str) -> object:
        return self.contestant.server.value(query, self.database)

    def milliseconds(self, script: str, *flags: str) -> float:
        return self.contestant.pgbench(self.database).run(
            "--no-vacuum", "--protocol=prepared", f"--file={self.folder / script}",
            *flags).latency_ms


@contextlib.contextmanager
def staged(cliff: str, contestant: Contestant) -> Iterator[Scene]:
    with contestant.server.scratch_database() as database:
        scene = Scene(contestant, CLIFFS / cliff, database)
        scene.execute(scene.script("setup.sql"))
        yield scene
        if (scene.folder / "check.sql").exists():
            require(scene.value(scene.script("check.sql")) is True, "check.sql is not true")


@dataclass(frozen=True)
class Form:
    clients: int
    variables: Sequence[str] = ()
    hold: bool = False


def throughput(cliff: str, calm: Form, hard: Form, commits: str = "",
               synchronous_commit: str = "off") -> Workload:
    """`commits` is a query for the number of transactions that have taken effect."""
    def run(form: Form, timing: Timing, contestant: Contestant) -> Sample:
        with staged(cliff, contestant) as scene, scene.hold(form.hold):
            load = Load(sorted(scene.folder.glob("run*.sql")), form.clients,
                        [f"--define={variable}" for variable in form.variables],
                        synchronous_commit=synchronous_commit)
            sample, transactions = measure(contestant, scene.database, load, timing)
            if commits:
                require(scene.value(commits) == transactions, "commits were lost or doubled")
        return sample

    return lambda settings: [
        Case(name, partial(run, form, settings.timing), connections=hard.clients)
        for name, form in (("calm", calm), ("hard", hard))]


@contextlib.contextmanager
def tablespaces(contestant: Contestant, names: Sequence[str]) -> Iterator[None]:
    owner = contestant.server.data.stat()
    with contextlib.ExitStack() as undo:
        for name in names:
            folder = contestant.server.folder / name
            folder.mkdir()
            undo.callback(shutil.rmtree, folder)
            os.chown(folder, owner.st_uid, owner.st_gid)
            contestant.server.sql(f"create tablespace {name} location '{folder}'")
            undo.callback(contestant.server.sql, f"drop tablespace {name}")
        yield


def concurrent_copy(settings: Settings) -> list[Case]:
    def run(clients: int, spaces: Sequence[str], contestant: Contestant) -> Sample:
        folder = contestant.server.folder
        numbers = folder / "numbers"
        numbers.write_text("".join(f"{n}\n" for n in range(1, 301)))
        numbers.chmod(0o644)
        with tablespaces(contestant, spaces), staged("concurrent-copy", contestant) as scene:
            for number, space in enumerate(spaces, 1):
                scene.execute(f"drop table copy{number};\n"
                              f"create unlogged table copy{number} (n int) tablespace {space}")
            scripts = [folder / "run1.sql", folder / "run2.sql"]
            for script in scripts:
                script.write_text(scene.script(script.name).replace("@FILE@", str(numbers)))
                scene.execute(script.read_text())
            # The tables grow by hundreds of megabytes a second.
            timing = Timing(1, min(5, settings.timing.seconds))
            load = Load(scripts if spaces else scripts[:1], clients)
            return measure(contestant, scene.database, load, timing)[0]

    return [Case(f"{layout}, {clients}", partial(run, clients, spaces), connections=clients)
            for layout, spaces in (("one table", []), ("two tablespaces", ["space1", "space2"]))
            for clients in COPY_CLIENTS]


def scattered_updaters(settings: Settings) -> list[Case]:
    def run(flags: str, contestant: Contestant) -> Sample:
        with staged("scattered-updaters", contestant) as scene, scene.hold(True):
            scene.milliseconds("load.sql", *flags.split())
            return Sample({scan: scene.milliseconds("run.sql", "--transactions=1")
                           for scan in ("first_scan_ms", "second_scan_ms")})

    return [Case("calm", partial(run, "-c 1 -t 1 -D scattered=0")),
            Case("hard", partial(run, "-c 2 -j 2 -t 10000 -D scattered=1 -D i=0"))]


def bulk_update(settings: Settings) -> list[Case]:
    def run(contestant: Contestant) -> Sample:
        with staged("bulk-update", contestant) as scene:
            def size() -> float:
                return float(str(scene.value("select pg_total_relation_size('big')")))

            before = size()
            update_ms = scene.milliseconds("run.sql", "--transactions=5", "--define=commit=1")
            growth = size() / before
            with contestant.server.connect(scene.database) as connection:
                connection.execute("begin; update big set n = n + 1")
                start = time.monotonic()
                connection.execute("rollback")
                rollback_ms = (time.monotonic() - start) * 1000
        return Sample({"update_ms": update_ms, "growth": growth, "rollback_ms": rollback_ms})

    return [Case("five updates", run)]


@contextlib.contextmanager
def sparing_low_descriptors() -> Iterator[None]:
    """psycopg waits with select(), which takes no descriptor above 1023."""
    with contextlib.ExitStack() as spared:
        for _ in range(32):
            spared.enter_context(open(os.devnull, "rb"))
        yield


def idle_connections(settings: Settings) -> list[Case]:
    def run(idle: int, contestant: Contestant) -> Sample:
        with staged("idle-connections", contestant) as scene, contextlib.ExitStack() as held:
            # Memory that earlier connections gave back would hide the cost of these.
            contestant.server.restart()
            address = (f"hostaddr={HOST} port={contestant.server.port} user=postgres"
                       f" dbname={scene.database}").encode()
            query = scene.script("hold.sql")
            scene.value(query)
            before = contestant.memory_kb()
            with sparing_low_descriptors():
                for _ in range(idle):
                    connection = pq.PGconn.connect(address)
                    held.callback(connection.finish)
                    require(connection.status == pq.ConnStatus.OK
                            and connection.exec_(query.encode()).ntuples == 1,
                            connection.error_message.decode())
            grown_kb = contestant.memory_kb() - before
            sample, _ = measure(contestant, scene.database, Load([scene.folder / "run.sql"], 8),
                                settings.timing)
        if idle:
            sample.metrics["connection_kb"] = grown_kb / idle
        return sample

    calm = Case("calm", partial(run, 0), connections=3010)
    return [calm, replace(calm, variant="hard", run=partial(run, 3000)),
            replace(calm, variant="10,000 idle", run=partial(run, 10000), contestants=[THRONGDB])]


CLIFF_WORKLOADS: dict[str, Workload] = {
    "queue": throughput("queue", Form(8), Form(8, hold=True)),
    "hot-row": throughput("hot-row", Form(8), Form(8, hold=True), "select sum(a) from counters"),
    "one-row": throughput("one-row", Form(4), Form(256), "select sum(a) from counter"),
    "foreign-key": throughput("foreign-key", Form(512, ["parents=100000"]),
                              Form(512, ["parents=1"], hold=True), "select count(*) from child"),
    "many-savepoints": throughput("many-savepoints", Form(16, ["savepoints=0"]),
                                  Form(16, ["savepoints=100"], hold=True)),
    "notify": throughput("notify", Form(64, ["notify=0"], hold=True),
                         Form(64, ["notify=1"], hold=True), "select count(*) from events", "on"),
    "partitions": throughput("partitions", Form(64, ["partitions=1"]),
                             Form(64, ["partitions=1000"])),
    "concurrent-copy": concurrent_copy,
    "scattered-updaters": scattered_updaters,
    "bulk-update": bulk_update,
    "idle-connections": idle_connections,
}
