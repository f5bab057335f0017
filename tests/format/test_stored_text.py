"""Format 1 stored SQL as text. The first start binds it, with the meaning that it was given."""

import subprocess

import psycopg
import pytest

from harness.servers import Throngdb
from tests.format.fixtures import SMALL, unpack


@pytest.fixture
def upgraded(binary, tmp_path):
    unpack(1, "definitions", tmp_path)
    with Throngdb(binary, *SMALL, folder=tmp_path) as server:
        server.sql("set default_transaction_read_only = off; commit; alter role postgres reset all")
        yield server


def test_calls_go_back_to_the_overload_that_they_were_made_with(binary, upgraded):
    assert upgraded.sql("select *, tag_body(2) from tag_view, over_tag_view") == [
        ("old1", "OLD1", "old2")]
    assert upgraded.value("insert into tagged values (2001) returning label") == "old0"
    upgraded.sql("drop function tag(int)")
    assert "tagged_by_tag" in str(upgraded.sql("explain select from tagged where tag(id) = 'old7'"))
    assert upgraded.value("select count(*) from tagged where tag(id) = 'old7'") == 20
    upgraded.stop()
    subprocess.run([binary, "check", "--data", upgraded.data], check=True)


def test_what_cannot_be_mended_is_named_and_loses_nothing(upgraded):
    warnings = [line for line in upgraded.log().splitlines() if "warning" in line.lower()]
    for name in ("view lost", "view shifted", "index clashing_by_tag"):
        assert any(name in line for line in warnings), warnings
    assert len(warnings) == 3
    assert upgraded.sql("select id from clashing where tag(id::bigint) = 'old1' order by 1") == [
        (1,), (101,)]
    assert not upgraded.value(
        "select indisvalid from pg_index where indexrelid = 'clashing_by_tag'::regclass")
    with pytest.raises(psycopg.errors.UndefinedTable):
        upgraded.sql("table lost")
    upgraded.sql("drop view lost")


def test_every_database_is_upgraded_once(upgraded):
    assert 'definitions of database "closed"' in upgraded.log()
    upgraded.sql("drop view lost; alter database closed allow_connections true")
    before = upgraded.log().count("upgrading")
    upgraded.restart()
    assert upgraded.log().count("upgrading") == before
    assert upgraded.value("table answer", "closed") == 42
