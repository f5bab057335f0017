"""A bare number in a setting has the unit that it has in PostgreSQL."""

from harness.servers import Postgres

UNITS = "select name, unit from pg_settings"


def test_every_unit_is_that_of_postgres(server):
    with Postgres() as postgres:
        theirs = dict(postgres.sql(UNITS))
    shared = {name: unit for name, unit in server.sql(UNITS) if name in theirs}
    assert len(shared) > 100 and shared == {name: theirs[name] for name in shared}


def test_numbers_in_the_file_and_on_the_command_line(start_server, tmp_path):
    file = tmp_path / "server.conf"
    file.write_text("checkpoint_timeout = 600\nshared_buffers = 4096\nwal_buffers = -1\n"
                    "work_mem = 0x400\nlock_timeout = 010\ntemp_buffers = 2048\n")
    server = start_server("--config", str(file), "-c", "max_wal_size=4096",
                          "-c", "wal_segment_size=1048576")
    shown = {"checkpoint_timeout": "10min", "shared_buffers": "32MB", "wal_buffers": "16MB",
             "work_mem": "1MB", "lock_timeout": "8ms", "temp_buffers": "16MB",
             "max_wal_size": "4GB", "wal_segment_size": "1MB"}
    assert {name: server.value(f"show {name}") for name in shown} == shown


def test_less_than_one_unit_is_rounded_up(start_server):
    server = start_server("-c", "checkpoint_timeout=100ms", "-c", "max_wal_size=64kB")
    assert server.value("show checkpoint_timeout") == "1s"
    assert server.value("show max_wal_size") == "1MB"
