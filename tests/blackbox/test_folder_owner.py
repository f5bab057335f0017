"""No command that root runs on a service user's folder leaves it a file that it cannot open."""

import os
import subprocess

import pytest

from harness.servers import Throngdb

SERVICE_USER = 65534

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")


def owners_in(folder):
    return {(file.lstat().st_uid, file.lstat().st_gid) for file in [folder, *folder.rglob("*")]}


def service_folder(path):
    path.mkdir(parents=True)
    os.chown(path, SERVICE_USER, SERVICE_USER)


def test_what_root_creates_goes_to_the_folders_owner(binary, tmp_path):
    def run(*arguments):
        subprocess.run([binary, *arguments], cwd=tmp_path, check=True, capture_output=True)

    service_folder(tmp_path / "data")
    service_folder(tmp_path / "prepared")
    with Throngdb(binary, "--memory", "8MB", "--archive", "archive", "--wal-dir", "log",
                  folder=tmp_path, trust=False) as server:
        server.sql("create table t as select 1")
        run("backup", "--data", "data", "--to", "backup")
        server.kill()
    run("check", "--data", "data")
    for target in ("prepared", "new"):
        run("restore", "--from", "backup", "--archive", "archive", "--data", target)
    for name in ("data", "log", "archive", "backup", "prepared", "new"):
        assert owners_in(tmp_path / name) == {(SERVICE_USER, SERVICE_USER)}, name
