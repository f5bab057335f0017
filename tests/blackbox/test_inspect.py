"""`throngdb inspect` prints what the server wrote, and survives what it did not."""

import random
import re
import subprocess

import pytest

PAGE_BYTES = 8192
SELECTED_PAGE = re.compile(r"file (\d+) page (\d+)")


def inspect(server, *arguments, status=0):
    done = subprocess.run([server.binary, "inspect", arguments[0], "--data", server.data,
                           *map(str, arguments[1:])], capture_output=True, text=True, timeout=60)
    assert done.returncode == status and "Sanitizer" not in done.stderr, done.stderr
    return done.stdout + done.stderr


@pytest.fixture
def files(server):
    """Of a heap and its index, after a checkpoint."""
    server.sql("create table t (id int primary key, note text)")
    server.sql("insert into t values (7, E'seven\\x1b'), (8, null), (9, repeat('x', 9000))")
    server.sql("checkpoint")
    return server.sql("select pg_relation_filenode('t'), pg_relation_filenode('t_pkey')")[0]


def test_log_shows_a_transaction_from_its_begin_to_its_commit(server, files):
    server.sql("update t set note = 'a new note' where id = 8")
    server.sql("create unlogged table u ()")
    text = inspect(server, "log")
    xid = re.search(r"^  begin (\d+)$", text, re.M)[1]
    assert re.search(rf"(?s)begin {xid}\n.*a new note.*\n  commit {xid} at 20\d\d-", text)
    assert f"  file {files[0]} page " in text
    unlogged = server.value("select pg_relation_filenode('u')")
    assert f"create file {unlogged} (unlogged heap)" in text
    assert "MALFORMED" not in text

    second = re.findall(r"^record from (\d+) to (\d+)$", text, re.M)[1]
    one = inspect(server, "log", "--from", second[0], "--limit", 1)
    assert re.findall(r"^record from (\d+) to (\d+)$", one, re.M) == [second]
    assert inspect(server, "log", "--from", int(second[0]) + 1).startswith("no record")
    assert "is not in the log" in inspect(server, "log", "--from", 2**60, status=1)


def test_pages_show_rows_and_the_entries_that_lead_to_them(server, files):
    page, slot = map(int, server.value("select ctid::text from t where id = 7")[1:-1].split(","))
    heap = inspect(server, "page", files[0], page + 1)
    assert "checksum right" in heap
    assert re.search(rf'slot {slot - 1}: xid \d+.*first-version\n  7 "seven\\033"\n', heap)
    assert "\n  8 null\n" in heap
    index = inspect(server, "page", files[1], 2)
    assert "level 0, 3 cells" in index
    assert f'\\007": page {page + 1} slot {slot - 1}, count 1' in index


def test_undo_page_shows_the_old_bytes(server, files):
    with server.connect() as writer:
        writer.execute("begin; delete from t where id = 8; update t set note = 'n' where id = 7")
        server.sql("create table flushes_the_log ()")
        touched = set(SELECTED_PAGE.findall(inspect(server, "log")))
        server.sql("checkpoint")
    pages = "".join(inspect(server, "page", *place) for place in touched)
    assert re.search(rf"update, pending, file {files[0]} page ", pages)
    assert "(logged undo)" in pages and "MALFORMED" not in pages


def test_what_is_not_there_is_named(server, files):
    assert "no file 99999" in inspect(server, "page", 99999, 1, status=1)
    assert "has no page 0" in inspect(server, "page", files[0], 0, status=1)
    assert "has no page 100000" in inspect(server, "page", files[0], 100000, status=1)


def test_damaged_pages_are_shown_as_such(server, files):
    server.stop()
    generator = random.Random(1)
    for path in (server.data / "pages").iterdir():
        original = path.read_bytes()
        if len(original) < 3 * PAGE_BYTES:
            continue
        for _ in range(6):
            page = generator.choice([1, 2])
            damaged = bytearray(original)
            for offset in (*generator.sample(range(32, 100), 3), PAGE_BYTES - 9):
                damaged[page * PAGE_BYTES + offset] ^= generator.randrange(1, 256)
            path.write_bytes(damaged)
            assert "checksum WRONG" in inspect(server, "page", path.name, page)
