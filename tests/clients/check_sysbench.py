"""sysbench's oltp_read_write works on a small table. This checks results, not speed."""
import re

from tests.clients.steps import Check, command, equal

check = Check("sysbench")
ROWS = 1000


def sysbench(*arguments):
    return command(
        "sysbench",
        "oltp_read_write",
        "--db-driver=pgsql",
        f"--pgsql-host={check.host}",
        f"--pgsql-port={check.port}",
        f"--pgsql-user={check.user}",
        f"--pgsql-db={check.database}",
        "--tables=1",
        f"--table-size={ROWS}",
        *arguments,
    )


def assert_table_is_whole():
    equal(
        check.sql("SELECT count(*), count(DISTINCT id), min(id), max(id) FROM sbtest1"),
        [(ROWS, ROWS, 1, ROWS)],
    )
    # The first condition can use the index on k and the second cannot.
    indexed = check.sql("SELECT id FROM sbtest1 WHERE k BETWEEN 495 AND 505 ORDER BY id")
    assert indexed, "no row has k near the middle of its range"
    equal(indexed, check.sql("SELECT id FROM sbtest1 WHERE k + 0 BETWEEN 495 AND 505 ORDER BY id"))


@check.step
def prepare():
    sysbench("prepare")
    assert_table_is_whole()


@check.step
def run():
    before = check.sql("SELECT id, c FROM sbtest1 ORDER BY id")
    report = sysbench("--threads=2", "--time=2", "--rate=100", "--rand-type=uniform", "run")
    transactions = int(re.search(r"transactions:\s+(\d+)", report)[1])
    assert transactions >= 10, f"only {transactions} transactions"
    assert check.sql("SELECT id, c FROM sbtest1 ORDER BY id") != before, "no row changed"
    assert_table_is_whole()


@check.step
def cleanup():
    sysbench("cleanup")
    equal(check.sql("SELECT to_regclass('sbtest1'), to_regclass('sbtest1_id_seq')"), [(None, None)])


check.main()
