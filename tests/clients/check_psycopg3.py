"""psycopg 3: the extended query protocol, COPY, cursors, notifications and errors."""
import threading
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from ipaddress import ip_address
from uuid import UUID

import psycopg
from psycopg.pq import TransactionStatus
from psycopg.types.json import Jsonb

from tests.clients.steps import Check, equal, raises

check = Check("psycopg3")
VALUES = [
    ("boolean", True),
    ("smallint", -32768),
    ("integer", 2**31 - 1),
    ("bigint", -(2**63)),
    ("real", 1.5),
    ("double precision", 0.1),
    ("numeric", Decimal("-12345678901234567890.00120")),
    ("text", "Zoë '日本' \\ 🙂"),
    ("bytea", bytes(range(256))),
    ("date", date(1999, 12, 31)),
    ("time", time(23, 59, 59, 999999)),
    ("timestamp", datetime(2024, 2, 29, 1, 2, 3, 4)),
    ("timestamptz", datetime(2024, 6, 1, 12, tzinfo=timezone(timedelta(hours=2)))),
    ("interval", timedelta(days=3, microseconds=7)),
    ("uuid", UUID(int=42)),
    ("inet", ip_address("127.0.0.1")),
    ("integer[]", [[1, None], [3, 4]]),
    ("text[]", ["a,b", "", None, "NULL", '"']),
    ("jsonb", {"a": [1, None, "é"]}),
    ("text", None),
]


def connect():
    return psycopg.connect(dbname=check.database, autocommit=True)


def round_trip(table, placeholder, binary):
    with connect() as db:
        columns = ", ".join(f"c{n} {type_name}" for n, (type_name, _) in enumerate(VALUES))
        db.execute(f"CREATE TABLE {table} ({columns})")
        db.execute(
            f"INSERT INTO {table} VALUES ({', '.join([placeholder] * len(VALUES))})",
            [Jsonb(value) if type_name == "jsonb" else value for type_name, value in VALUES],
        )
        row = db.execute(f"SELECT * FROM {table}", binary=binary).fetchone()
        equal(len(row), len(VALUES))
        for (type_name, sent), received in zip(VALUES, row):
            equal((type_name, received), (type_name, sent))


@check.step
def startup_parameters():
    with connect() as db:
        equal(db.info.server_version // 10000, 15)
        names = ("client_encoding", "DateStyle", "integer_datetimes", "standard_conforming_strings")
        equal([db.info.parameter_status(name) for name in names], ["UTF8", "ISO, MDY", "on", "on"])


@check.step
def text_parameters_binary_results():
    round_trip("sent_as_text", "%t", binary=True)


@check.step
def binary_parameters_text_results():
    round_trip("sent_as_binary", "%b", binary=False)


@check.step
def time_zone_is_reported_and_applied():
    with connect() as db:
        db.execute("SET TIME ZONE 'America/New_York'")
        equal(db.info.parameter_status("TimeZone"), "America/New_York")
        equal(
            db.execute(
                "SELECT (timestamptz '2024-03-09 12:00' + interval '1 day')::text"
            ).fetchone(),
            ("2024-03-10 12:00:00-04",),
        )


@check.step
def large_value():
    body = "".join(f"{n:07}," for n in range(250_000))
    with connect() as db:
        db.execute("CREATE TABLE documents (body text)")
        db.execute("INSERT INTO documents VALUES (%s)", [body])
        assert db.execute("SELECT body FROM documents").fetchone() == (body,), "2 MB value changed"


@check.step
def prepared_statements_and_eviction():
    with connect() as db:
        db.prepared_max = 2  # eviction sends SQL DEALLOCATE for a protocol-level statement
        for n in range(4):
            for x in (1, 2):
                equal(db.execute(f"SELECT %s::int + {n}", [x], prepare=True).fetchone(), (x + n,))
        equal(
            db.execute("SELECT count(*) FROM pg_prepared_statements", prepare=False).fetchone(),
            (2,),
        )


@check.step
def pipeline():
    with connect() as db:
        db.execute("CREATE TABLE piped (id integer PRIMARY KEY)")
        with db.pipeline():
            cursors = [
                db.execute("INSERT INTO piped VALUES (%s) RETURNING id * 2", [n]) for n in range(20)
            ]
        equal([cursor.fetchone()[0] for cursor in cursors], list(range(0, 40, 2)))


@check.step
def pipeline_error_undoes_everything_before_sync():
    with connect() as db:
        db.execute("CREATE TABLE aborted (id integer PRIMARY KEY)")
        with raises("23505"), db.pipeline():
            for n in (1, 2, 2):
                db.execute("INSERT INTO aborted VALUES (%s)", [n])
        equal(db.execute("SELECT count(*) FROM aborted").fetchone(), (0,))


@check.step
def copy_text_and_binary():
    rows = [(n, f"tab\t{n}\\\n" if n % 7 else None) for n in range(500)]
    with connect() as db, db.cursor() as cursor:
        for style in ("text", "binary"):
            cursor.execute(f"CREATE TABLE copied_{style} (id integer, note text)")
            with cursor.copy(f"COPY copied_{style} FROM STDIN (FORMAT {style})") as copy:
                copy.set_types(["int4", "text"])
                for row in rows:
                    copy.write_row(row)
            equal(cursor.rowcount, 500)
            with cursor.copy(
                f"COPY (TABLE copied_{style} ORDER BY id) TO STDOUT (FORMAT {style})"
            ) as copy:
                copy.set_types(["int4", "text"])
                equal(list(copy.rows()), rows)


@check.step
def failed_copy_leaves_nothing():
    with connect() as db, db.cursor() as cursor:
        cursor.execute("CREATE TABLE uncopied (id integer)")
        with raises("22P02") as caught, cursor.copy("COPY uncopied FROM STDIN") as copy:
            copy.write("1\nx\n")
        equal(caught[0].diag.context, 'COPY uncopied, line 2, column id: "x"')
        with raises("57014"), cursor.copy("COPY uncopied FROM STDIN") as copy:
            copy.write("1\n")
            raise RuntimeError("the driver answers this with CopyFail")
        equal(db.execute("SELECT count(*) FROM uncopied").fetchone(), (0,))


@check.step
def server_side_cursor():
    with connect() as db:
        with db.transaction(), db.cursor("pages", scrollable=True) as cursor:
            cursor.execute("SELECT n FROM generate_series(1, %s::int) n", [100])
            equal(cursor.fetchmany(2), [(1,), (2,)])
            cursor.scroll(50)
            equal(cursor.fetchone(), (53,))
            cursor.scroll(-10)
            equal(cursor.fetchone(), (44,))
        with db.cursor("held", withhold=True) as cursor:
            cursor.execute("SELECT generate_series(1, 3)")
            equal(cursor.fetchall(), [(1,), (2,), (3,)])


@check.step
def nested_transactions():
    with connect() as db:
        db.execute("CREATE TABLE nested (id integer PRIMARY KEY)")
        with db.transaction():
            db.execute("INSERT INTO nested VALUES (1)")
            with raises("23505"), db.transaction():
                db.execute("INSERT INTO nested VALUES (2)")
                db.execute("INSERT INTO nested VALUES (1)")
            with db.transaction():
                db.execute("INSERT INTO nested VALUES (3)")
    equal(check.sql("SELECT id FROM nested ORDER BY id"), [(1,), (3,)])


@check.step
def failed_transaction_refuses_work():
    with connect() as db:
        db.execute("BEGIN")
        with raises("22012"):
            db.execute("SELECT 1 / 0")
        equal(db.info.transaction_status, TransactionStatus.INERROR)
        with raises("25P02"):
            db.execute("SELECT 1")
        equal(db.execute("COMMIT").statusmessage, "ROLLBACK")


@check.step
def idle_listener_hears_only_committed_notifications():
    with connect() as listener, connect() as sender:
        listener.execute("LISTEN events")
        with sender.transaction(force_rollback=True):
            sender.execute("NOTIFY events, 'rolled back'")
        sender.execute("SELECT pg_notify('events', %s)", ["committed"])
        notifications = listener.notifies()
        equal(tuple(next(notifications)), ("events", "committed", sender.info.backend_pid))
        notifications.close()


@check.step
def cancel_request():
    with connect() as db:
        timer = threading.Timer(0.3, db.cancel)
        timer.start()
        with raises("57014"):
            db.execute("SELECT pg_sleep(5)")
        timer.join()
        equal(db.execute("SELECT 1").fetchone(), (1,))


@check.step
def statement_timeout():
    with connect() as db:
        db.execute("SET statement_timeout = '100ms'")
        with raises("57014"):
            db.execute("SELECT pg_sleep(5)")


@check.step
def error_fields():
    with connect() as db:
        db.execute(
            "CREATE TABLE people (id integer PRIMARY KEY, name varchar(3) NOT NULL,"
            " age integer CHECK (age >= 0), boss integer REFERENCES people)"
        )
        db.execute("INSERT INTO people VALUES (1, 'Ann')")
        for values, sqlstate, expected in [
            (
                "1, 'Bob'",
                "23505",
                dict(
                    constraint_name="people_pkey",
                    schema_name="public",
                    table_name="people",
                    message_detail="Key (id)=(1) already exists.",
                ),
            ),
            ("2, NULL", "23502", dict(column_name="name", table_name="people")),
            ("2, 'Bob', -1", "23514", dict(constraint_name="people_age_check")),
            ("2, 'Bob', 1, 9", "23503", dict(constraint_name="people_boss_fkey")),
            ("2, 'Robert'", "22001", dict(severity_nonlocalized="ERROR")),
            ("2147483648, 'Bob'", "22003", dict(message_primary="integer out of range")),
            ("2 2", "42601", dict(statement_position="30")),
        ]:
            with raises(sqlstate) as caught:
                db.execute(f"INSERT INTO people VALUES ({values})")
            equal({field: getattr(caught[0].diag, field) for field in expected}, expected)


check.main()
