"""Generates tables tied together by random constraints, and transactions that write to them.

No outcome depends on the order in which a statement meets its rows: a key that is checked at once
changes in one row at a time, and a statement with several rows has one way to fail.
"""

import random
from typing import Iterator

ACTIONS = ["no action", "restrict", "cascade", "cascade", "set null", "set default"]
TIMINGS = ["", "", "deferrable", "deferrable initially deferred"]
TABLES = ["t0", "t1", "t2"]


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.in_transaction = False

    def schema(self) -> Iterator[str]:
        for table, parent in zip(TABLES, [None, *TABLES]):
            reference = (f"references {parent} on delete {self.pick(ACTIONS)}"
                         f" on update {self.pick(ACTIONS)} {self.pick(TIMINGS)}") if parent else ""
            yield (f"create table {table} (id int primary key, up int default 1 {reference},"
                   f" place int unique {self.pick(TIMINGS)}, n int not null default 0, body text)")
            yield f"create index on {table} ({self.pick(['up', 'n desc, up', '(n % 3)'])})"
            yield (f"insert into {table} (id, up, place)"
                   " select n, n, n from generate_series(1, 6) n")

    def statements(self, count: int) -> Iterator[str]:
        for _ in range(count):
            if self.random.random() < 0.1:
                self.in_transaction = not self.in_transaction
                yield "begin" if self.in_transaction else self.pick(["commit"] * 3 + ["rollback"])
            elif not self.in_transaction:
                yield self.step()
            else:
                yield "savepoint s"
                yield self.step()
                # Fails if the step did, and then the rollback recovers.
                yield from ["savepoint s"] * (self.random.random() < 0.8)
                yield "rollback to s"

    def key(self) -> str:
        return str(self.random.randint(1, 12))

    def key_or_null(self) -> str:
        return self.pick([self.key(), self.key(), "null"])

    def step(self) -> str:
        table, other = self.pick(TABLES), self.pick(TABLES)
        insert = (f"insert into {table} as t values ({self.key()}, {self.key_or_null()},"
                  f" {self.key_or_null()}, 0, repeat('x', {self.pick([0, 10, 3000, 20000])}))")
        returning = "returning t.id, t.up, t.place, t.n, length(t.body)"
        update = f"update {table} t set"
        return self.pick([
            *[f"{insert} {returning}"] * 2,
            f"{insert} on conflict (id) do nothing {returning}",
            f"{insert} on conflict (id) do update set n = t.n + 1, body = excluded.body"
            f" where t.n % 4 < 3 {returning}",
            f"{update} id = {self.key()} where id = {self.key()} {returning}",
            f"{update} place = {self.key_or_null()} where id = {self.key()} {returning}",
            f"{update} up = {self.key_or_null()} where n % 3 = 1 or id = {self.key()} {returning}",
            f"{update} n = t.n + o.id from {other} o where o.id = t.up {returning}",
            f"{update} body = left(body || body, 9000) where up > {self.key()} {returning}",
            f"delete from {table} t where id = {self.key()} {returning}",
            f"merge into {table} t using (values ({self.key()})) v (id) on t.id = v.id"
            " when matched and n > 20 then delete when matched then update set n = n + 5"
            " when not matched then insert (id, up) values (v.id, null)",
            f"set constraints all {self.pick(['deferred', 'immediate'])}",
            f"select id, up, place, n, length(body) from {table}",
            f"select id from {table} where {self.pick(['up', 'place', 'n % 3'])} < {self.key()}"])
