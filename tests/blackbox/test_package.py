"""The Debian package and `cmake --install` each give a program that runs pgbench."""

import subprocess

import pytest

from harness.servers import Throngdb

pytestmark = pytest.mark.release_only


def run_pgbench(program):
    with Throngdb(program, trust=False) as server:
        for arguments in (["-iq"], ["-c", "2", "-t", "20"]):
            subprocess.run(["pgbench", *arguments], env=server.environment(), check=True,
                           capture_output=True)
        assert server.value("select count(*) from pgbench_history") == 40


def test_package(binary, tmp_path):
    subprocess.run(["cpack", "--config", binary.parent / "CPackConfig.cmake", "-B", tmp_path],
                   check=True, capture_output=True)
    [package] = tmp_path.glob("throngdb*.deb")
    assert "libssl" in subprocess.check_output(["dpkg-deb", "-f", package, "Depends"], text=True)
    subprocess.run(["dpkg-deb", "-x", package, tmp_path / "root"], check=True)
    assert (tmp_path / "root/usr/lib/systemd/system/throngdb.service").exists()
    assert (tmp_path / "root/usr/share/man/man1/throngdb.1").exists()
    run_pgbench(tmp_path / "root/usr/bin/throngdb")


def test_install(binary, tmp_path):
    subprocess.run(["cmake", "--install", binary.parent, "--prefix", tmp_path], check=True,
                   capture_output=True)
    run_pgbench(tmp_path / "bin/throngdb")
