"""Order entry after TPC-C, as stored procedures and without think time; the SQL is in orders/."""

from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from bench.cases import Case, Settings, Workload
from bench.contestants import Contestant
from bench.measure import Load, Sample, Timing, measure, require
from harness.servers import Endpoint

FOLDER = Path(__file__).with_suffix("")
CLIENTS = (8, 256)
WEIGHTS = {"new-order": 45, "payment": 43, "order-status": 4, "delivery": 4, "stock-level": 4}
SCRIPTS = [f"{FOLDER}/run-{name}.sql@{weight}" for name, weight in WEIGHTS.items()]


@dataclass(frozen=True)
class Company:
    warehouses: int
    items: int = 100000
    customers: int = 3000  # In each district.

    def pgbench_flags(self) -> list[str]:
        return [f"--define={name}={value}" for name, value in asdict(self).items()]

    def load(self, server: Endpoint, database: str) -> None:
        with server.connect(database) as connection:
            for name in ("tables", "procedures", "load"):
                connection.execute((FOLDER / f"{name}.sql").read_text())
            connection.execute(f"call populate({self.warehouses}, {self.items}, {self.customers})")
            connection.execute((FOLDER / "keys.sql").read_text())
            connection.execute("vacuum (freeze, analyze)")
            # Else PostgreSQL plans the stock level at each call, and reads all of `warehouse`,
            # dead versions included, to find one row.
            for setting in ("plan_cache_mode = force_generic_plan", "enable_seqscan = off"):
                connection.execute(f"alter database {database} set {setting}")


def broken_conditions(server: Endpoint, database: str) -> list[int]:
    with server.connect(database, options="-c enable_seqscan=on") as connection:
        return [number for number, in connection.execute((FOLDER / "check.sql").read_text())]


def run(company: Company, clients: int, timing: Timing, contestant: Contestant) -> Sample:
    """Loads afresh, because a run grows the tables by as much as its server is fast. No checkpoint
    follows the load: PostgreSQL would spend a short run on logging whole pages."""
    server = contestant.server
    server.sql("checkpoint")
    with server.scratch_database() as database:
        company.load(server, database)
        sample, _ = measure(contestant, database, Load(SCRIPTS, clients, company.pgbench_flags()),
                            timing)
        broken = broken_conditions(server, database)
    require(not broken, f"consistency conditions {broken} do not hold")
    return sample


def orders(settings: Settings) -> list[Case]:
    company = Company(max(1, settings.scale // 10))
    return [Case(str(clients), partial(run, company, clients, settings.timing), connections=clients)
            for clients in CLIENTS]


ORDERS: dict[str, Workload] = {"orders": orders}
