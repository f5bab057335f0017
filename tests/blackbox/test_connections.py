"""Many clients at once."""

import contextlib
import re
import resource
from pathlib import Path
from typing import Callable

import pytest

from harness.servers import Throngdb
from harness.wire import SYNC, Wire, bind, execute, parse, query, startup


def resident_kb(server: Throngdb) -> int:
    status = Path(f"/proc/{server.process_ids()[0]}/status").read_text()
    return int(re.findall(r"VmRSS:\s+(\d+)", status)[0])


@pytest.mark.release_only
def test_idle_connections_are_small(server: Throngdb) -> None:
    """Fills the default max_connections, or as much of it as this user may open files for."""
    _, files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (files, files))
    count = min(9_990, files // 2)
    server.sql("create table t (id int primary key, n int); insert into t values (1, 0)")
    before = resident_kb(server)
    with contextlib.ExitStack() as opened:
        for _ in range(count):
            wire = opened.enter_context(contextlib.closing(Wire(server)))
            wire.ask(startup(server))
            assert "C UPDATE 1" in wire.ask(
                parse("update t set n = n + 1 where id = 1", "bump"),
                parse("set local synchronous_commit = off"), bind(), execute(),
                bind(statement="bump"), execute(), SYNC)
        assert (resident_kb(server) - before) / count < 32
        assert f"D {count}" in wire.ask(query(
            "select count(*) from pg_stat_activity where query like any ('{update%,select%}')"))


def test_client_beyond_the_limit_is_refused(start_server: Callable[..., Throngdb]) -> None:
    server = start_server("-c", "max_connections=3")
    with contextlib.ExitStack() as opened:
        wires: list[Wire] = []
        while len(wires) < 3:  # The session that saw the server start may take a moment to end.
            wire = opened.enter_context(contextlib.closing(Wire(server)))
            if wire.ask(startup(server))[-1] == "Z I":
                wires.append(wire)
        refused = opened.enter_context(contextlib.closing(Wire(server)))
        assert refused.ask(startup(server))[-2:] == ["E 53300", "closed"]
        assert "D 3" in wires[0].ask(query("select count(*) from pg_stat_activity"))


def test_silent_client_is_dropped(start_server: Callable[..., Throngdb]) -> None:
    server = start_server("-c", "authentication_timeout=1")
    with contextlib.closing(Wire(server)) as wire:
        assert wire.until("Z") == ["E 57014", "closed"]
