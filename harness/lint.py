"""Runs every static check, and fails if any finds something."""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Iterator, NamedTuple

from harness import ROOT
from harness.installations import CACHE

BUILD = ROOT / "build/release"
CLANG_TIDY = "clang-tidy-22"
INCLUDE = re.compile(r'^#\s*include\s+"([^"]+)"', re.MULTILINE)
NAMESPACE = re.compile(r"^namespace (throngdb(?:::inline \w+)?) \{$(.*?)^\}  // namespace throngdb",
                       re.MULTILINE | re.DOTALL)
CLASS = re.compile(r"^(?:class|struct|enum class) (\w+)(?: final)?(?: : [^;{]*)? \{", re.MULTILINE)


def run(*command: str | Path) -> bool:
    return subprocess.run(command, cwd=ROOT, check=False).returncode == 0


@functools.cache
def project_files() -> list[Path]:
    names = subprocess.check_output(
        ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], cwd=ROOT)
    paths = (ROOT / name for name in names.decode().split("\0"))
    return [path for path in paths if path.is_file()]


def sources(suffixes: tuple[str, ...], interpreter: bytes = b"") -> list[Path]:
    def is_script(path: Path) -> bool:
        first_line = path.read_bytes().partition(b"\n")[0]
        return first_line.startswith(b"#!") and interpreter in first_line

    return [path for path in project_files()
            if path.suffix in suffixes or (interpreter and not path.suffix and is_script(path))]


@functools.cache
def includes(file: Path) -> list[Path]:
    """The project's files that `file` includes directly."""
    candidates = ((folder / name).resolve() for name in INCLUDE.findall(file.read_text())
                  for folder in (file.parent, ROOT / "src", ROOT / "tests"))
    return [path for path in candidates if path.is_file()]


def upward_includes() -> Iterator[str]:
    [order] = re.findall(r"throngdb_layers\(([^)]*)\)", (ROOT / "CMakeLists.txt").read_text())
    ranks = {ROOT / "src" / layer: rank for rank, layer in enumerate(order.split())}

    def rank(file: Path) -> int:
        return next((ranks[folder] for folder in file.parents if folder in ranks), len(ranks))

    for file in sources((".cpp", ".h")):
        for header in includes(file):
            if rank(header) > rank(file):
                yield f"{file.relative_to(ROOT)} includes {header.relative_to(ROOT)}, above it"


def misplaced_names() -> Iterator[str]:
    """Each layer keeps to its namespace, and no two offer a class of the same name."""
    homes: dict[str, Path] = {}
    for file in sources((".cpp", ".h")):
        path = file.relative_to(ROOT)
        if path.parts[0] != "src":
            continue
        for namespace, body in NAMESPACE.findall(file.read_text()):
            if namespace != f"throngdb::inline {path.parts[1]}_layer":
                yield f"{path} opens the namespace {namespace}, and not its layer's"
            for name in CLASS.findall(body) if file.suffix == ".h" else ():
                if homes.setdefault(name, path) != path:
                    yield f"{path} and {homes[name]} both define {name}"


def check_layers() -> bool:
    findings = [*upward_includes(), *misplaced_names()]
    for finding in findings:
        print(finding)
    return not findings


def fingerprint(file: Path, command: str) -> str:
    """Covers all that a tool's verdict on `file` depends on, but not the clone's location."""
    inputs = [file, *ROOT.glob("cmake/*.h")]
    for known in inputs:
        inputs += [header for header in includes(known) if header not in inputs]
    inputs.append(ROOT / ".clang-tidy")
    digest = hashlib.sha256(toolchain() + command.replace(str(ROOT), "").encode())
    for path in inputs:
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


@functools.cache
def toolchain() -> bytes:
    return subprocess.check_output(["dpkg-query", "--show", CLANG_TIDY, "lib*-dev"])


@functools.cache
def compile_commands() -> dict[Path, str]:
    """Of the release build's units, whose precompiled headers this makes."""
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    commands = {Path(entry["file"]): entry["command"] for entry in entries}
    precompiled = [str(path.relative_to(BUILD).with_suffix(".pch"))
                   for path in commands if path.name == "cmake_pch.hxx.cxx"]
    if precompiled:
        subprocess.run(["ninja", "--quiet", "-C", BUILD, *precompiled], check=True)
    return {unit: command for unit, command in commands.items() if unit.suffix == ".cpp"}


def members_of(unit: Path) -> list[Path]:
    return [file for file in includes(unit) if file.suffix == ".cpp"]


class Job(NamedTuple):
    file: Path
    arguments: list[str]
    flags: str  # The compiler's, wherever the tool reads them.


def all_pass(jobs: list[Job]) -> bool:
    """Those that passed before, unchanged, are left out."""
    passed = CACHE / "lint-passed"
    passed.mkdir(parents=True, exist_ok=True)

    def passes(job: Job) -> bool:
        mark = passed / fingerprint(job.file, " ".join(job.arguments) + job.flags)
        if not mark.exists():
            done = subprocess.run(job.arguments, cwd=BUILD, text=True, stdout=subprocess.PIPE,
                                  stderr=subprocess.STDOUT, check=False)
            if done.returncode != 0:
                print(done.stdout, end="", flush=True)
                return False
            mark.touch()
        return True

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(passes, jobs)))


def check_files_alone() -> bool:
    """In a unity unit, a file can get by on what the files before it include."""
    jobs = []
    for unit, command in compile_commands().items():
        compiler = shlex.split(command.partition(" -o ")[0])
        jobs += [Job(file, [*compiler, "-fsyntax-only", str(file)], "")
                 for file in members_of(unit)]
    return all_pass(jobs)


def check_clang_tidy() -> bool:
    commands = compile_commands()
    unbuilt = set(sources((".cpp",))).difference(commands, *map(members_of, commands))
    for file in sorted(unbuilt):
        print(f"{file.relative_to(ROOT)} is in no build target")
    largest_first = sorted(commands, key=lambda unit: -len(members_of(unit)))
    return all_pass([Job(unit, [CLANG_TIDY, "--quiet", "-p", ".", str(unit)], commands[unit])
                     for unit in largest_first]) and not unbuilt


def main() -> int:
    python = sources((".py",), b"python")
    checks = {
        "clang-format": lambda: run("clang-format-22", "--dry-run", "--Werror",
                                    *sources((".cpp", ".h"))),
        "layers": check_layers,
        "shellcheck": lambda: run("shellcheck", *sources((".sh",), b"bash")),
        "flake8": lambda: run(sys.executable, "-m", "flake8", *python),
        "mypy": lambda: run(sys.executable, "-m", "mypy", "--no-error-summary", *python),
        "files-alone": check_files_alone,
        "clang-tidy": check_clang_tidy,
    }
    failed = False
    for name in sys.argv[1:] or checks:
        clean = checks[name]()
        print(f"{name}: {'clean' if clean else 'FAILED'}", flush=True)
        failed |= not clean
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
