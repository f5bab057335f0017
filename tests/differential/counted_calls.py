"""Generates statements with volatile calls, in places where every plan must make the same number.

`tick(x)` gives x and counts the call. `ticks()` gives the count, and starts it again.
"""

from tests.differential.queries import COMPARISONS, Generator, Scope

COUNTER = [
    "create sequence calls",
    "create function tick(x anyelement) returns anyelement language plpgsql"
    " as $$ begin perform nextval('calls'); return x; end $$",
    "create function tick() returns int return sign(nextval('calls'))",
    "create function ticks() returns bigint language plpgsql as $$"
    " declare n bigint := nextval('calls') - 1;"
    " begin perform setval('calls', 1, false); return n; end $$",
]


def counted_expression(generator: Generator, scope: Scope) -> str:
    column, kind = generator.pick(scope)
    call, other = f"tick({column})", generator.expression(kind, scope, 0)
    number = generator.pick(["tick()", f"tick({scope[0][0]})"])
    order = generator.pick(COMPARISONS[4:])
    return generator.pick([
        call,
        f"case {call} when {other} then 1 when {column} then 2 end",
        f"case {number} when 0 then 'a' when 1 then 'b' else 'c' end",
        f"({call}, {number}) {order} ({other}, 3)",
        f"({column}, {number}, 1) {order} ({other}, 1, tick())",
        f"coalesce({call}, tick({other}))",
        f"nullif({call}, {other})",
        f"greatest({call}, {other})",
        f"{call} is distinct from {other}",
        f"{number} in (1, 2, 3)",
        f"{number} between 1 and 5",
        f"({number}, {column}) in (values (1, null::{kind}), (2, {generator.literal(kind)}))",
        f"(select {call})",
        f"(select count(*) from tick() x where x = {scope[0][0]})"])


def counted_statement(generator: Generator) -> str:
    table, scope = generator.table()
    column = generator.pick(scope[1:])[0]
    value, call = counted_expression(generator, scope), f"tick({column})"
    cheap = f"{generator.pick(scope)[0]} is not null and {table}.id <> 3"
    rows = f"from {table} where {cheap}"
    return generator.pick([
        *[f"select {value} {rows}"] * 4,
        f"select distinct {value} {rows}",
        f"select id, {value} {rows} order by id + 1 limit 3",
        f"select id from {table} where ({value}) is not null and {cheap}",
        f"select id from {table} where 100 / id > 20 and {call} is not null and id <> 0",
        f"select id from (select id, {value} {rows}) q",
        f"select x, x is null from (select {value} {rows}) q (x)",
        f"with w (x) as (select {call} {rows}) table w union all table w",
        f"select {call} is null, count(*) {rows} group by {call}",
        f"select count(*) {rows} group by {call} having {call} is not null",
        f"select array_agg({call} order by {call}) {rows}",
        f"select count(distinct {call}), mode() within group (order by {call}) {rows}",
        f"select {call}, rank() over (order by {call}) {rows}",
        f"select count(*) over (partition by {value}) {rows}",
        f"select distinct on ({call}) {call} {rows}",
        f"update {table} set {column.split('.')[1]} = {call} where {cheap}"])
