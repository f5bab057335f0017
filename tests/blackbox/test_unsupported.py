"""What PostgreSQL has and throngdb lacks is refused as such, not as a misspelling."""

import psycopg
import pytest

REFUSED = [
    "select '1'::money", "select to_tsvector('a')", "select pg_promote()",
    "table pg_stats", "table pg_catalog.pg_stat_bgwriter",
    "table information_schema.sql_features", "select rank(1) within group (order by 1)",
    "select 1 group by rollup (1)", "explain (format json) select 1", "create extension postgis",
    "create publication everything for all tables", "set standard_conforming_strings = off",
    "create text search configuration plain (copy = simple)",
]
MISSPELLED = {
    "select '1'::monee": "42704", "select to_tsvectr('a')": "42883", "select 1 @! 1": "42883",
    "table pg_stat_nothing": "42P01", "table public.pg_stats": "42P01",
}


def test_refusals(connection):
    def sqlstate(statement):
        with pytest.raises(psycopg.Error) as caught:
            connection.execute(statement)
        return caught.value.sqlstate

    expected = dict.fromkeys(REFUSED, "0A000") | MISSPELLED
    assert {statement: sqlstate(statement) for statement in expected} == expected


def test_a_role_under_row_security_is_refused(connection):
    connection.execute("""
        create role clerk bypassrls;
        create table secret (n integer);
        alter table secret enable row level security;
        create view through with (security_invoker) as table secret;
        grant all on secret, through to clerk""")
    statements = ["table secret", "table through", "insert into secret values (1)",
                  "update secret set n = 2", "delete from secret"]
    connection.execute("set role clerk")
    for statement in statements:
        connection.execute(statement, prepare=True)
    connection.execute("reset role; alter role clerk nobypassrls; set role clerk")
    for statement in [*statements, "copy secret from stdin", "copy secret to stdout"]:
        with pytest.raises(psycopg.errors.FeatureNotSupported, match="row-level security"):
            connection.execute(statement, prepare=True)
