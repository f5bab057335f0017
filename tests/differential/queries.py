"""Generates random tables, and statements on them whose results do not depend on the plan.

Whether a row raises an error can depend on the order of evaluation, so no expression here can fail;
scalars.py covers errors.
"""

import itertools
import random
from typing import Callable, Iterator

Scope = list[tuple[str, str]]  # Each column's SQL, and its type.

VALUES = {
    "int": ["0", "1", "2", "3", "-1", "7", "100"],
    "bigint": ["0", "1", "2", "-3", "7", "5000000000"],
    "numeric": ["0", "1", "2.5", "-1.25", "7", "99.99"],
    "text": ["''", "'a'", "'ab'", "'abc'", "'B'", "'a b'", "'é'", "'a%'"],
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
COMPARISONS = ["=", "=", "=", "<>", "<", "<=", ">", ">="]
DIRECTIONS = ["", "", " desc", " nulls first", " desc nulls last"]
FRAMES = ["", "range between current row and unbounded following", "groups 1 preceding",
          "groups between 1 preceding and 1 following exclude group"]


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.tables = {f"t{table}": {"id": "int"} | {f"c{column}": self.pick([*TYPES, "int"])
                                                     for column in range(5)}
                       for table in range(4)}
        self._names = itertools.count()

    def schema(self) -> Iterator[str]:
        for table, columns in self.tables.items():
            definitions = ", ".join(f"{name} {kind}" for name, kind in columns.items())
            yield f"create table {table} ({definitions}{self.pick([', primary key (id)', ''])})"
            for row in range(self.pick([0, 1, 8, 15, 15, 30])):
                values = [str(row), *map(self.literal, list(columns.values())[1:])]
                yield f"insert into {table} values ({', '.join(values)})"
            for _ in range(self.random.randrange(4)):
                keys = self.random.sample(list(columns), self.pick([1, 1, 2, 3]))
                partial = self.pick(["", "", "", f" where {self.pick(keys)} is not null"])
                yield (f"create index on {table}"
                       f" ({', '.join(key + self.pick(DIRECTIONS) for key in keys)}){partial}")

    def statement(self) -> tuple[str, bool]:
        """Also tells whether the order of its rows is fixed."""
        self._names = itertools.count()
        if self.chance(0.06):
            return self.change(), False
        types = self.random.choices(TYPES, k=self.random.randint(1, 3))
        query = self.query(types, [], 2)
        return (self.ordered(query, len(types)), True) if self.chance(0.4) else (query, False)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def literal(self, kind: str) -> str:
        return f"({'null' if self.chance(0.15) else self.pick(VALUES[kind])})::{kind}"

    def expression(self, kind: str, scope: Scope, depth: int) -> str:
        if depth <= 0 or self.chance(0.55):
            columns = [column for column, its_type in scope if its_type == kind]
            return self.pick(columns) if columns and self.chance(0.85) else self.literal(kind)
        if self.chance(0.08):
            return f"({self.ordered(self.query([kind], scope, depth - 2), 1, limit=1)})"
        head, *holes = self.pick(OPERATIONS[kind] * 2 + FOR_ANY_TYPE).split("{")
        return head + "".join(self.expression(inner or kind, scope, depth - 1) + rest
                              for inner, rest in (hole.split("}") for hole in holes))

    def condition(self, scope: Scope, depth: int) -> str:
        column, kind = self.pick(scope)
        like = self.pick(NUMBERS) if kind in NUMBERS else kind

        def other() -> str:
            return self.literal(like) if self.chance(0.5) else self.expression(like, scope, depth)

        negation = self.pick(["", "", "not "])
        forms: list[Callable[[], str]] = [
            *[lambda: f"{column} {self.pick(COMPARISONS)} {other()}"] * 5,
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
                          f" {self.pick(['and', 'or'])} {self.condition(scope, depth - 1)})"] * 5,
                lambda: f"{negation}exists ({self.query([kind], scope, depth - 1)})",
                lambda: f"{column} {negation}in ({self.query([like], scope, depth - 1)})",
                lambda: f"{column} {self.pick(COMPARISONS)} {self.pick(['any', 'all'])}"
                        f" ({self.query([like], scope, depth - 1)})"]
        return self.pick(forms)()

    def source(self, outer: Scope, depth: int) -> tuple[str, Scope]:
        alias = f"a{next(self._names)}"
        if depth <= 0 or self.chance(0.8):
            table = self.pick(list(self.tables))
            return f"{table} {alias}", [(f"{alias}.{name}", kind)
                                        for name, kind in self.tables[table].items()]
        types = ["int", *self.random.choices(TYPES, k=2)]
        query = self.query(types, outer, depth - 1)
        if self.chance(0.3):
            query = self.ordered(query, len(types))
        return (f"lateral ({query}) {alias} (x0, x1, x2)",
                [(f"{alias}.x{number}", kind) for number, kind in enumerate(types)])

    def joins(self, outer: Scope, depth: int) -> tuple[str, Scope]:
        text, scope = self.source(outer, depth)
        for _ in range(self.pick([0, 0, 1, 1, 2]) if depth > 0 and not outer else 0):
            kind = self.pick(["join", "join", "left join", "left join", "right join", "full join"])
            right, columns = self.source(scope if kind in ("join", "left join") else [], depth)
            left_key, right_key = self.pick([(a, b) for a, a_type in scope for b, b_type in columns
                                             if a_type == b_type])
            scope = scope + columns
            on = f"{left_key} = {right_key}"
            # PostgreSQL refuses a full join that has no equality between its sides.
            if kind != "full join" and self.chance(0.4):
                on = self.pick([f"{on} and ", f"{on} and ", ""]) + self.condition(scope, 0)
            text += f" {kind} {right} on {on}"
        return text, scope

    def query(self, types: list[str], outer: Scope, depth: int) -> str:
        if depth > 0 and self.chance(0.12):
            operation = self.pick(["union", "intersect", "except"]) + self.pick(["", " all"])
            left, right = (self.query(types, outer, depth - 1) for _ in range(2))
            if self.chance(0.3):
                name = f"w{next(self._names)}"
                return f"with {name} as ({left}) table {name} {operation} ({right})"
            return f"({left}) {operation} ({right})"
        tables, own = self.joins(outer, depth)
        scope = own + self.random.sample(outer, min(3, len(outer)))
        tail = f" from {tables}"
        if self.chance(0.7):
            tail += f" where {self.condition(scope, depth)}"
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
        return (f"{call} over ({partition}order by {self.pick(scope)[0]}{self.pick(DIRECTIONS)}"
                f" {self.pick(FRAMES)})", kind)

    def ordered(self, query: str, columns: int, limit: int = 0) -> str:
        keys = ", ".join(f"{number}{self.pick(DIRECTIONS)}"
                         for number in self.random.sample(range(1, columns + 1), columns))
        return (f"{query} order by {keys} limit {limit or self.pick(['1', '3', '10', 'all'])}"
                f" offset {self.pick([0, 0, 0, 2])}")

    def change(self) -> str:
        table = self.pick(list(self.tables))
        scope = [(f"{table}.{name}", kind) for name, kind in self.tables[table].items()]
        where = f"where {self.condition(scope, 1)}"
        if self.chance(0.1):
            return f"delete from {table} {where} and id % 5 = 0 returning *"
        name, kind = self.pick(list(self.tables[table].items())[1:])
        return f"update {table} set {name} = {self.expression(kind, scope, 0)} {where} returning *"
