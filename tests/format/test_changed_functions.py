"""What format 1 computed with functions whose results have since changed is still found."""

import re
import subprocess

from harness.servers import Throngdb
from tests.format.fixtures import SMALL, unpack

POSTGRES_HASH_OF_ABC = -785388649


def test_database_of_format_1_keeps_its_text_hash(binary, tmp_path):
    unpack(1, "functions", tmp_path)
    with Throngdb(binary, *SMALL, folder=tmp_path) as server:
        assert server.value("select count(*) from account where shard = hashtext(name) % 16") == 50
        assert server.value("select count(*) from account where hashtext(name) = hashtext('n7')")
        kept = server.value("select hashtext('abc')")
        server.sql("create database copied")
        server.sql("create database fresh template template0")
        server.restart()
        for database, expected in [("copied", kept), ("fresh", POSTGRES_HASH_OF_ABC)]:
            with server.connect(database) as connection:
                assert connection.execute("select hashtext('abc')").fetchone() == (expected,)
    assert kept != POSTGRES_HASH_OF_ABC


def test_indexes_on_mended_functions_are_rebuilt(binary, tmp_path):
    unpack(1, "functions", tmp_path)
    with Throngdb(binary, *SMALL, folder=tmp_path) as server:
        rebuilt = re.findall(r"rebuilding index \W*(\w+)", server.log())
        assert sorted(rebuilt) == ["event_local", "event_note", "event_weight"]
    subprocess.run([binary, "check", "--data", server.data], check=True)
