"""The wire protocol, message by message. The expected replies are PostgreSQL 15's."""

import contextlib
import random
import struct
from typing import Callable, Iterator

import pytest

from harness.servers import Endpoint
from harness.wire import (CANCEL_CODE, FLUSH, GSS_CODE, PROTOCOL_3, SYNC, TLS_CODE, Wire, bind,
                          close, describe, execute, message, packet, parse, query, run, startup,
                          text)

Opener = Callable[[], Wire]


@pytest.fixture
def dial(server: Endpoint) -> Iterator[Opener]:
    """Call it for a socket on which nothing has been said."""
    with contextlib.ExitStack() as opened:
        yield lambda: opened.enter_context(contextlib.closing(Wire(server)))


@pytest.fixture
def log_in(server: Endpoint, dial: Opener) -> Opener:
    def opener() -> Wire:
        opened = dial()
        assert opened.ask(startup(server))[-1] == "Z I"
        return opened
    return opener


@pytest.fixture
def wire(log_in: Opener) -> Wire:
    opened = log_in()
    opened.ask(query("create table t (id int primary key, note text)"))
    return opened


def ids(wire: Wire) -> list[int]:
    replies = wire.ask(query("select id from t order by id"))
    return [int(reply[2:]) for reply in replies if reply[0] == "D"]


def test_startup(server: Endpoint, dial: Opener) -> None:
    wire = dial()
    for code in (GSS_CODE, TLS_CODE):
        wire.send(packet(code))
        assert wire.stream.read(1) == b"N"
    replies = wire.ask(startup(server, PROTOCOL_3 + 2, application_name="mine", **{
        "_pq_.novelty": "on",
        "options": r"-c application_name=loses -c search_path=a,\ b --lock-timeout=3s"}))
    assert replies[:2] == ["v _pq_.novelty", "R"] and replies[-2:] == ["K", "Z I"]
    assert {"S application_name=mine", "S client_encoding=UTF8", "S DateStyle=ISO, MDY",
            "S integer_datetimes=on", "S standard_conforming_strings=on"} <= set(replies)
    wire.ask(query("set lock_timeout = 1; reset all"))
    assert "D a, b,3s" in wire.ask(query(
        "select current_setting('search_path'), current_setting('lock_timeout')"))


def test_startup_is_refused(server: Endpoint, dial: Opener) -> None:
    for first, code in [(startup(server, 4 << 16), "0A000"), (startup(server, user=""), "28000"),
                        (startup(server, no_such_setting="1"), "42704"),
                        (startup(server, options="-c work_mem"), "42601"),
                        (startup(server, timezone="Atlantis"), "22023")]:
        assert dial().ask(first)[-2:] == [f"E {code}", "closed"]
    for garbage in (b"GET / HTTP/1.1\r\n\r\n", struct.pack("!ii", 3, 0)):
        assert dial().ask(garbage)[-1] == "closed"


def test_messages_may_arrive_a_byte_at_a_time(server: Endpoint, dial: Opener) -> None:
    wire = dial()
    for byte in startup(server) + query("select 7 as n"):
        wire.send(bytes([byte]))
    wire.until("Z")
    assert wire.until("Z") == ["T n:23", "D 7", "C SELECT 1", "Z I"]


def test_simple_query_is_one_transaction(wire: Wire) -> None:
    assert wire.ask(query(" -- nothing\n;")) == ["I", "Z I"]
    assert wire.ask(query("insert into t values (1); insert into t values (1); select 1")) == [
        "C INSERT 0 1", "E 23505", "Z I"]
    assert (wire.error["s"], wire.error["t"], wire.error["n"]) == ("public", "t", "t_pkey")
    assert wire.ask(query("insert into t values (2); selec")) == ["E 42601", "Z I"]
    assert wire.ask(query("insert into t values (3); commit; insert into t values (4), (4)")) == [
        "C INSERT 0 1", "N 25P01", "C COMMIT", "E 23505", "Z I"]
    assert wire.ask(query("insert into t values (5); begin"))[-1] == "Z T"
    assert wire.ask(query("rollback; savepoint a")) == ["C ROLLBACK", "E 25P01", "Z I"]
    assert ids(wire) == [3]


def test_failed_commit_replaces_the_command_tag(wire: Wire) -> None:
    wire.ask(query("create table child (id int references t deferrable initially deferred)"))
    assert wire.ask(query("insert into child values (1)")) == ["E 23503", "Z I"]
    assert wire.ask(run("insert into child values (1)"), SYNC) == [
        "1", "2", "C INSERT 0 1", "E 23503", "Z I"]
    assert wire.ask(query("begin; insert into child values (1); commit"))[-2:] == ["E 23503", "Z I"]


def test_error_position_counts_characters(wire: Wire) -> None:
    for _ in range(2):
        wire.ask(query("select 1; select 'éé', nothing"))
        assert wire.error["P"] == "24"
        wire.ask(parse("select 'éé', nothing"), SYNC)
        assert wire.error["P"] == "14"
    wire.ask(query("select * from t where id = '1'"))
    assert wire.ask(query("select * from t where id = 'one'")) == ["E 22P02", "Z I"]
    assert wire.error["P"] == "28"


def test_parameters_and_formats(wire: Wire) -> None:
    assert wire.ask(parse("select $1 + 1 as a, $2::text as b", "s", [20]), describe("S", "s"),
                    SYNC) == ["1", "t 20,25", "T a:20,b:25", "Z I"]
    assert wire.ask(bind(struct.pack("!q", 64), None, statement="s", formats=[1], results=[1, 0]),
                    describe("P"), execute(), SYNC) == [
        "2", "T a:20b,b:25", "D \0\0\0\0\0\0\0A,NULL", "C SELECT 1", "Z I"]
    for bad, code in [(bind(b"1", statement="s"), "08P01"),
                      (bind(b"x", b"", statement="s"), "22P02"),
                      (bind(b"1", b"\xff", statement="s"), "22021"),
                      (bind(b"1", b"", statement="s", formats=[0, 0, 0]), "08P01"),
                      (bind(b"1", b"", statement="s", formats=[2]), "22023"),
                      (bind(b"1", b"", statement="s", results=[0, 0, 0]), "08P01"),
                      (bind(b"123456789", b"", statement="s", formats=[1]), "22P03"),
                      (bind(statement="other"), "26000"), (execute("other"), "34000"),
                      (parse("select 1", "s"), "42P05"), (parse("select 1; select 2"), "42601"),
                      (parse("select $2::int"), "42P18"), (describe("X"), "08P01")]:
        assert wire.ask(bad, execute(), SYNC) == [f"E {code}", "Z I"]
    assert wire.ask(close("S", "s"), close("S", "s"), describe("S", "s"), SYNC) == [
        "3", "3", "E 26000", "Z I"]


def test_statements_without_rows(wire: Wire) -> None:
    assert wire.ask(parse(""), bind(), describe("P"), execute(), SYNC) == [
        "1", "2", "n", "I", "Z I"]
    assert wire.ask(run("insert into t values (1)"), execute(), SYNC) == [
        "1", "2", "C INSERT 0 1", "E 55000", "Z I"]
    assert wire.ask(parse("show work_mem"), describe("S"), SYNC) == [
        "1", "t", "T work_mem:25", "Z I"]


def test_error_skips_to_sync_and_undoes_the_pipeline(wire: Wire) -> None:
    insert = [run(f"insert into t values ({n})") for n in range(4)]
    assert wire.ask(insert[0], SYNC, insert[1], insert[0], insert[2], query("select 1"), SYNC,
                    insert[3], SYNC) == ["1", "2", "C INSERT 0 1", "Z I"]
    assert wire.until("Z") == ["1", "2", "C INSERT 0 1", "1", "2", "E 23505", "Z I"]
    assert wire.until("Z") == ["1", "2", "C INSERT 0 1", "Z I"]
    assert wire.ask(insert[1], run("create database late"), SYNC)[-2:] == ["E 25001", "Z I"]
    assert ids(wire) == [0, 3]


def test_failed_block(wire: Wire) -> None:
    assert wire.ask(run("begin"), run("savepoint a"), parse("select nothing"), SYNC)[-1] == "Z E"
    assert wire.ask(run("select 1"), SYNC) == ["E 25P02", "Z E"]
    assert wire.ask(run("rollback to a"), SYNC) == ["1", "2", "C ROLLBACK", "Z T"]
    assert wire.ask(message("B", b"\0"), SYNC) == ["E 08P01", "Z E"]
    assert wire.ask(run("commit"), SYNC) == ["1", "2", "C ROLLBACK", "Z I"]


def test_portals_interleave_and_end_with_the_transaction(wire: Wire) -> None:
    wire.ask(query("begin; insert into t values (1), (2), (3)"))
    wire.ask(parse("select id from t order by id"), bind(portal="a"), bind(portal="b"),
             run("delete from t"), SYNC)
    assert wire.ask(execute("a", 2), execute("b", 1), execute("a", 1), execute("a", 1), SYNC) == [
        "D 1", "D 2", "s", "D 1", "s", "D 3", "s", "C SELECT 0", "Z T"]
    assert wire.ask(query("move 1 in b"))[0] == "C MOVE 1"
    assert wire.ask(execute("b"), run("commit"), execute("b"), SYNC) == [
        "D 3", "C SELECT 1", "1", "2", "C COMMIT", "E 34000", "Z I"]


def test_suspended_write_is_complete(wire: Wire) -> None:
    assert wire.ask(parse("insert into t values (1), (2), (3) returning id"), bind(),
                    execute(limit=1), SYNC) == ["1", "2", "D 1", "s", "Z I"]
    assert ids(wire) == [1, 2, 3]


def test_changed_result_type_is_refused(wire: Wire, log_in: Opener) -> None:
    wire.ask(parse("select * from t", "all"), parse("select id from t", "one"), SYNC)
    log_in().ask(query("alter table t add more int; insert into t values (1)"))
    assert wire.ask(bind(statement="one"), execute(), SYNC) == ["2", "D 1", "C SELECT 1", "Z I"]
    assert wire.ask(bind(statement="all"), execute(), SYNC) == ["E 0A000", "Z I"]
    assert wire.error["R"] == "RevalidateCachedQuery"


def test_changed_settings_are_reported(wire: Wire) -> None:
    assert wire.ask(query("begin; set local application_name = 'x'"))[-2:] == [
        "S application_name=x", "Z T"]
    assert wire.ask(query("commit")) == ["C COMMIT", "S application_name=", "Z I"]
    assert wire.ask(query("set application_name = ''")) == ["C SET", "Z I"]


def test_client_encoding(wire: Wire) -> None:
    assert wire.ask(message("Q", b"select '\xe9'\0")) == ["E 22021", "Z I"]
    wire.ask(query("set client_encoding = latin1"))
    assert wire.ask(message("Q", b"select '\xe9' as \"\xe8\", ascii('\xe9')\0"))[:2] == [
        "T è:25,ascii:23", "D é,233"]
    assert "D é,2" in wire.ask(parse("select $1, octet_length($1::text)", types=[25]),
                               bind(b"\xe9"), execute(), SYNC)
    assert wire.ask(query("select chr(8364)"))[-2:] == ["E 22P05", "Z I"]


def test_copy(wire: Wire) -> None:
    done = message("c")
    assert wire.ask(query("copy t from stdin"), message("d", b"1\tone\n2"), FLUSH, SYNC,
                    message("d"), message("d", b"\t\\N\n"), done) == ["G", "C COPY 2", "Z I"]
    assert wire.ask(query("copy t from stdin"), message("d", b"3\tx\n"),
                    message("f", text("changed my mind"))) == ["G", "E 57014", "Z I"]
    assert wire.ask(run("copy t from stdin"), SYNC, message("d", b"bad\tx\n"),
                    message("d", b"4\tx\n"), done, SYNC) == ["1", "2", "G", "E 22P02", "Z I"]
    assert wire.ask(query("copy t to stdout")) == [
        "H", "d 1\tone\n", "d 2\t\\N\n", "c", "C COPY 2", "Z I"]


@pytest.mark.concurrent
def test_reply_is_not_held_back_by_a_later_wait(wire: Wire, log_in: Opener) -> None:
    holder = log_in()
    holder.ask(query("begin; lock t"))
    assert wire.ask(run("select 1"), SYNC, run("select * from t"), SYNC)[-2] == "C SELECT 1"
    holder.ask(query("commit"))
    assert wire.until("Z")[-2] == "C SELECT 0"


def test_flush_with_nothing_to_send(wire: Wire, log_in: Opener) -> None:
    other = log_in()
    wire.send(FLUSH, FLUSH)
    assert other.ask(query("select pg_sleep_for('50 ms')"))[-1] == "Z I"
    assert wire.ask(SYNC) == ["Z I"]


@pytest.mark.concurrent
def test_cancel(wire: Wire, dial: Opener) -> None:
    def cancel(key: bytes) -> None:
        assert dial().ask(packet(CANCEL_CODE, key)) == ["closed"]

    assert wire.ask(query("select 1"))[-1] == "Z I"
    wire.send(query("copy t from stdin"))
    assert wire.reply() == "G"
    cancel(wire.key[:7] + bytes([wire.key[7] ^ 1]))
    assert wire.ask(message("c")) == ["C COPY 0", "Z I"]

    # The warning shows that the query has begun.
    wire.send(query("commit; select pg_sleep(3600)"))
    wire.until("N")
    cancel(wire.key)
    assert wire.until("Z")[-2:] == ["E 57014", "Z I"]


@pytest.mark.concurrent
def test_client_that_does_not_read_holds_up_nobody(wire: Wire, log_in: Opener) -> None:
    rows = 20_000
    wire.send(query(f"select repeat('x', 1000) || n from generate_series(1, {rows}) n"))
    assert wire.reply()[0] == "T"
    for _ in range(8):
        assert "D 1" in log_in().ask(query("select 1"))
    assert wire.until("Z") == [f"D {'x' * 1000}{n + 1}" for n in range(rows)] + [
        f"C SELECT {rows}", "Z I"]


@pytest.mark.concurrent
@pytest.mark.parametrize("last_words", [
    b"", query("select 1")[:-3], query("copy t from stdin") + message("d", b"2\tx\n"),
    query("select repeat('x', 1000) from generate_series(1, 1000000)")])
def test_vanished_client_is_rolled_back(wire: Wire, log_in: Opener, last_words: bytes) -> None:
    wire.ask(query("begin; insert into t values (1)"))
    wire.send(last_words)
    wire.close()
    assert log_in().ask(query("insert into t values (1), (2)")) == ["C INSERT 0 2", "Z I"]


def test_broken_framing_closes_the_connection(log_in: Opener) -> None:
    for broken in (message("?"), b"Q\0\0\0\3", b"Q\x7f\xff\xff\xff", b"S\0\x10\0\0"):
        assert log_in().ask(broken)[-1] == "closed"


def test_large_message(wire: Wire) -> None:
    assert "D 5000000" in wire.ask(parse("select length($1::text)"), bind(b"x" * 5_000_000),
                                   execute(), SYNC)


def test_damaged_messages_harm_nobody(wire: Wire, log_in: Opener) -> None:
    """Messages in any order, with bodies cut short or altered, always lead back to Ready."""
    messages = [query("begin"), query("rollback"), query("savepoint a"), query("rollback to a"),
                query("fetch all in p"), query("close all"), query("deallocate all"),
                parse("select id, $1::int from t", "s", [23]), parse("commit"), parse("fetch p"),
                parse("update t set note = 'x' returning *"), parse("show all"), parse("close p"),
                bind(b"1", statement="s", portal="p", results=[1, 0]), bind(), bind(portal="p"),
                describe("S", "s"), describe("S"), describe("P", "p"), describe("P"), execute(),
                execute("p", 1), close("S", "s"), close("P", "p"), FLUSH]
    wire.ask(query("insert into t values (1), (2), (3)"))
    rng = random.Random(1)
    for _ in range(3000):
        batch = b""
        for chosen in rng.choices(messages, k=rng.randint(1, 4)):
            body = bytearray(chosen[5:])
            if body and rng.random() < 0.1:
                body[rng.randrange(len(body)):] = rng.randbytes(rng.randint(0, 3))
            batch += message(chr(chosen[0]), bytes(body))
        wire.send(batch, SYNC, close("X"), SYNC)
        while wire.error.get("M") != "invalid CLOSE message subtype 88":
            assert wire.until("Z")[-1] != "closed"
            assert wire.error.get("C") != "XX000"
        wire.error = {}
    assert ids(log_in()) == [1, 2, 3]
