"""Every SQL script and concurrent schedule prints what it prints on PostgreSQL 15."""

from pathlib import Path

import pytest

from harness import scripts
from harness.servers import Throngdb


@pytest.mark.parametrize("script", [
    pytest.param(path, id=path.name, marks=[pytest.mark.concurrent] * (path.suffix == ".spec"))
    for path in scripts.all_scripts()])
def test_script(server: Throngdb, script: Path) -> None:
    if difference := scripts.difference(script, server):
        pytest.fail(difference, pytrace=False)
