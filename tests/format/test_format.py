"""Folders that an earlier build wrote must read as they did. If the format is meant to change,
raise its version, move a copy of contents.sql beside the last version's folders, and run
tests/format/regenerate."""

import re
import subprocess
import time

import pytest

from harness.installations import POSTGRES_15
from harness.servers import Throngdb, free_port
from tests.format.fixtures import (CURRENT_VERSION, ENDINGS, SMALL, filled, stored_versions, unpack,
                                   version_of)

SEQUENCE_POSITION = re.compile(r"(?m)^SELECT pg_catalog.setval\(('.*'), (\d+), .*\n")
# What a dump does not show: the rows of a materialized view, and that the stored objects work.
PROBES = [
    "select * from shop.regular order by who",
    "select who from shop.visit where detail @> '{\"n\": 2}' or pages && '{7}' order by who",
    "select count(*) from shop.visit where day = '2019-12-07' and who = 'GUEST2'",
    "insert into shop.visit values ('2024-02-29', 'x') returning tableoid::regclass::text, digest",
]


def dump(server):
    """Everything but the positions of sequences, and those."""
    text = subprocess.check_output([POSTGRES_15.program("pg_dumpall")], env=server.environment(),
                                   text=True)
    positions = {name: int(value) for name, value in SEQUENCE_POSITION.findall(text)}
    lines = SEQUENCE_POSITION.sub("", text).splitlines()
    # The order of rows is not promised.
    return sorted(line for line in lines if not re.match(r"\\(un)?restrict ", line)), positions


def crc32c(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    return crc ^ 0xFFFFFFFF


def control_versions(data):
    return [version_of(data / name) for name in ("control.1", "control.2")]


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("version", stored_versions())
def test_stored_folder_holds_its_contents(binary, start_server, tmp_path, version, ending):
    server = start_server(*(["--locale", "C"] if version == 1 else []))
    with filled(server, version):
        pass
    expected, expected_positions = dump(server)
    unpack(version, ending, tmp_path)
    subprocess.run([binary, "check", "--data", tmp_path / "data"], check=True)
    assert control_versions(tmp_path / "data") == [version] * 2
    with Throngdb(binary, *SMALL, folder=tmp_path) as stored:
        assert ("recovering" in stored.log()) == (ending == "killed")
        # This is what makes an earlier build refuse the folder.
        assert control_versions(stored.data) == [CURRENT_VERSION] * 2
        actual, positions = dump(stored)
        for probe in PROBES:
            assert stored.sql(probe) == server.sql(probe) != [], probe
    assert actual == expected
    if ending == "killed":  # A crash may skip values.
        positions = {name: min(at, expected_positions[name]) for name, at in positions.items()}
    assert positions == expected_positions
    # This makes every index key again, and compares it with the stored one.
    subprocess.run([binary, "check", "--data", tmp_path / "data"], check=True)


@pytest.mark.parametrize("ending", ENDINGS)
def test_upgrade_survives_kills(binary, tmp_path, ending):
    def launch_until_touched(server):
        server.launch()
        while CURRENT_VERSION not in control_versions(server.data):
            assert server.process.poll() is None, server.log()
        return time.monotonic()

    unpack(1, ending, tmp_path / "whole")
    whole = Throngdb(binary, *SMALL, folder=tmp_path / "whole")
    touched = launch_until_touched(whole)
    while not whole.accepts_clients():
        assert whole.process.poll() is None, whole.log()
    upgrade_seconds = time.monotonic() - touched
    expected, _ = dump(whole)
    whole.stop()

    steps = 6
    for step in range(steps):
        unpack(1, ending, tmp_path / str(step))
        server = Throngdb(binary, *SMALL, folder=tmp_path / str(step))
        for _ in range(2):
            launch_until_touched(server)
            time.sleep(upgrade_seconds * step / steps)
            server.kill()
        with server:
            assert dump(server)[0] == expected
        subprocess.run([binary, "check", "--data", server.data], check=True)


@pytest.mark.parametrize("version", stored_versions())
def test_stored_backup_follows_its_archive_into_this_format(binary, tmp_path, version):
    def restored_marks(name, *flags):
        subprocess.run([binary, "restore", "--from", "backup", "--data", f"{name}/data", *flags],
                       cwd=tmp_path, check=True, capture_output=True)
        with Throngdb(binary, *SMALL, folder=tmp_path / name) as restored:
            marks = [n for (n,) in restored.sql("select n from marks order by n")]
            assert restored.value("table total") == sum(marks)
        subprocess.run([binary, "check", "--data", restored.data], check=True)
        return marks

    unpack(version, "archived", tmp_path)
    assert restored_marks("alone") == [1]
    assert restored_marks("before", "--archive", "archive")[:3] == [1, 2, 3]
    with Throngdb(binary, *SMALL, "--archive", "archive", folder=tmp_path) as server:
        server.sql("insert into marks values (5)")
    assert restored_marks("after", "--archive", "archive") == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("command", ["serve", "check", "backup"])
def test_newer_format_is_refused_and_left_alone(binary, tmp_path, command):
    def contents():
        return {file: file.read_bytes() for file in data.rglob("*") if file.is_file()}

    unpack(1, "clean", tmp_path)
    data = tmp_path / "data"
    newer = CURRENT_VERSION + 1
    for file, old in contents().items():
        header = old[:8] + newer.to_bytes(4, "little") + old[12:28]
        file.write_bytes(header + crc32c(header).to_bytes(4, "little") + old[32:])
    before = contents()
    flags = {"serve": ["--port", str(free_port())], "backup": ["--to", tmp_path / "copy"]}
    done = subprocess.run([binary, command, "--data", data, *flags.get(command, [])],
                          capture_output=True, text=True, timeout=120)
    assert done.returncode == 1
    assert f"version {newer}, but this throngdb reads versions 1 to {newer - 1}" in done.stderr
    assert contents() == before
