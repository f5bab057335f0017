"""What PostgreSQL has and throngdb lacks is refused as such, not as a misspelling."""

import psycopg
import pytest

REFUSED = [
    "select '1'::money", "select to_tsvector('a')", "select pg_promote()",
    "select '{}'::jsonb @? '$.a'", "table pg_stats", "table pg_catalog.pg_stat_bgwriter",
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
