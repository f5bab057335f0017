"""The example of throngdb shards behind PostgreSQL's postgres_fdw."""

import os
import subprocess

from harness import ROOT

STEPS = [
    ("insert into accounts select g, 'o' || g, 10 from generate_series(1, 3000) g", ""),
    ("select count(distinct tableoid), count(*), sum(balance) from accounts", "3|3000|30000"),
    ("update accounts set balance = balance + 5 where id = 7 returning balance", "15"),
    # The coordinator must compute random(), so it updates by ctid.
    ("update accounts set balance = 20 + floor(random()) where id <= 1000", ""),
    ("delete from accounts where id > 2900", ""),
    ("delete from accounts where id > 2800 and random() < 2", ""),
    ("begin; update accounts set balance = 0; savepoint s", ""),
    ("delete from accounts; rollback to s", ""),
    ("select count(*), sum(balance) from accounts", "2800|0"),
    ("rollback; analyze accounts", ""),
    ("select sum(reltuples) from pg_class where relkind = 'f'", "2800"),
    ("select count(*), sum(balance) from accounts", "2800|38000"),
    ("select owner from accounts order by id desc limit 1", "o2800"),
]


def test_example(binary):
    explain = "explain verbose update accounts set balance = {} where id = 1"
    statements = [sql for sql, _ in STEPS] + [explain.format(1), explain.format("random()")]
    lines = subprocess.check_output(
        [ROOT / "examples/sharding/run", "psql", "-XAtq", "--set=ON_ERROR_STOP=1",
         *(f"--command={sql}" for sql in statements)],
        env=os.environ | {"THRONGDB": str(binary)}, text=True).splitlines()
    expected = [answer for _, answer in STEPS if answer]
    assert lines[:len(expected)] == expected
    pushed_down, by_ctid = (line for line in lines if "Remote SQL: UPDATE" in line)
    assert "WHERE ((id = 1))" in pushed_down and "WHERE ctid = $1" in by_ctid


def test_example_keeps_rows_on_their_shards(binary):
    done = subprocess.run([ROOT / "examples/sharding/run", "psql", "-Xc",
                           "update accounts set id = id + 1"], text=True, capture_output=True,
                          env=os.environ | {"THRONGDB": str(binary)})
    assert done.returncode != 0 and "an id cannot change" in done.stderr
