"""A restore brings back every archived commit, or fails and says how far it can go."""

import re
import shutil
import subprocess
import time

import pytest

from harness.archives import await_archive, runs_in
from harness.servers import Throngdb

SMALL = ("--memory", "8MB", "-c", "max_wal_size=1MB", "-c", "wal_segment_size=256kB")
ARCHIVE = ("--archive", "../archive")


class Site:
    """A stopped server, whose backup has mark 1, and whose archive has mark 2 as well."""

    def __init__(self, binary, root):
        self.binary = binary
        self.root = root
        self.archive = root / "archive"
        self.restores = 0
        with self.serve(*ARCHIVE) as server:
            server.sql("create table marks (n int, padding text); insert into marks values (1)")
            self.tool("backup", "--data", "main/data", "--to", "backup")
            mark(server, 2)

    def serve(self, *flags, name="main"):
        return Throngdb(self.binary, *SMALL, *flags, folder=self.root / name)

    def run(self, number, *flags, name="main", kilobytes=0):
        """Starts a server, commits a mark and stops it. Returns its log."""
        with self.serve(*flags, name=name) as server:
            mark(server, number, kilobytes)
            server.sql("checkpoint")
        return server.log()

    def tool(self, *arguments, fails=False):
        done = subprocess.run([self.binary, *arguments], cwd=self.root, capture_output=True,
                              text=True, timeout=120)
        assert done.returncode == int(fails), done.stderr
        return done.stdout + done.stderr

    def restore(self, name, *flags, fails=False, backup="backup"):
        return self.tool("restore", "--from", backup, "--archive", "archive", "--data",
                         f"{name}/data", *flags, fails=fails)

    def restored_marks(self, *flags, **options):
        self.restores += 1
        self.restore(f"restored{self.restores}", *flags, **options)
        with self.serve(name=f"restored{self.restores}") as server:
            return [n for (n,) in server.sql("select n from marks order by n")]

    def marks_before_the_gap(self, *flags):
        said = self.restore("refused", *flags, fails=True)
        assert "the archive has a gap" in said
        assert not any((self.root / "refused/data").iterdir())
        self.restore("refused", *flags, "--time", "now", fails=True)
        return self.restored_marks(*flags, "--time", re.search("as far as --time '(.*)'", said)[1])

    def branches(self, *flags):
        said = self.restore("refused", *flags, fails=True)
        assert "Choose one with --branch" in said
        return re.findall(r"--branch (\d+): ", said)


def mark(server, number, kilobytes=0):
    server.sql(f"insert into marks values ({number}, repeat('x', {kilobytes * 1024}))")


def await_log(server, words):
    deadline = time.monotonic() + 60
    while words not in server.log():
        assert time.monotonic() < deadline, server.log()
        time.sleep(0.05)


def snapshot_of(folder):
    return {file: (file.stat().st_mtime_ns, file.is_file() and file.read_bytes())
            for file in folder.rglob("*")}


@pytest.fixture
def site(binary, tmp_path):
    return Site(binary, tmp_path)


@pytest.mark.parametrize("killed", [False, True])
def test_check_changes_nothing(site, killed):
    with site.serve(*ARCHIVE) as server:
        mark(server, 3, kilobytes=600)
        server.sql("create table dropped (a int); drop table dropped")
        if killed:
            server.kill()
    before = snapshot_of(site.root)
    for folder in ("main/data", "backup"):
        site.tool("check", "--data", folder, "-c", "archive_directory=archive")
    assert snapshot_of(site.root) == before
    site.run(4, *ARCHIVE)
    assert site.restored_marks() == [1, 2, 3, 4]


def test_short_runs_without_the_archive_are_caught_up_with(site):
    assert "is not being archived" in site.run(3, kilobytes=600)
    with site.serve() as server:
        mark(server, 4)
        server.kill()
    assert "warning" not in site.run(5, *ARCHIVE)
    assert site.restored_marks() == [1, 2, 3, 4, 5]


def give_up_the_log(site, number, name="main"):
    with site.serve(name=name) as server:
        mark(server, number, kilobytes=2000)
        await_log(server, "no longer kept")
        server.sql("checkpoint")


def test_long_run_without_the_archive_leaves_a_gap(site):
    give_up_the_log(site, 3)
    assert "warning" not in site.run(4)
    site.tool("backup", "--data", "main/data", "--to", "new-backup")
    assert "take a new backup" in site.run(5, *ARCHIVE)
    assert site.marks_before_the_gap() == [1, 2]
    assert site.restored_marks(backup="new-backup") == [1, 2, 3, 4, 5]


def test_gap_in_a_restored_folders_first_run(site):
    site.restore("successor")
    give_up_the_log(site, 3, name="successor")
    site.run(4, *ARCHIVE, name="successor")
    _, successor = site.branches()
    assert site.marks_before_the_gap("--branch", successor) == [1, 2]


def middle_segment(run):
    segments = sorted(run.glob("*.log"))
    return segments[len(segments) // 2]


def overwrite(file, offset):
    with file.open("r+b") as opened:
        opened.seek(offset)
        opened.write(b"damage")


def truncate(file, size):
    with file.open("r+b") as opened:
        opened.truncate(size)


DAMAGE = {
    "missing segment": (lambda run: middle_segment(run).unlink(), [1, 2, 3]),
    "short segment": (lambda run: truncate(middle_segment(run), 10_000), [1, 2, 3]),
    "damaged segment": (lambda run: overwrite(middle_segment(run), 10_000), [1, 2, 3]),
    "missing status": (lambda run: (run / "status").unlink(), [1, 2]),
    "damaged status": (lambda run: overwrite(run / "status", 60), [1, 2]),
    "short status": (lambda run: truncate(run / "status", 33), [1, 2]),
    "missing run": (shutil.rmtree, [1, 2]),
}


def test_damage_is_a_gap(site):
    with site.serve(*ARCHIVE) as server:
        mark(server, 3)
        mark(server, 4, kilobytes=900)
    site.run(5, *ARCHIVE)
    whole = site.archive.rename(site.root / "whole")
    for name, (damage, reachable) in DAMAGE.items():
        shutil.copytree(whole, site.archive)
        damage(runs_in(site.archive)[1])
        assert site.marks_before_the_gap() == reachable, name
        shutil.rmtree(site.archive)
    whole.rename(site.archive)
    overwrite(runs_in(site.archive)[2] / "status", 60)
    assert site.marks_before_the_gap() == [1, 2, 3, 4]


def test_missing_run_that_logged_nothing_is_no_gap(site):
    """As a check of a folder of format 1 used to leave."""
    with site.serve(*ARCHIVE):
        pass
    site.run(3, *ARCHIVE)
    shutil.rmtree(runs_in(site.archive)[1])
    assert site.restored_marks() == [1, 2, 3]


@pytest.mark.parametrize("original_goes_on", [False, True])
def test_drill_is_never_followed_unasked(site, original_goes_on):
    with site.serve(*ARCHIVE) as server:
        before_the_drill = server.value("select clock_timestamp()::text")
    site.restore("drill")
    site.run(-1, name="drill")
    site.run(-2, *ARCHIVE, name="drill")
    if original_goes_on:
        site.run(3, *ARCHIVE)
    original, drill = site.branches()
    assert site.branches("--time", "now") == [original, drill]
    assert site.restored_marks("--branch", original) == [1, 2] + [3] * original_goes_on
    assert site.restored_marks("--branch", drill) == [-2, -1, 1, 2]
    assert site.restored_marks("--time", before_the_drill) == [1, 2]
    assert drill in site.restore("refused", "--branch", "7", fails=True)

    site.tool("backup", "--data", "drill/data", "--to", "drill-backup")
    site.run(-3, *ARCHIVE, name="drill")
    assert site.restored_marks(backup="drill-backup") == [-3, -2, -1, 1, 2]


def test_folder_copied_by_hand_is_a_branch(site):
    shutil.copytree(site.root / "main", site.root / "twin")
    site.run(3, *ARCHIVE)
    site.run(-1, *ARCHIVE, name="twin")
    original, twin = site.branches()
    assert site.restored_marks("--branch", original) == [1, 2, 3]
    assert site.restored_marks("--branch", twin) == [-1, 1, 2]


def test_unwritable_archive_stops_no_start_and_loses_nothing(site):
    away = site.archive.rename(site.root / "away")
    site.archive.write_text("not a folder")
    assert "archiving fails" in site.run(3, *ARCHIVE, kilobytes=2000)
    with site.serve(*ARCHIVE) as server:
        mark(server, 4)
        server.kill()
        server.start()
        mark(server, 5)
        server.sql("checkpoint")
        (site.root / "link").symlink_to(away)
        (site.root / "link").replace(site.archive)
        await_archive(server, site.archive)
        assert site.restored_marks() == [1, 2, 3, 4, 5]
