"""Generates random queries and writes whose results do not depend on the plan.

Whether a row raises an error can depend on the order of evaluation, so no expression that is read
here can fail; scalars.py covers errors. Conditions lean towards being true, since a query without
rows shows little.
"""

import itertools
import random
import re
from dataclasses import dataclass, field
from typing import Callable

Scope = list[tuple[str, str]]  # Each column's SQL, and its type.
Columns = dict[str, str]  # Each column's name, and its type.

VALUES = {
    "int": ["0", "1", "1", "2", "2", "3", "-1", "7", "100"],
    "bigint": ["0", "1", "1", "2", "2", "-3", "7", "5000000000"],
    "numeric": ["0", "1", "1", "2", "2.5", "-1.25", "7", "99.99"],
    "text": ["''", "'a'", "'ab'", "'abc'", "'B'", "'a b'", "'é'", "'a%'", "'A'", "'É'", "'f'"],
    "bool": ["true", "false"],
    "date": ["'1999-12-31'", "'2000-01-01'", "'2024-02-29'", "'1969-07-20'"],
}
TYPES = list(VALUES)
NUMBERS = ["int", "bigint", "numeric"]
# `{int}` stands for any expression of that type, and `{}` for one of the result's type.
OPERATIONS = {
    "int": ["({} + {})", "({} - {})", "({} % 3)", "({} / 2)", "abs({})", "length({text})"],
    "bigint": ["({} + {int})", "({} % nullif({}, 0))", "(- {})", "({int})::bigint"],
    "numeric": ["({} + {int})", "({} * 2)", "round({})", "({bigint})::numeric"],
    "text": ["({} || {})", "upper({})", "substr({}, 2)", "({int})::text", "left({}, 1)"],
    "bool": ["({} and {})", "({} or {})", "(not {})", "({} is not true)", "({text} like 'a%')",
             "({text} like '_b%')"],
    "date": ["({} + {int} % 40)"],
}
FOR_ANY_TYPE = ["coalesce({}, {})", "nullif({}, {})", "case when {bool} then {} else {} end",
                "case when {bool} then {} end", "greatest({}, {})"]
COMPARISONS = ["=", "=", "<>", "<>", "<", "<=", "<=", ">", ">=", ">="]
COLLATIONS = ['"C"', '"en-x-icu"', '"sv-x-icu"']
NARROWER = {"bigint": "int", "numeric": "bigint"}
LITERAL = re.compile(rf"\((?:-?[\d.]+|'[^']*')\)::({'|'.join(TYPES)})")
SUBQUERY_COLUMNS = ["x0", "x1", "x2"]
DIRECTIONS = ["", "", " desc", " nulls first", " desc nulls last"]
FRAMES = ["", "range between current row and unbounded following", "groups 1 preceding",
          "groups between 1 preceding and 1 following exclude group"]


@dataclass
class Routine:
    name: str
    parameter: str
    result: str  # For a set, the type of the second column. The first is an int.


@dataclass
class Schema:
    tables: dict[str, Columns] = field(default_factory=dict)
    views: dict[str, Columns] = field(default_factory=dict)
    functions: list[Routine] = field(default_factory=list)
    set_functions: list[Routine] = field(default_factory=list)


class Generator:
    def __init__(self, chance: random.Random, schema: Schema) -> None:
        self.random = chance
        self.pick = chance.choice
        self.schema = schema
        self._names = itertools.count()
        self._ctes: dict[str, Columns] = {}
        self._earlier: list[tuple[str, bool]] = []

    def statement(self) -> tuple[str, bool]:
        """Also tells whether the order of its rows is fixed."""
        self._names = itertools.count()
        if self.chance(0.06):
            return self.change(), False
        if self._earlier and self.chance(0.12):
            query, is_ordered = self.pick(self._earlier[-10:])
            return self.with_other_literals(query), is_ordered
        types = self.random.choices(TYPES, k=self.random.randint(1, 3))
        query = self.query(types, [], 2)
        is_ordered = self.chance(0.4)
        self._earlier.append((self.ordered(query, len(types)) if is_ordered else query, is_ordered))
        return self._earlier[-1]

    def with_other_literals(self, query: str) -> str:
        """It meets the cached plan of the first text, perhaps after a change of the schema."""
        def vary(literal: re.Match[str]) -> str:
            return self.literal(literal[1]) if self.chance(0.5) else literal[0]

        return LITERAL.sub(vary, query)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick_late(self, names: list[str]) -> str:
        """Seldom the first, which of the tables is the one that may be empty."""
        return max(self.pick(names), self.pick(names))

    def literal(self, kind: str) -> str:
        return f"({'null' if self.chance(0.07) else self.pick(VALUES[kind])})::{kind}"

    def expression(self, kind: str, scope: Scope, depth: int) -> str:
        if depth <= 0 or self.chance(0.55):
            columns = [column for column, its_type in scope if its_type == kind]
            return self.pick(columns) if columns and self.chance(0.85) else self.literal(kind)
        functions = [each for each in self.schema.functions if each.result == kind]
        if functions and self.chance(0.2):
            return self.call(self.pick(functions), scope, depth - 1)
        if self.chance(0.1):
            return f"({self.ordered(self.query([kind], scope, depth - 2), 1, limit=1)})"
        head, *holes = self.pick(OPERATIONS[kind] * 2 + FOR_ANY_TYPE).split("{")
        return head + "".join(self.expression(inner or kind, scope, depth - 1) + rest
                              for inner, rest in (hole.split("}") for hole in holes))

    def call(self, routine: Routine, scope: Scope, depth: int) -> str:
        """An argument of a narrower type lets a later overload fit better."""
        kind = self.pick([routine.parameter, NARROWER.get(routine.parameter, routine.parameter)])
        return f"{routine.name}({self.expression(kind, scope, depth)})"

    def collated(self, text: str, kind: str) -> str:
        """Only for where the collation goes no further, since two that meet are an error."""
        explicit = kind == "text" and self.chance(0.3)
        return f"({text} collate {self.pick(COLLATIONS)})" if explicit else text

    def condition(self, scope: Scope, depth: int) -> str:
        column, kind = self.pick(scope)
        like = self.pick([kind, kind, *NUMBERS]) if kind in NUMBERS else kind
        rest = [each for each in scope if each[0] != column]

        def other() -> str:
            return self.literal(like) if self.chance(0.4) else self.expression(like, rest, depth)

        negation = self.pick(["", "not "])
        forms: list[Callable[[], str]] = [
            *[lambda: f"{self.collated(column, kind)} {self.pick(COMPARISONS)} {other()}"] * 5,
            lambda: f"{other()} {self.pick(COMPARISONS)} {column}",
            lambda: f"{column} is {negation}null",
            lambda: f"{column} is {negation}distinct from {other()}",
            lambda: f"{column} {negation}between {other()} and {other()}",
            lambda: f"{column} {negation}in ({other()}, {other()}, {other()})",
            lambda: f"{column} = any (array[{other()}, {other()}])",
            lambda: f"({column}, {self.expression('int', scope, 0)}) {self.pick(COMPARISONS)}"
                    f" ({other()}, {self.literal('int')})",
            lambda: self.expression("bool", scope, depth)]
        if depth > 0:
            forms += [
                *[lambda: f"{negation}({self.condition(scope, depth - 1)}"
                          f" {self.pick(['and', 'or', 'or'])}"
                          f" {self.condition(scope, depth - 1)})"] * 5,
                lambda: f"{negation}exists ({self.query([kind], scope, depth - 1)})",
                lambda: f"{column} {negation}in ({self.query([like], scope, depth - 1)})",
                lambda: f"{column} {self.pick(COMPARISONS)} {self.pick(['any', 'all'])}"
                        f" ({self.query([like], scope, depth - 1)})"]
        return self.pick(forms)()

    def relation(self) -> tuple[str, Columns]:
        choices = self.schema.tables
        if self._ctes and self.chance(0.6):
            choices = self._ctes
        elif self.schema.views and self.chance(0.25):
            choices = self.schema.views
        name = self.pick_late(list(choices))
        return name, choices[name]

    def subquery(self, types: list[str], outer: Scope, depth: int) -> str:
        query = self.query(types, outer, depth)
        if self.chance(0.25):
            query = self.ordered(query, len(types))
        names = ", ".join(SUBQUERY_COLUMNS)
        if self.chance(0.1):
            return (f"select *, 1 / (x0 - x0) as never_read from ({query}) q ({names})"
                    + self.pick(["", " offset 0", " order by x1"]))
        if self.chance(0.1):
            return (f"select distinct on (x1) * from ({query}) q ({names})"
                    f" order by x1, x0{self.pick(DIRECTIONS)}, x2")
        return query

    def rows_of_call(self, outer: Scope) -> tuple[str, list[str]]:
        kind = self.pick(TYPES)
        if self.schema.set_functions and self.chance(0.5):
            routine = self.pick(self.schema.set_functions)
            return self.call(routine, outer, 0), ["int", routine.result]
        if self.chance(0.5):
            rows = (f"({number}, {self.expression(kind, outer, 0)})" for number in range(3))
            return f"(values {', '.join(rows)})", ["int", kind]
        return (f"rows from (generate_series(0, {self.expression('int', outer, 0)} % 3),"
                f" unnest(array[{self.expression(kind, outer, 0)}, {self.literal(kind)}]))",
                ["int", kind])

    def source(self, outer: Scope, depth: int) -> tuple[str, Scope]:
        alias = f"a{next(self._names)}"
        if self.chance(0.07):
            text, types = self.rows_of_call(outer)
        elif depth > 0 and self.chance(0.22):
            types = ["int", *self.random.choices(TYPES, k=2)]
            text = f"({self.subquery(types, outer, depth - 1)})"
        else:
            name, columns = self.relation()
            return f"{name} {alias}", [(f"{alias}.{each}", kind) for each, kind in columns.items()]
        names = SUBQUERY_COLUMNS[:len(types)]
        return (f"lateral {text} {alias} ({', '.join(names)})",
                [(f"{alias}.{name}", kind) for name, kind in zip(names, types)])

    def joins(self, outer: Scope, depth: int) -> tuple[str, Scope]:
        text, scope = self.source(outer, depth)
        joins = [0, 0, 0, 1] if outer else [0, 0, 1, 1, 2]
        for _ in range(self.pick(joins) if depth > 0 or self._ctes else 0):
            kind = self.pick(["join", "join", "left join", "left join", "right join", "full join"])
            right, columns = self.source(scope if kind in ("join", "left join") else [], depth)
            pairs = [(a, b) for a, a_type in scope for b, b_type in columns if a_type == b_type]
            left_key, right_key = pairs[0] if self.chance(0.5) else self.pick(pairs)
            scope = scope + columns
            on = f"{left_key} = {right_key}"
            # PostgreSQL refuses a full join that has no equality between its sides.
            if kind != "full join" and self.chance(0.3):
                on = self.pick([f"{on} and ", f"{on} and ", ""]) + self.condition(scope, 0)
            text += f" {kind} {right} on {on}"
        return text, scope

    def with_query(self, types: list[str], outer: Scope, depth: int) -> str:
        name, kinds = f"w{next(self._names)}", ["int", *self.random.choices(TYPES, k=2)]
        heading = f"{name} ({', '.join(SUBQUERY_COLUMNS)}) as"
        if self.chance(0.2):
            first = ", ".join(self.expression(kind, outer, 0) for kind in kinds[1:])
            heading = f"recursive {heading}"
            body = (f"select {self.expression('int', outer, 0)} % 3, {first}"
                    f" union{self.pick(['', ' all'])}"
                    f" select x0 + 1, x1, x2 from {name} where x0 < 3")
        else:
            heading += self.pick(["", " materialized", " not materialized"])
            body = self.query(kinds, outer, min(depth - 1, self.pick([0, 0, 1])))
        self._ctes[name] = dict(zip(SUBQUERY_COLUMNS, kinds))
        main = self.select(types, outer, depth - 1)
        del self._ctes[name]
        return f"with {heading} ({body}) {main}"

    def query(self, types: list[str], outer: Scope, depth: int) -> str:
        if depth > 0 and self.chance(0.1):
            operation = self.pick(["union", "union", "union", "intersect", "except", "except"])
            left, right = (self.query(types, outer, depth - 1) for _ in range(2))
            return f"({left}) {operation}{self.pick(['', ' all'])} ({right})"
        if (depth > 0 or outer and depth == 0) and self.chance(0.15):
            return self.with_query(types, outer, depth)
        if outer and self.chance(0.15):
            return f"select {', '.join(self.expression(kind, outer, 0) for kind in types)}"
        return self.select(types, outer, depth)

    def select(self, types: list[str], outer: Scope, depth: int) -> str:
        tables, own = self.joins(outer, depth)
        scope = own + self.random.sample(outer, min(3, len(outer)))
        tail = f" from {tables}"
        if self.chance(0.65):
            tail += f" where {self.condition(scope, depth)}"
            if self.chance(0.3):
                tail += f" or {self.condition(own, 0)}"
        if self.chance(0.25):
            keys = self.random.sample(own, self.pick([0, 1, 1, 2]))
            scope = keys + [self.aggregate(own) for _ in range(3)]
            tail += f" group by {', '.join(key for key, _ in keys) or '()'}"
            if self.chance(0.3):
                tail += f" having {self.condition(scope, 0)}"
            depth = 0
        elif self.chance(0.12):
            scope, depth = own[:2] + [self.window(own) for _ in range(4)], 0
        outputs = ", ".join(self.expression(kind, scope, depth) for kind in types)
        return f"select {'distinct ' * self.chance(0.15)}{outputs}{tail}"

    def aggregate(self, scope: Scope, distinct: bool = True) -> tuple[str, str]:
        column, kind = self.pick(scope)
        argument = "distinct " * (distinct and self.chance(0.2)) + column
        calls = [("count(*)", "bigint"), (f"count({argument})", "bigint")]
        names = ["bool_and", "bool_or"] if kind == "bool" else ["min", "max"]
        calls += [(f"{name}({argument})", kind) for name in names]
        if kind in NUMBERS:
            calls += [(f"sum({argument})", "bigint" if kind == "int" else "numeric")] * 2
        call, result = self.pick(calls)
        return call + f" filter (where {self.condition(scope, 0)})" * self.chance(0.15), result

    def window(self, scope: Scope) -> tuple[str, str]:
        """Only calls that give peers the same value, since peers come in any order."""
        call, kind = self.pick([("rank()", "bigint"), ("dense_rank()", "bigint"),
                                *(self.aggregate(scope, distinct=False) for _ in range(3))])
        partition = f"partition by {self.pick(scope)[0]} " * self.chance(0.5)
        order = self.collated(*self.pick(scope)) + self.pick(DIRECTIONS)
        return f"{call} over ({partition}order by {order} {self.pick(FRAMES)})", kind

    def ordered(self, query: str, columns: int, limit: int = 0) -> str:
        keys = ", ".join(f"{number}{self.pick(DIRECTIONS)}"
                         for number in self.random.sample(range(1, columns + 1), columns))
        return (f"{query} order by {keys} limit {limit or self.pick(['1', '3', '10', 'all'])}"
                f" offset {self.pick([0] * 7 + [1])}")

    def table(self) -> tuple[str, Scope]:
        name = self.pick_late(list(self.schema.tables))
        return name, [(f"{name}.{each}", kind) for each, kind in self.schema.tables[name].items()]

    def change(self) -> str:
        table, scope = self.table()
        columns = list(self.schema.tables[table].items())
        if self.chance(0.15):
            values = ", ".join(self.literal(kind) for _, kind in columns[1:])
            return (f"insert into {table} select coalesce(max(id), 0) + 1, {values} from {table}"
                    " returning *")
        where = f"where {self.condition(scope, 1)}"
        if self.chance(0.1):
            return f"delete from {table} {where} and id % 5 = 4 returning *"
        name, kind = self.pick(columns[1:])
        return (f"update {table} set {name} = {self.expression(kind, scope, 0)} {where}"
                f" and id % 3 = {self.pick([0, 1, 2])} returning *")
