"""The locales of databases, and what becomes of stored keys under another version of ICU."""

import signal
import subprocess
from pathlib import Path

import psycopg
import pytest

from harness.installations import POSTGRES_15
from harness.servers import Throngdb

HERE = Path(__file__).resolve().parent
SORTED = "select string_agg(w, '' order by w) from unnest('{z,ä,B,a}'::text[]) w"
TRAITS = f"select ({SORTED}), upper('éßi'), 'É'::citext = 'é', 'é' ~ '\\w', 'É' ilike 'é'"


def locale_of(server, database):
    return server.sql("select current_setting('lc_collate'), current_setting('lc_ctype')",
                      database)[0]


def test_locale_sets_order_and_letters(server):
    assert locale_of(server, "postgres") == ("C.UTF-8", "C.UTF-8")
    for number, (options, order, upper) in enumerate([
        ("", "Bazä", "ÉßI"),
        ("locale 'C'", "Bazä", "éßI"),
        ("locale 'POSIX'", "Bazä", "éßI"),
        ("locale 'C.utf8'", "Bazä", "ÉßI"),
        ("locale 'en_US.UTF-8'", "aäBz", "ÉßI"),
        ("locale 'en-US'", "aäBz", "ÉßI"),
        ("locale 'de_DE.utf8@euro'", "aäBz", "ÉßI"),
        ("locale 'sv_SE'", "aBzä", "ÉßI"),
        ("locale 'tr_TR.UTF-8'", "aäBz", "Éßİ"),
        ("lc_collate 'C' lc_ctype 'en_US.UTF-8'", "Bazä", "ÉßI"),
        ("lc_ctype 'C' locale 'en_US.UTF-8'", "aäBz", "éßI"),
        ("locale_provider icu icu_locale 'sv-SE'", "aBzä", "ÉSSI"),
    ]):
        server.sql(f"create database d{number} {options}")
        server.sql("create extension citext", f"d{number}")
        unicode = upper[0] == "É"
        assert server.sql(TRAITS, f"d{number}") == [(order, upper, *[unicode] * 3)], options


@pytest.mark.parametrize("options, sqlstate", [
    ("locale 'en_US.ISO-8859-1'", "22023"), ("lc_collate 'english'", "42809"),
    ("lc_ctype 'en_ZZ'", "42809"), ("locale ''", "42809"),
    ("locale_provider icu icu_locale 'no such thing'", "22023"),
])
def test_bad_locale_is_refused(server, options, sqlstate):
    with pytest.raises(psycopg.Error) as refusal:
        server.sql(f"create database d template template0 {options}")
    assert refusal.value.sqlstate == sqlstate


def test_first_start_takes_a_locale_and_keeps_it(binary, tmp_path):
    refused = subprocess.run([binary, "serve", "--data", tmp_path / "data", "--locale", "nowhere"],
                             capture_output=True, text=True)
    assert refused.returncode != 0 and 'invalid locale name: "nowhere"' in refused.stderr
    assert not (tmp_path / "data").exists()
    with Throngdb(binary, "--locale", "en_US.UTF-8", folder=tmp_path) as server:
        server.sql("create database shop")
        assert "only to a new data folder" not in server.log()
    with Throngdb(binary, "--locale", "sv_SE.UTF-8", folder=tmp_path) as server:
        assert "only to a new data folder" in server.log()
        for database in ("postgres", "template1", "shop"):
            assert locale_of(server, database) == ("en_US.UTF-8", "en_US.UTF-8")
            assert server.value(SORTED, database) == "aäBz"


def test_dump_recreates_the_locale(server):
    server.sql("create database plain locale 'sv_SE.UTF-8'")
    server.sql("create database icu locale_provider icu icu_locale 'en-u-kf-upper'")
    listing = "select datname, datlocprovider, datcollate, datctype, daticulocale from pg_database"
    before = sorted(server.sql(listing))
    for database in ("plain", "icu"):
        dump = subprocess.check_output([POSTGRES_15.program("pg_dump"), "--create"],
                                       env=server.environment(database))
        server.sql(f"drop database {database}")
        subprocess.run([POSTGRES_15.program("psql"), "-Xq", "--set=ON_ERROR_STOP=1"], input=dump,
                       env=server.environment(), check=True)
    assert sorted(server.sql(listing)) == before
    assert server.value("select 'A' < 'a' and 'a' < 'B'", "icu")


@pytest.fixture(scope="module")
def other_icu(tmp_path_factory):
    library = tmp_path_factory.mktemp("icu") / "other_icu.so"
    subprocess.run(["c++", "-std=c++20", "-shared", "-fPIC", "-o", library, HERE / "other_icu.cpp",
                    "-licui18n", "-licuuc"], check=True)
    return str(library)


def preloading(monkeypatch, server, library, **variables):
    command = ["env", f"LD_PRELOAD={library}", *[f"{k}={v}" for k, v in variables.items()],
               *Throngdb.command(server)]
    monkeypatch.setattr(server, "command", lambda: command)


def index_files(server, database):
    return dict(server.sql("select relname, relfilenode from pg_class where relkind = 'i' "
                           "and relnamespace = 'public'::regnamespace", database))


@pytest.mark.release_only  # A sanitizer must be the first library.
def test_another_icu_rebuilds_the_keys_that_depend_on_it(binary, server, other_icu, monkeypatch):
    server.sql("create database shop locale 'en_US.UTF-8'")
    server.sql("""
        create extension citext;
        create table t (id int primary key, s text unique, named text collate "en-US-x-icu",
                        bytes text collate "C", tag citext);
        insert into t select row_number() over (), w, w, w, w from (
            select 'm' || n from generate_series(1, 2000) n union all values ('ä'), ('a'), ('Ж')
        ) words (w);
        create function early(int) returns bool immutable language sql as $$select 'ä' < 'b'$$;
        create index by_named on t (named);
        create index by_tag on t (tag);
        create index by_lower on t (lower(s) text_pattern_ops);
        create index by_range on t (id) where s < 'b';
        create index by_routine on t (early(id));
        create index by_bytes on t (bytes, upper(bytes)) where id > 0;
        create index by_pattern on t (s text_pattern_ops);
        create table clash (tag citext unique);
        insert into clash values ('Ж'), ('x');
        create table parts (s text) partition by range (s);
        create table low partition of parts for values from ('a') to ('n');
        create table high partition of parts for values from ('n') to (maxvalue);
        insert into parts values ('ä');
    """, "shop")
    before = index_files(server, "shop")
    server.restart()
    assert index_files(server, "shop") == before
    server.sql("alter database shop allow_connections false")
    server.stop()

    preloading(monkeypatch, server, other_icu, DIE_AFTER_KEYS=3000)
    server.launch()
    assert server.wait() == -signal.SIGKILL
    preloading(monkeypatch, server, other_icu)
    server.start()
    server.sql("alter database shop allow_connections true")
    after = index_files(server, "shop")
    assert {name for name in before if before[name] == after[name]} == {
        "t_pkey", "by_bytes", "by_pattern", "clash_tag_key"}
    for condition, words in [("s = 'ä'", "ä"), ("s < 'b'", "a"), ("named = 'ä'", "ä"),
                             ("named between 'z' and 'ö'", "ä"), ("tag = 'x'", "Ж"),
                             ("lower(s) = 'x'", "Ж")]:
        assert server.sql(f"select s from t where {condition}", "shop") == [(words,)], condition
    assert server.value("select collation for (named) from t limit 1", "shop") == '"en-US-x-icu"'

    # What cannot be mended is named, and gives no wrong rows.
    assert "clash_tag_key" in server.log() and "parts" in server.log()
    assert server.value("select count(*) from clash where tag = 'x'", "shop") == 2
    assert server.sql("select s from parts where s > 'z'", "shop") == [("ä",)]
    server.sql("update parts set s = s", "shop")
    server.sql('create table later (s text collate "aa-x-icu" primary key)', "shop")
    server.restart()
    assert index_files(server, "shop").items() >= after.items()
    assert "low" not in str(server.sql("explain select s from parts where s > 'z'", "shop"))
    server.stop()

    monkeypatch.undo()
    server.start()
    assert server.sql("select s from t where s < 'b' order by s", "shop") == [("a",), ("ä",)]
    assert server.sql("insert into later values ('a') returning collation for (s)", "shop") == [
        ('"aa-x-icu"',)]
    server.stop()
    subprocess.run([binary, "check", "--data", server.data], check=True)
    server.start()


def unpack_format_1(folder):
    subprocess.run(["tar", "--extract", "--file", HERE.parent / "format/1/collations.tar.xz"],
                   cwd=folder, check=True)


def test_database_of_format_1_keeps_its_rules(binary, tmp_path):
    """The folder is what the last release made of tests/format/1/collations.sql."""
    unpack_format_1(tmp_path)
    for _ in range(2):
        with Throngdb(binary, folder=tmp_path) as server:
            assert locale_of(server, "old") == ("C", "C")
            assert server.sql(TRAITS, "old") == [("Bazä", "éßI", False, False, False)]
            assert server.value("select count(*) from tags where tag = 'é'", "old") == 1
            assert server.sql("select s from t where s < 'b' order by s", "old") == [("a",), ("ä",)]
            assert server.value("select count(*) from t where s = repeat('x', 2500)", "old") == 1
            assert server.value("select s from t where shout(s) = 'Ä'", "old") == "ä"
            assert server.value("select less from mixed where s = 'ä'", "old") is True
            assert server.value("select bool_and(indisvalid) from pg_index", "old")
            server.sql("insert into t values ('new', 'new'); delete from t where s = 'new'", "old")
    with Throngdb(binary, folder=tmp_path) as server:
        server.sql("create database fresh locale 'C.UTF-8'")
        assert server.value("select upper('é')", "fresh") == "É"
    subprocess.run([binary, "check", "--data", tmp_path / "data"], check=True)


@pytest.mark.release_only
def test_positions_of_format_1_are_those_of_icu_72(binary, tmp_path, other_icu, monkeypatch):
    unpack_format_1(tmp_path)
    server = Throngdb(binary, folder=tmp_path)
    preloading(monkeypatch, server, other_icu)
    with server:
        assert server.sql("select collation for (s), collation for (last), collation for "
                          "('a'::swedish) from t limit 1", "old") == [
            ('"en-US-x-icu"', '"zu-ZA-x-icu"', '"sv-x-icu"')]


def test_endless_combining_marks_are_refused_where_they_would_take_quadratic_time(server):
    def ordered(count, collation):
        return server.value(rf"""select ('a' || repeat(U&'\0301\0316', {count}))
                                 collate "{collation}" < 'b' || repeat('x', {count})""")

    assert ordered(128, "vi-x-icu") and ordered(40000, "en-x-icu")
    with pytest.raises(psycopg.errors.ProgramLimitExceeded):
        ordered(40000, "vi-x-icu")
