"""Money is conserved at every isolation level, and conflicts end the way PostgreSQL ends them."""
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg2

from tests.clients.steps import Check, equal, in_parallel, query, raises

check = Check("ledger")
ACCOUNTS, OPENING, WORKERS, TRANSFERS = 6, 100, 4, 40
TOTAL = "SELECT sum(balance) FROM accounts"
BALANCE = "SELECT balance FROM accounts WHERE id = 1"


def open_accounts():
    check.sql(
        """
        DROP TABLE IF EXISTS transfers, accounts;
        CREATE TABLE accounts (id integer PRIMARY KEY,
                               balance numeric(12,2) NOT NULL CHECK (balance >= 0));
        CREATE TABLE transfers (source integer REFERENCES accounts,
                                target integer REFERENCES accounts,
                                amount numeric(12,2) NOT NULL);
        INSERT INTO accounts SELECT generate_series(1, %s), %s""",
        [ACCOUNTS, OPENING],
    )


def outcome(db, sql):
    """The SQLSTATE that a statement fails with, or "ok"."""
    try:
        query(db, sql)
        return "ok"
    except psycopg2.Error as error:
        return error.pgcode


def run_behind(holder, ending, db, sql):
    """Runs sql, which must wait for holder's transaction, and then ends that transaction."""
    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(query, db, sql)
        time.sleep(0.2)
        waited = not result.done()
        query(holder, ending)
        assert waited, "the statement did not wait for the open transaction"
        return result.result()


def transfer(db, level, source, target, amount):
    """Reads and then writes absolute balances, so a lost update breaks the books."""
    lock = "FOR NO KEY UPDATE" if level == "READ COMMITTED" else ""
    query(db, f"BEGIN ISOLATION LEVEL {level}")
    balance = dict(
        query(
            db,
            f"SELECT id, balance FROM accounts WHERE id IN (%s, %s) ORDER BY id {lock}",
            [source, target],
        )
    )
    amount = min(amount, balance[source])
    for account, change in sorted([(source, -amount), (target, amount)]):
        query(
            db,
            "UPDATE accounts SET balance = %s WHERE id = %s",
            [balance[account] + change, account],
        )
    query(db, "INSERT INTO transfers VALUES (%s, %s, %s)", [source, target, amount])
    query(db, "COMMIT")


def concurrent_transfers(level):
    open_accounts()
    together = threading.Barrier(WORKERS, timeout=10)

    def work(seed):
        dice = random.Random(seed)
        with check.connect() as db:
            together.wait()
            for _ in range(TRANSFERS):
                order = (*dice.sample(range(1, ACCOUNTS + 1), 2), dice.randint(1, 60))
                for attempt in range(200):
                    try:
                        transfer(db, level, *order)
                        break
                    except psycopg2.Error as error:
                        # READ COMMITTED applications do not retry, so it must never need to.
                        if error.pgcode != "40001" or level == "READ COMMITTED":
                            raise
                        query(db, "ROLLBACK")
                        time.sleep(random.random() * 0.005)
                equal(query(db, TOTAL), [(ACCOUNTS * OPENING,)])

    in_parallel(WORKERS, work)
    equal(check.sql("SELECT count(*) FROM transfers"), [(WORKERS * TRANSFERS,)])
    equal(
        check.sql(
            """
        SELECT id FROM accounts WHERE balance <> %s
            + (SELECT coalesce(sum(amount), 0) FROM transfers WHERE target = id)
            - (SELECT coalesce(sum(amount), 0) FROM transfers WHERE source = id)""",
            [OPENING],
        ),
        [],
    )


def race(level, read, first_write, second_write):
    """Two transactions read, then each writes and commits; returns their sorted outcomes."""
    open_accounts()
    with check.connect() as first, check.connect() as second:
        for db in (first, second):
            query(db, f"BEGIN ISOLATION LEVEL {level}; {read}")
        writes = [outcome(first, first_write), outcome(second, second_write)]
        commits = [outcome(first, "COMMIT"), outcome(second, "COMMIT")]
    return sorted(commit if write == "ok" else write for write, commit in zip(writes, commits))


@check.step
def transfers_under_read_committed():
    concurrent_transfers("READ COMMITTED")


@check.step
def transfers_under_repeatable_read():
    concurrent_transfers("REPEATABLE READ")


@check.step
def transfers_under_serializable():
    concurrent_transfers("SERIALIZABLE")


@check.step
def read_committed_waits_then_rechecks_the_row():
    open_accounts()
    withdraw = (
        "UPDATE accounts SET balance = balance - 40 WHERE id = 1 AND balance >= 40"
        " RETURNING balance"
    )
    with check.connect() as first, check.connect() as second:
        equal(query(first, "BEGIN;" + withdraw), [(60,)])
        equal(query(second, BALANCE), [(100,)])
        equal(run_behind(first, "COMMIT", second, "BEGIN;" + withdraw), [(20,)])
        equal(run_behind(second, "COMMIT", first, withdraw), [])


@check.step
def repeatable_read_keeps_its_snapshot_and_refuses_lost_updates():
    open_accounts()
    with check.connect() as db:
        query(db, "BEGIN ISOLATION LEVEL REPEATABLE READ")
        check.sql("UPDATE accounts SET balance = 90 WHERE id = 1")
        equal(query(db, BALANCE), [(90,)])  # the first query takes the snapshot, not BEGIN
        check.sql("UPDATE accounts SET balance = 80 WHERE id = 1")
        equal(query(db, BALANCE), [(90,)])
        with raises("40001"):
            query(db, "UPDATE accounts SET balance = 0 WHERE id = 1")


@check.step
def write_skew_is_refused_only_under_serializable():
    writes = [f"UPDATE accounts SET balance = 0 WHERE id = {account}" for account in (1, 2)]
    equal(race("REPEATABLE READ", TOTAL, *writes), ["ok", "ok"])
    equal(race("SERIALIZABLE", TOTAL, *writes), ["40001", "ok"])
    equal(check.sql("SELECT count(*) FROM accounts WHERE balance = 0"), [(1,)])


@check.step
def phantom_write_skew_is_refused_under_serializable():
    writes = [f"INSERT INTO accounts VALUES ({account}, 0)" for account in (51, 52)]
    equal(
        race("SERIALIZABLE", "SELECT * FROM accounts WHERE id BETWEEN 50 AND 60", *writes),
        ["40001", "ok"],
    )


@check.step
def deadlock_aborts_exactly_one():
    open_accounts()
    both_hold_a_row = threading.Barrier(2, timeout=10)

    def cross(side):
        with check.connect() as db:
            query(db, "BEGIN; UPDATE accounts SET balance = balance - 10 WHERE id = %s", [1 + side])
            both_hold_a_row.wait()
            return outcome(
                db, f"UPDATE accounts SET balance = balance + 10 WHERE id = {2 - side}; COMMIT"
            )

    equal(sorted(in_parallel(2, cross)), ["40P01", "ok"])
    equal(check.sql("SELECT balance FROM accounts WHERE id <= 2 ORDER BY balance"), [(90,), (110,)])


@check.step
def duplicate_key_waits_for_the_first_inserter():
    open_accounts()
    insert = "INSERT INTO accounts VALUES (%d, 0)"
    with check.connect() as first, check.connect() as second:
        query(first, "BEGIN;" + insert % 50)
        equal(run_behind(first, "ROLLBACK", second, insert % 50), 1)
        query(first, "BEGIN;" + insert % 51)
        with raises("23505"):
            run_behind(first, "COMMIT", second, insert % 51)


@check.step
def foreign_key_blocks_parent_delete_but_not_parent_update():
    open_accounts()
    with check.connect() as child, check.connect() as parent:
        query(child, "BEGIN; INSERT INTO transfers VALUES (1, 2, 0)")
        query(parent, "SET lock_timeout = '2s'")
        equal(query(parent, "UPDATE accounts SET balance = 5 WHERE id = 1"), 1)
        with raises("23503"):
            run_behind(child, "COMMIT", parent, "DELETE FROM accounts WHERE id = 1")


check.main()
