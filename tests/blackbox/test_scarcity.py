"""The server goes on when it runs out of stacks, or nobody reads its log."""

import contextlib
import os
import re
import selectors
import subprocess

import pytest

from harness import wire
from harness.servers import Throngdb
from harness.wire import Wire

CROWD = 400  # There are about 250 stacks.


class FewStacks(Throngdb):
    def command(self):
        return ["prlimit", f"--as={2 << 30}", *super().command()]


@pytest.fixture
def log_in(binary):
    with FewStacks(binary, "--workers", "2", "--memory", "32MB") as server:
        server.sql("create table hot (n int); insert into hot values (0)")
        with contextlib.ExitStack() as opened:
            def connect(packet=wire.startup(server)):
                client = opened.enter_context(contextlib.closing(Wire(server)))
                client.ask(packet)
                return client
            yield connect


def await_first_reply(crowd):
    """It is a refusal, so by then every stack has been in use."""
    with selectors.DefaultSelector() as selector:
        for client in crowd:
            selector.register(client.socket, selectors.EVENT_READ)
        assert selector.select(100)


@pytest.mark.release_only
@pytest.mark.parametrize("release, kept", [("commit", 1), ("rollback", 0), ("disconnect", 0),
                                           ("terminate", 0)])
def test_the_holder_of_a_lock_can_free_all_who_wait(log_in, release, kept):
    holder, *crowd = (log_in() for _ in range(CROWD))
    holder.ask(wire.query("begin; update hot set n = n + 1"))
    for client in crowd:
        client.send(wire.query("update hot set n = n + 1"))
    await_first_reply(crowd)
    if release == "disconnect":
        holder.close()
    elif release == "terminate":
        assert "D t" in log_in().ask(wire.query(
            "select pg_terminate_backend(pid) from pg_stat_activity where state like 'idle in%'"))
    else:
        assert holder.ask(wire.query(release)) == [f"C {release.upper()}", "Z I"]
    outcomes = [client.until("Z")[0] for client in crowd]
    assert set(outcomes) == {"C UPDATE 1", "E 53000"}
    total = outcomes.count("C UPDATE 1") + kept
    assert f"D {total}" in crowd[-1].ask(wire.query("table hot"))


@pytest.mark.release_only
@pytest.mark.parametrize("endless", ["do 'begin perform pg_sleep(600); end'",
                                     "do 'begin loop end loop; end'"])
def test_a_cancel_request_gets_through(log_in, endless):
    first, *crowd = (log_in() for _ in range(CROWD))
    first.send(wire.query("select 1"), wire.query("select pg_sleep(600)"))
    first.until("Z")
    for client in crowd:
        client.send(wire.query(endless))
    await_first_reply(crowd)
    log_in(wire.packet(wire.CANCEL_CODE, first.key))
    assert first.until("Z")[-2:] == ["E 57014", "Z I"]


class PipedLog(Throngdb):
    def launch(self):
        reading, writing = os.pipe()
        self.process = subprocess.Popen(self.command(), stdin=subprocess.DEVNULL, stderr=writing)
        os.close(writing)
        self.pipe = os.fdopen(reading)


def flood_log(server, lines):
    with server.connect() as talker:
        talker.execute(f"do $$ begin for i in 1..{lines} loop"
                       " raise log 'flood %', repeat('x', 20000); end loop; end $$")


@pytest.mark.concurrent
def test_lines_that_nobody_reads_are_dropped_and_counted(binary):
    with PipedLog(binary, "--workers", "1") as server:
        flood_log(server, 600)
        assert server.value("select 1") == 1
        accounted = 0
        while accounted < 600:
            line = server.pipe.readline()
            dropped = re.search(r"(\d+) lines of the log were dropped", line)
            accounted += int(dropped[1]) if dropped else line.endswith("x" * 20000 + "\n")
        assert dropped and accounted == 600
        server.stop()
        with server.pipe:
            assert server.pipe.read().endswith("stopped\n")


def test_a_stalled_reader_does_not_keep_the_server_from_stopping(binary):
    with PipedLog(binary) as server, server.pipe:
        flood_log(server, 20)
        server.stop()
