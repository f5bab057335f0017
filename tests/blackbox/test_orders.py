"""The benchmark's order-entry workload keeps its consistency conditions."""

from pathlib import Path
from typing import Iterator

import pytest

from bench.orders import FOLDER, SCRIPTS, Company, broken_conditions
from harness.pgbench import Pgbench
from harness.servers import Server, Throngdb

COMPANY = Company(warehouses=2, items=200, customers=30)
CLIENTS = 6
TRANSACTIONS_EACH = 40


@pytest.fixture(scope="module")
def loaded(binary: Path) -> Iterator[Server]:
    with Throngdb(binary, "--workers", "4") as server:
        COMPANY.load(server, "postgres")
        yield server


@pytest.mark.concurrent
@pytest.mark.parametrize("mode", ["simple", "prepared"])
def test_conditions_hold_after_a_run(loaded: Server, mode: str) -> None:
    progress = ("select (select count(*) from orders), (select count(*) from history),"
                " (select sum(c_delivery_cnt) from customer)")
    [before] = loaded.sql(progress)
    summary = Pgbench(loaded, synchronous_commit="off").run(
        "--no-vacuum", f"--protocol={mode}", "--jobs=2", f"--client={CLIENTS}", "--random-seed=1",
        f"--transactions={TRANSACTIONS_EACH}", *COMPANY.pgbench_flags(),
        *(f"--file={script}" for script in SCRIPTS))
    assert summary.transactions == CLIENTS * TRANSACTIONS_EACH
    [after] = loaded.sql(progress)
    assert all(old < new for old, new in zip(before, after))
    assert broken_conditions(loaded, "postgres") == []


def test_an_unknown_item_undoes_its_order(loaded: Server) -> None:
    state = "select sum(d_next_o_id), (select sum(s_ytd) from stock) from district"
    before = loaded.sql(state)
    [(_, _, _, total, names, *_)] = loaded.sql(
        f"call new_order(1, 1, 1, 5, true, 2, {COMPANY.items}{', null' * 8})")
    assert (total, len(names)) == (None, 4)
    assert loaded.sql(state) == before


@pytest.mark.parametrize("damage, broken", [
    ("update warehouse set w_ytd = w_ytd + 1", [1, 8]),
    ("update district set d_next_o_id = d_next_o_id + 1", [2]),
    ("insert into new_order values (1, 1, -1)", [3, 11]),
    ("update orders set o_ol_cnt = o_ol_cnt + 1 where o_id = 1", [4, 6]),
    ("update orders set o_carrier_id = null where o_id = 1", [5, 7]),
    ("delete from history where h_c_id = 1", [8, 9, 10]),
    ("update customer set c_ytd_payment = 0 where c_id = 1", [12]),
    ("update stock set s_ytd = s_ytd + 1 where s_i_id = 1", [13]),
])
def test_the_check_finds_damage(loaded: Server, damage: str, broken: list[int]) -> None:
    with loaded.connect() as connection, connection.transaction(force_rollback=True):
        connection.execute(damage)
        found = connection.execute((FOLDER / "check.sql").read_text()).fetchall()
    assert found == [(number,) for number in broken]
