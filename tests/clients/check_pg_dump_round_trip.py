"""A dump restored into a second database has the same data and dumps the same again."""
import difflib
import subprocess
import tempfile

from tests.clients.steps import ROOT, Check, client_program, command, contains, equal, psql, raises

check = Check("pg-dump-round-trip")
TABLES = ("customers", "products", "orders", "order_lines", "order_totals", 'audit."Event Log"')


def dump(database, *options):
    """A plain dump, less its random restrict key and a setting unknown to version 15."""
    text = command(client_program("pg_dump"), *options, database)
    dropped = ("\\restrict ", "\\unrestrict ", "SET transaction_timeout ")
    return "".join(line for line in text.splitlines(True) if not line.startswith(dropped))


def restore_archive(database, archive, *options):
    done = subprocess.run(
        [client_program("pg_restore"), *options, "-d", database, archive],
        capture_output=True,
        text=True,
        timeout=30,
    )
    # pg_restore 17 and later set transaction_timeout, which PostgreSQL 15 rejects too.
    errors = [line for line in done.stderr.splitlines() if "error:" in line]
    equal([line for line in errors if "transaction_timeout" not in line], [])
    assert done.returncode == 0 or errors, f"pg_restore exited {done.returncode}: {done.stderr}"


def comparable(database):
    """Dump lines, with each COPY block sorted because row order is not promised."""
    result, block = [], None
    for line in dump(database).split("\n"):
        # PostgreSQL 15.20 gives each new column its own pg_attver option; pg_dump 18.6 prints it.
        if block is None and " SET (pg_attver=" in line:
            continue
        if block is None:
            result.append(line)
            block = [] if line.startswith("COPY ") else None
        elif line == "\\.":
            result, block = result + sorted(block), None
        else:
            block.append(line)
    return result


def assert_same_dump(source, copy):
    equal(list(difflib.unified_diff(comparable(source), comparable(copy), n=0)), [])


def assert_faithful_copy(copy):
    every_row = "".join(f"SELECT * FROM {table} ORDER BY 1, 2;" for table in TABLES)
    equal(
        psql(copy, every_row, "-P", "null=(null)"),
        psql(check.database, every_row, "-P", "null=(null)"),
    )
    assert_same_dump(check.database, copy)
    # Sequences continue where they stopped and constraints are live.
    add_order = (
        "INSERT INTO orders (customer_id, placed_on) VALUES (%s, '2024-04-01')"
        " RETURNING id, invoice"
    )
    equal(check.sql(add_order, [1], database=copy), [(3, 1020)])
    with raises("23503"):
        check.sql(add_order, [99], database=copy)
    with raises("23505"):
        check.sql(
            "INSERT INTO customers (email, name) VALUES ('ANN@example.com', '')", database=copy
        )


@check.step
def load_schema():
    psql(check.database, (ROOT / "shop.sql").read_text())
    equal(check.sql("SELECT count(*) FROM order_lines"), [(3,)])


@check.step
def schema_text():
    contains(
        dump(check.database, "--schema-only"),
        "CREATE TYPE public.order_status AS ENUM (\n    'new',\n    'paid',\n    'shipped'\n);",
        "CONSTRAINT products_price_check CHECK ((price > (0)::numeric))",
        "ALTER TABLE public.customers ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY",
        "ON public.customers USING btree (lower((email)::text));",
        "(customer_id, placed_on DESC) WHERE (status <> 'shipped'::public.order_status);",
        "REFERENCES public.products(id) DEFERRABLE INITIALLY DEFERRED;",
        "COMMENT ON COLUMN public.customers.email IS 'Login name';",
    )


@check.step
def data_text():
    contains(
        dump(check.database, "--data-only"),
        '{vip,"two words",NULL}\t{"a": null, "b": [1, 2.50]}\t2024-02-29 10:00:00.123456+00\n',
        "Zoë\\t日本\\n\\\\.\t{}\t\\N\t",
        "1\tTEA   \t4.50\t0.1\t\\\\x00ff5c\tt\n",
        "SELECT pg_catalog.setval('public.invoice_number', 1010, true);",
    )


@check.step
def plain_format():
    copy = check.create_database("_plain")
    psql(copy, dump(check.database), "--single-transaction", "-f", "-")
    assert_faithful_copy(copy)


@check.step
def plain_format_with_inserts():
    copy = check.create_database("_inserts")
    psql(copy, dump(check.database, "--column-inserts"))
    assert_faithful_copy(copy)


@check.step
def custom_format_then_clean_restore():
    copy = check.create_database("_custom")
    with tempfile.TemporaryDirectory() as directory:
        archive = f"{directory}/shop.dump"
        command(client_program("pg_dump"), "-Fc", "-f", archive, check.database)
        restore_archive(copy, archive)
        assert_faithful_copy(copy)
        restore_archive(copy, archive, "--clean", "--if-exists")
        assert_faithful_copy(copy)


@check.step
def parallel_directory_format():
    copy = check.create_database("_parallel")
    with tempfile.TemporaryDirectory() as directory:
        command(client_program("pg_dump"), "-Fd", "-j2", "-f", f"{directory}/shop", check.database)
        restore_archive(copy, f"{directory}/shop", "-j2")
    assert_faithful_copy(copy)


@check.step
def plpgsql_trigger_survives():
    source, copy = check.create_database("_trigger"), check.create_database("_trigger_copy")
    check.sql(
        """
        CREATE TABLE notes (body text, edits integer DEFAULT 0);
        CREATE FUNCTION count_edit() RETURNS trigger LANGUAGE plpgsql
            AS $$ BEGIN NEW.edits := OLD.edits + 1; RETURN NEW; END $$;
        CREATE TRIGGER notes_edited BEFORE UPDATE ON notes
            FOR EACH ROW EXECUTE FUNCTION count_edit();
        INSERT INTO notes VALUES ('a')""",
        database=source,
    )
    psql(copy, dump(source))
    assert_same_dump(source, copy)
    equal(check.sql("UPDATE notes SET body = 'b' RETURNING edits", database=copy), [(1,)])


check.main()
