"""Generates tables, views, routines and triggers for queries.py, and changes them between queries.

A routine whose body is text would fail once a name in it is gone, but only if a plan calls it. So
those bodies name only the columns that never change. Everything else may depend on anything, and
the oracle's catalog tells what is left after each change.
"""

import itertools
import random
from typing import Callable, Iterator

from harness.servers import Connection
from tests.differential.queries import (COLLATIONS, DIRECTIONS, NARROWER, SUBQUERY_COLUMNS, TYPES,
                                        Generator, Routine, Schema)

Maker = Callable[[], Iterator[str]]

LASTING_COLUMNS = ["id", "c0", "c1"]
MOST_VIEW_ROWS = 40  # Queries join several views, and views each other.
TYPE_NAMES = {"int4": "int", "int8": "bigint"}

COLUMNS_QUERY = """
    select relkind, relname, attname, typname from pg_class c
    join pg_attribute on attrelid = c.oid join pg_type t on t.oid = atttypid
    where relnamespace = 'public'::regnamespace and relkind in ('r', 'p', 'v') and attnum > 0
      and not relispartition and relname <> 'audit' order by relname, attnum"""
ROUTINES_QUERY = """
    select proretset, proname, parameter.typname, result.typname from pg_proc p
    join pg_type parameter on parameter.oid = proargtypes[0]
    join pg_type result on result.oid = coalesce(proallargtypes[3], prorettype)
    where p.oid > 16383 and proname ~ '^f[0-9]' order by 2, 3"""


class Architect:
    """Its statements must run on the oracle as they are yielded."""

    def __init__(self, chance: random.Random, oracle: Connection) -> None:
        self.random = chance
        self.pick = chance.choice
        self.oracle = oracle
        self.schema = Schema()
        self._lasting = Schema()
        self._for_bound = Generator(chance, self.schema)
        self._for_text = Generator(chance, self._lasting)
        self._numbers = itertools.count()
        # Columns of two collations could not be compared.
        self._collation = self.pick(COLLATIONS)

    def create(self) -> Iterator[str]:
        yield "create table audit (trigger text, operation text, value bigint)"
        for number, size in enumerate([self.pick([0, 1, 5, 5, 8]), 12, 15, self.pick([12, 25])]):
            yield from self.table(f"t{number}", size)
        self.read_catalog()
        counts: dict[Maker, int] = {self.index: 6, self.function: 6, self.set_function: 1,
                                    self.view: 3, self.trigger: 1}
        for make, count in counts.items():
            for _ in range(count):
                yield from make()
                self.read_catalog()

    def alter(self) -> Iterator[str]:
        makers: list[Maker] = [
            self.index, self.function, self.set_function, self.overload, self.overload, self.view,
            self.view, self.trigger, self.add_column, self.add_column, self.drop_column,
            self.rename, self.drop_object]
        yield from self.pick(makers)()
        self.read_catalog()

    def read_catalog(self) -> None:
        schema = self.schema
        schema.tables, schema.views, schema.functions, schema.set_functions = {}, {}, [], []
        for kind, relation, column, type_name in self.oracle.execute(COLUMNS_QUERY):
            columns = (schema.views if kind == "v" else schema.tables).setdefault(relation, {})
            columns[column] = TYPE_NAMES.get(type_name, type_name)
        for is_set, name, *types in self.oracle.execute(ROUTINES_QUERY):
            routine = Routine(name, *(TYPE_NAMES.get(each, each) for each in types))
            (schema.set_functions if is_set else schema.functions).append(routine)
        self._lasting.tables = {table: {name: columns[name] for name in LASTING_COLUMNS}
                                for table, columns in schema.tables.items()}

    def name(self, prefix: str) -> str:
        return f"{prefix}{next(self._numbers)}"

    def maybe(self, text: str) -> str:
        return self.pick(["", text])

    def declared(self, kind: str) -> str:
        return kind + self.maybe(f" collate {self._collation}") * (kind == "text")

    def table(self, name: str, rows: int) -> Iterator[str]:
        kinds = self.random.choices([*TYPES, "int", "text"], k=5)
        columns = ", ".join(f"c{place} {self.declared(kind)}" for place, kind in enumerate(kinds))
        create = f"create table {name} (id int{self.maybe(' primary key')}, {columns})"
        if self.random.random() < 0.15:
            yield f"{create} partition by range (id)"
            yield f"create table {name}_low partition of {name} for values from (0) to (3)"
            yield f"create table {name}_rest partition of {name} default"
        else:
            yield create
        literal = self._for_text.literal
        values = [f"({row}, {', '.join(map(literal, kinds))})" for row in range(rows)]
        if values:
            yield f"insert into {name} values {', '.join(values)}"

    def index(self) -> Iterator[str]:
        table = self.pick(list(self.schema.tables))
        columns = list(self.schema.tables[table].items())
        keys = [self._for_text.collated(name, kind) + self.pick(DIRECTIONS)
                for name, kind in self.random.sample(columns, self.pick([1, 1, 2, 3]))]
        name, kind = self.pick(columns)
        partial = self.pick(["", "", "", f" where {name} is not null",
                             f" where {self._for_text.collated(name, kind)}"
                             f" >= {self._for_text.literal(kind)}"])
        yield f"create index {self.name('i')} on {table} ({', '.join(keys)}){partial}"

    def function(self, routine: Routine | None = None) -> Iterator[str]:
        routine = routine or Routine(self.name("f"), self.pick(TYPES), self.pick(TYPES))
        scope, result = [("p", routine.parameter)], routine.result
        form = self.pick(["standard", "sql", "plpgsql"])
        generator = self._for_bound if form == "standard" else self._for_text
        test = generator.condition(scope, 0)
        one, other = (generator.expression(result, scope, 1) for _ in range(2))
        value = f"case when {test} then {one} else {other} end"
        body = {"standard": f"return {value}",
                "sql": f"language sql as $$ select {value} $$",
                "plpgsql": f"language plpgsql as $$ declare v {result} := {other};"
                           f" begin if ({test}) then v := {one}; end if; return v; end $$"}[form]
        yield (f"create or replace function {routine.name}(p {routine.parameter}) returns {result}"
               f" stable{self.pick(['', '', ' strict', ' cost 1'])} {body}")

    def set_function(self) -> Iterator[str]:
        parameter, result = self.pick(TYPES), self.pick(TYPES)
        query = self._for_text.select(["int", result], [("p", parameter)], 0)
        body = self.pick([f"language sql as $$ {query} $$", f"begin atomic {query}; end",
                          f"language plpgsql as $$ begin return query {query}; end $$"])
        yield (f"create function {self.name('f')}(p {parameter})"
               f" returns table (r0 int, r1 {result}) stable {body}")

    def overload(self) -> Iterator[str]:
        for routine in self.schema.functions:
            narrower = Routine(routine.name, NARROWER.get(routine.parameter, ""), routine.result)
            if narrower.parameter and narrower not in self.schema.functions:
                yield from self.function(narrower)
                return

    def view(self) -> Iterator[str]:
        name, types = self.name("v"), ["int", *self.random.choices(TYPES, k=2)]
        if self.random.random() < 0.2:
            yield f"create view {name} as select * from {self.pick(list(self.schema.tables))}"
            return
        yield (f"create view {name} ({', '.join(SUBQUERY_COLUMNS)})"
               f"{self.pick(['', '', '', ' with (security_barrier)'])}"
               f" as {self._for_bound.query(types, [], 1)}")
        [(exists,)] = self.oracle.execute(f"select to_regclass('{name}') is not null")
        if not exists:  # Both servers have refused its query alike.
            return
        [(rows,)] = self.oracle.execute(f"select count(*) from {name}")
        if not 3 <= rows <= MOST_VIEW_ROWS:
            yield f"drop view {name}"

    def trigger(self) -> Iterator[str]:
        name, table = self.name("g"), self.pick(list(self.schema.tables))
        row = [(f"new.{each}", kind) for each, kind in self._lasting.tables[table].items()]
        (column, kind), tested = self.pick(row[1:]), self.pick(row)
        event = self.pick(["insert", "update", "insert or update", "update of c0, c1"])
        when = self.maybe(f" when ({tested[0]} <> {self._for_text.literal(tested[1])})")
        record = "insert into audit select tg_name, tg_op,"
        firing, body = self.pick([
            (f"before {event} on {table} for each row{when}",
             f"if new.id % 4 = 1 then {column} := {self._for_text.expression(kind, row, 0)};"
             " elsif new.id = 2 then return null; end if"),
            (f"after {event} or delete on {table} for each row",
             f"{record} coalesce(new.id, old.id)"),
            (f"after {event} on {table} for each row{when}", f"{record} new.id"),
            (f"after update on {table} referencing new table as changed for each statement",
             f"{record} sum(id) from changed")])
        yield (f"create function {name}() returns trigger language plpgsql"
               f" as $$ begin {body}; return new; end $$")
        yield f"create trigger {name} {firing} execute function {name}()"

    def add_column(self) -> Iterator[str]:
        table, kind = self.pick(list(self.schema.tables)), self.pick(TYPES)
        # It may take a name that a view has, or that another table's column has in one.
        name = self.pick([self.name("n"), *SUBQUERY_COLUMNS, "c2", "c3"])
        yield (f"alter table {table} add {name} {self.declared(kind)}"
               f" default {self._for_text.literal(kind)}")

    def changing_column(self) -> tuple[str, str]:
        table = self.pick(list(self.schema.tables))
        return table, self.pick(list(self.schema.tables[table])[len(LASTING_COLUMNS):] or ["gone"])

    def drop_column(self) -> Iterator[str]:
        table, column = self.changing_column()
        yield f"alter table {table} drop {column}{self.maybe(' cascade')}"

    def rename(self) -> Iterator[str]:
        table, column = self.changing_column()
        choices = [f"alter table {table} rename {column} to {self.name('n')}"] * 3
        choices += [f"alter view {view} rename to {self.name('v')}" for view in self.schema.views]
        choices += [f"alter function {each.name}({each.parameter}) rename to {self.name('f')}"
                    for each in self.schema.functions[:2]]
        yield self.pick(choices)

    def drop_object(self) -> Iterator[str]:
        choices = [f"view {view}" for view in self.schema.views]
        choices += [f"function {each.name}({each.parameter})" for each in self.schema.functions]
        if choices:
            yield f"drop {self.pick(choices)}{self.maybe(' cascade')}"
