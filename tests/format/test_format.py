"""Folders that an earlier build wrote must read as they did. If the format is meant to change,
raise its version and run tests/format/regenerate."""

import re
import subprocess

import pytest

from harness.installations import POSTGRES_15
from harness.servers import Throngdb, free_port
from tests.format.fixtures import ENDINGS, SMALL, archive_of, filled

SEQUENCE_POSITION = re.compile(r"(?m)^SELECT pg_catalog.setval\(('.*'), (\d+), .*\n")
# What a dump does not show: the rows of a materialized view, and that the stored objects work.
PROBES = [
    "select * from shop.regular order by who",
    "select who from shop.visit where detail @> '{\"n\": 2}' or pages && '{7}' order by who",
    "select count(*) from shop.visit where day = '2019-12-07' and who = 'GUEST2'",
    "insert into shop.visit values ('2024-02-29', 'x') returning tableoid::regclass::text, digest",
]


def unpack(ending, folder):
    subprocess.run(["tar", "--extract", "--file", archive_of(ending)], cwd=folder, check=True)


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


@pytest.mark.parametrize("ending", ENDINGS)
def test_stored_folder_holds_its_contents(binary, server, tmp_path, ending):
    with filled(server):
        pass
    expected, expected_positions = dump(server)
    unpack(ending, tmp_path)
    with Throngdb(binary, *SMALL, folder=tmp_path) as stored:
        assert ("recovering" in stored.log()) == (ending == "killed")
        actual, positions = dump(stored)
        for probe in PROBES:
            assert stored.sql(probe) == server.sql(probe) != [], probe
    assert actual == expected
    if ending == "killed":  # A crash may skip values.
        positions = {name: min(at, expected_positions[name]) for name, at in positions.items()}
    assert positions == expected_positions
    # This makes every index key again, and compares it with the stored one.
    subprocess.run([binary, "check", "--data", tmp_path / "data"], check=True)


@pytest.mark.parametrize("command", ["serve", "check", "backup"])
def test_newer_format_is_refused_and_left_alone(binary, tmp_path, command):
    def contents():
        return {file: file.read_bytes() for file in data.rglob("*") if file.is_file()}

    unpack("clean", tmp_path)
    data = tmp_path / "data"
    for file, old in contents().items():
        newer = int.from_bytes(old[8:12], "little") + 1
        header = old[:8] + newer.to_bytes(4, "little") + old[12:28]
        file.write_bytes(header + crc32c(header).to_bytes(4, "little") + old[32:])
    before = contents()
    flags = {"serve": ["--port", str(free_port())], "backup": ["--to", tmp_path / "copy"]}
    done = subprocess.run([binary, command, "--data", data, *flags.get(command, [])],
                          capture_output=True, text=True, timeout=120)
    assert done.returncode == 1
    assert f"format version {newer}, but this throngdb reads version {newer - 1}" in done.stderr
    assert contents() == before
