"""Gives each built-in function, operator and cast that lacks one a line in the table of fixed oids.

It gets PostgreSQL 15's oid if it has one there, else 18's, and else the next of our own. A line
stays when its built-in goes, so that no oid comes to mean something else.
"""

import argparse
import collections
import itertools
import re
from pathlib import Path
from typing import Optional

from harness import ROOT
from harness.installations import POSTGRES_15, POSTGRES_18
from harness.servers import Connection, Postgres, Throngdb

TABLE = ROOT / "src/types/core/fixed_oids.inc"
HEADING = "// Written by `./dev oids`, in the order of bytes. No oid is changed or reused.\n"
# No release of PostgreSQL has these, and format 1 numbered its functions below them.
OWN_OIDS = range(9000, 10000)
# From here on, PostgreSQL's oids depend on the machine, and ours are provisional.
FIRST_UNFIXED_OID = 12000
FIRST_USER_OID = 16384

Oids = dict[str, int]


def read_lines() -> list[tuple[str, int]]:
    return [(signature, int(oid))
            for signature, oid in re.findall(r'(?m)^\{"(.*)", (\d+)\},$', TABLE.read_text())]


def list_builtins(connection: Connection, below: int) -> list[tuple[str, int]]:
    """Signatures as `Registry::SignatureOf` spells them, with their oids."""
    names = {oid: name for oid, name in connection.execute("select oid, typname from pg_type")}

    def spell(name: str, types: list[int]) -> str:
        return f"{name}({','.join(names[each] for each in types if each != 0)})"

    found = [(spell(name if schema == "pg_catalog" else f"{schema}.{name}",
                    [int(each) for each in types.split()]), oid)
             for oid, schema, name, types in connection.execute(
                 "select p.oid, nspname, proname, proargtypes::text"
                 " from pg_proc p join pg_namespace n on n.oid = pronamespace")]
    found += [(spell(name, types), oid) for oid, name, *types in connection.execute(
        "select oid, oprname, oprleft, oprright from pg_operator")]
    found += [(f"cast {names[source]} as {names[target]}", oid)
              for oid, source, target in connection.execute(
                  "select oid, castsource, casttarget from pg_cast")]
    return [(signature, oid) for signature, oid in found if oid < below]


def list_ours(connection: Connection) -> list[tuple[str, int]]:
    """It creates every extension, since only then are their built-ins listed."""
    for name, in connection.execute("select name from pg_available_extensions").fetchall():
        connection.execute(f'create extension if not exists "{name}"')
    return list_builtins(connection, FIRST_USER_OID)


def postgres_oids(version_15: Connection, version_18: Connection) -> Oids:
    """Version 15's, and those of 18 that mean nothing else in 15."""
    oids = dict(list_builtins(version_15, FIRST_UNFIXED_OID))
    taken = set(oids.values())
    for signature, oid in list_builtins(version_18, FIRST_UNFIXED_OID):
        if oid not in taken:
            oids.setdefault(signature, oid)
    return oids


def name_of(signature: str) -> str:
    return signature.partition("(")[0]


def add_missing(table: Oids, ours: list[str], theirs: Oids) -> None:
    our_overloads = collections.Counter(map(name_of, ours))
    their_overloads = collections.defaultdict(list)
    for signature in theirs:
        their_overloads[name_of(signature)].append(theirs[signature])

    def their_oid(signature: str) -> Optional[int]:
        """Without overloads it is the same function, even if we declare it otherwise."""
        name = name_of(signature)
        is_alone = our_overloads[name] == len(their_overloads[name]) == 1
        return their_overloads[name][0] if is_alone else theirs.get(signature)

    holders = {oid: signature for signature, oid in table.items()}
    unused = itertools.filterfalse(holders.__contains__, OWN_OIDS)
    for signature in sorted(set(ours) - set(table)):
        oid = their_oid(signature)
        if oid is not None and oid in holders:
            if holders[oid] in ours:
                oid = None
            else:  # The function is now declared otherwise.
                del table[holders[oid]]
        table[signature] = oid or next(unused)
        holders[table[signature]] = signature
        print(table[signature], signature)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=ROOT / "build/quick/throngdb")
    with Throngdb(parser.parse_args().binary.resolve()) as server, server.connect() as connection:
        ours = [signature for signature, _ in list_ours(connection)]
    with (Postgres(POSTGRES_15) as older, older.connect() as version_15,
          Postgres(POSTGRES_18) as newer, newer.connect() as version_18):
        theirs = postgres_oids(version_15, version_18)
    table = dict(read_lines())
    add_missing(table, ours, theirs)
    TABLE.write_text(HEADING + "".join(f'{{"{signature}", {oid}}},\n'
                                       for signature, oid in sorted(table.items())))


if __name__ == "__main__":
    main()
