"""The system relations, psql's describe commands and pg_dump show library.sql and programs.sql as
PostgreSQL 15 shows them, and a dump of either server loads into the other."""

import difflib
import re
import subprocess
from pathlib import Path

import pytest

from harness.installations import POSTGRES_15, installed

LIBRARY = "".join(Path(__file__).with_name(name).read_text()
                  for name in ("library.sql", "programs.sql"))
DATABASE = "library"
SCHEMAS = "('public', 'archive', 'Odd Schema', 'code')"
OWN = f"(select oid from pg_namespace where nspname in {SCHEMAS})"
RELATIONS = f"(select oid from pg_class where relnamespace in {OWN})"
ROUTINES = f"(select oid from pg_proc where pronamespace in {OWN})"
# PostgreSQL repeats a foreign key for each partition that it refers to, and its
# referential_constraints has a second, empty row for a partition's copy of one.
SURPLUS_ROW = re.compile(r"remark_event_day_region_fkey\d|event_member_fkey\|\(null\)|^\(\d+ rows")
VERSIONS = [pytest.param(each, id=each.version()) for each in installed()]

# Each view of information_schema, and the first word of the name of its schema column.
STANDARD_VIEWS = {
    "attributes": "udt", "check_constraints": "constraint", "column_domain_usage": "table",
    "column_privileges": "table", "column_udt_usage": "table", "columns": "table",
    "constraint_column_usage": "table", "constraint_table_usage": "table",
    "domain_constraints": "domain", "domains": "domain", "element_types": "object",
    "key_column_usage": "table", "referential_constraints": "constraint", "sequences": "sequence",
    "table_constraints": "table", "table_privileges": "table", "tables": "table",
    "triggers": "trigger", "triggered_update_columns": "trigger",
    "usage_privileges": "object", "view_column_usage": "view", "view_table_usage": "view",
    "views": "table"}

QUERIES = [
    *(f"select * from information_schema.{view} where {prefix}_schema in {SCHEMAS}"
      for view, prefix in STANDARD_VIEWS.items()),
    *(f"select * from {view} where schemaname in {SCHEMAS}"
      for view in ["pg_tables", "pg_views", "pg_matviews", "pg_indexes", "pg_sequences"]),
    f"select * from information_schema.schemata where schema_name in {SCHEMAS}",
    "select * from information_schema.character_sets",
    "select * from information_schema.applicable_roles where grantee in ('reader', 'writer')",
    "select groname, grolist::regrole[] from pg_group where groname in ('reader', 'writer')",
    "select oid::regclass, reltype::regtype, relowner::regrole, relam, relhasindex, relkind,"
    " relpersistence, relnatts, relchecks, relhasrules, relhastriggers, relreplident, relacl,"
    " relrowsecurity, relforcerowsecurity, pg_relation_is_updatable(oid, true),"
    " relhassubclass, relispartition, relispopulated, pg_get_expr(relpartbound, oid),"
    " reloptions, pg_relation_is_updatable(oid, false), obj_description(oid, 'pg_class')"
    f" from pg_class where relnamespace in {OWN}",
    "select attrelid::regclass, attname, attnum, format_type(atttypid, atttypmod), attlen,"
    " attndims, attbyval, attalign, attstorage, attnotnull, atthasdef, attidentity, attgenerated,"
    " attcollation::regcollation, attacl, col_description(attrelid, attnum) from pg_attribute"
    " where not attisdropped and attrelid in (select oid from pg_class where relkind in"
    f" ('r', 'v', 'c', 'p', 'm') and relnamespace in {OWN})",
    "select adrelid::regclass, adnum, pg_get_expr(adbin, adrelid),"
    f" pg_get_expr(adbin, adrelid, true) from pg_attrdef where adrelid in {RELATIONS}",
    "select indexrelid::regclass, indnatts, indnkeyatts, indisunique, indisprimary, indimmediate,"
    " indisclustered, indkey, indoption, pg_get_expr(indexprs, indrelid),"
    " case when indexrelid <> 'code.member_login_key'::regclass"
    " then indclass end,"
    " pg_get_expr(indpred, indrelid), pg_get_indexdef(indexrelid, 1, true),"
    " pg_get_indexdef(indexrelid, 2, false), pg_index_column_has_property(indexrelid, 2, 'desc')"
    f" from pg_index where indrelid in {RELATIONS}",
    "select conname, contype, condeferrable, condeferred, convalidated, conrelid::regclass,"
    " contypid::regtype, conindid::regclass, confrelid::regclass, confupdtype, confdeltype,"
    " confmatchtype, connoinherit, conkey, confkey, pg_get_constraintdef(oid),"
    f" pg_get_constraintdef(oid, true) from pg_constraint where connamespace in {OWN}",
    "select oid::regtype, typname, typlen, typbyval, typtype, typcategory, typrelid::regclass,"
    " typelem::regtype, typarray::regtype, typinput, typoutput, typreceive, typsend, typalign,"
    " typstorage, typnotnull, typbasetype::regtype, typtypmod, typndims, typcollation, typdefault,"
    f" typacl from pg_type where typnamespace in {OWN}",
    "select typname, typlen, typbyval, typtype, typcategory, typispreferred, typdelim, typelem,"
    " typarray, typinput, typreceive, typalign, typstorage, typcollation, format_type(oid, null),"
    " format_type(oid, -1) from pg_type"
    " where oid < 16384"
    " and oid in (select atttypid from pg_attribute where attrelid = 'every_type'::regclass)",
    "select enumtypid::regtype, enumsortorder, enumlabel from pg_enum",
    "select objid::regclass, refobjid::regclass, refobjsubid, deptype from pg_depend"
    " where classid = 'pg_class'::regclass and refclassid = classid"
    " and deptype <> 'S' and objid <> refobjid"
    f" and objid in {RELATIONS}",
    "select pg_get_serial_sequence('book', 'id'), pg_get_serial_sequence('author', 'id'),"
    " pg_get_serial_sequence('book', 'ticket'), to_regclass('edition'), to_regtype('int[]'),"
    """ to_regclass('"Odd Schema".select'), 'archive.score'::regtype, 'array_in'::regproc""",
    "select r, has_table_privilege(r, 'book', 'select with grant option'),"
    " has_column_privilege(r, 'book', 'title', 'update'), has_type_privilege(r, 'mood', 'usage'),"
    " has_any_column_privilege(r, 'book', 'references'), pg_has_role(r, 'reader', 'member'),"
    " has_schema_privilege(r, 'archive', 'create'), has_sequence_privilege(r, 'ticket', 'usage')"
    " from unnest('{postgres,reader,writer}'::name[]) r",
    "select grantee::regrole, privilege_type, is_grantable from pg_class, aclexplode(relacl)"
    " where relname = 'book'",
    "select relkind, (select count(*) from information_schema.columns where table_name = relname),"
    " (select typtype from pg_type where typname = relname) from pg_class"
    " where relname = any ('{book,cheap,select,ticket,book_hash}')",
    "select relname from pg_class where relname = 'edition'",
    "select oid::regprocedure, oid::regproc, proowner::regrole, procost, prorows,"
    " provariadic::regtype, prokind, prosecdef, proleakproof, proisstrict, proretset, provolatile,"
    " proparallel, pronargs, pronargdefaults, prorettype::regtype, proargtypes::regtype[],"
    " proallargtypes::regtype[], proargmodes, proargnames, pg_get_expr(proargdefaults, 0), prosrc,"
    " proconfig, proacl, case when prokind <> 'a' then pg_get_functiondef(oid) end,"
    " pg_function_is_visible(oid),"
    f" has_function_privilege('reader', oid, 'execute') from pg_proc where oid in {ROUTINES}",
    "select routine_name, routine_type, data_type, type_udt_name, routine_body, routine_definition,"
    " external_language, is_deterministic, is_null_call, security_type, parameter_mode,"
    " parameter_name, ordinal_position, udt, parameter_default from information_schema.routines"
    " left join (select specific_name, parameter_mode, parameter_name, ordinal_position,"
    " udt_name as udt, parameter_default from information_schema.parameters) p"
    f" using (specific_name) where substring(specific_name from '[0-9]+$')::oid in {ROUTINES}",
    "select grantor, grantee, routine_name, privilege_type, is_grantable"
    " from information_schema.routine_privileges where routine_name in ('split', 'visit')",
    "select tgrelid::regclass, tgname, tgparentid <> 0, tgfoid::regproc, tgtype, tgenabled,"
    " tgconstrrelid::regclass, tgdeferrable, tginitdeferred, tgnargs, tgattr, tgargs, tgoldtable,"
    " pg_get_triggerdef(oid), pg_get_triggerdef(oid, true) from pg_trigger where not tgisinternal",
    "select inhrelid::regclass, inhparent::regclass, inhseqno from pg_inherits",
    "select partrelid::regclass, partstrat, partnatts, partdefid::regclass, partattrs,"
    " partcollation, pg_get_expr(partexprs, partrelid), pg_get_partkeydef(partrelid)"
    " from pg_partitioned_table",
    "select *, pg_partition_root(relid) from pg_partition_tree('code.event')",
    "select extname, extowner::regrole, extnamespace::regnamespace, extversion"
    " from pg_extension where extname <> 'pg_stat_statements'",
    "select * from pg_get_keywords()",
    "select * from pg_timezone_names where name in ('UTC', 'Asia/Kolkata', 'America/Lima')",
]

COMMANDS = [
    r"\d", r"\d public.*", r"\d+ public.*", r"\d+ archive.*", r'\d+ "Odd Schema".*', r"\dt *k",
    r"\di", r"\dv", r"\ds archive.*", r"\dm", r"\dE", r"\dP", r"\dn+", r"\dT", r"\dT+ mood",
    r"\dD+", r"\dD archive.*", r"\dp", r"\dp archive.*", r"\ddp", r"\dd", r"\df", r"\df+", r"\da",
    r"\do", r"\dO", r"\dc", r"\dy", r"\des", r"\det", r"\deu", r"\dew", r"\dl", r"\dRp", r"\dRs",
    r"\dX", r"\db", r"\du+ reader", r"\du writer", r"\drds", r"\l library", r"\sv totals",
    r"\df pg_catalog.md5", r"\dconfig max_index_keys",
    r"\d code.*", r"\d+ code.*", r"\df code.twice", r"\df+ code.(s|m|v|n|t|r|he)*", r"\dft code.*",
    r"\dfp code.*", r"\df code.twice integer", r"\sf code.split", r"\sf+ code.twice(text, text)",
    r"\sf code.regulars", r"\sf code.visit", r"\dx citext", r"\dm code.*", r"\dP code.*",
    r"\dPn code.*", r"\dPi code.*", r"\di code.*", r"\dt code.*", r"\dp code.*", r"\dd code.*"]


def run(server, database, program, *arguments, script="", version=POSTGRES_15):
    done = subprocess.run([version.program(program), *arguments], input=script, text=True,
                          env=server.environment(database) | {"PGTZ": "UTC"}, check=False,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.returncode == 0, done.stdout
    return done.stdout


def psql(server, script, database=DATABASE, version=POSTGRES_15):
    return run(server, database, "psql", "-XqA", "--set=ON_ERROR_STOP=1", "--pset=null=(null)",
               script=script, version=version)


def dump(server, database, version):
    """Without the random key of a dump, and the column option that PostgreSQL 15 gives itself."""
    text = run(server, database, "pg_dump", version=version)
    return re.sub(r"(?m)^(\\(un)?restrict |-- Dumped from|ALTER .* SET \(pg_attver=).*\n", "", text)


def without_oids(text):
    return re.sub(r"\d+_\d+(?=_\d+_not_null)|\d+(?='::oid|\|ROUTINE)", "", text)


def assert_same(actual, expected):
    difference = "\n".join(difflib.unified_diff(expected.split("\n"), actual.split("\n"), n=1))
    if difference:
        pytest.fail(difference, pytrace=False)


@pytest.fixture(scope="module")
def libraries(servers):
    for server in servers:
        psql(server, "create role reader; create role writer in role reader;"
                     f"create database {DATABASE} template template0 locale 'C';", "postgres")
        psql(server, LIBRARY + "analyze;")
    return servers


def test_system_relations_have_postgresqls_columns(libraries):
    postgres, ours = libraries
    names = ours.sql("select oid::regclass::text from pg_class"
                     " where oid < 16384 and relname not like 'throngdb%'")
    assert len(names) > 100
    with postgres.connect() as oracle, ours.connect() as subject:
        oracle.execute("create extension pg_stat_statements")

        def columns(connection, name):
            described = connection.execute(f"select * from {name} limit 0").description
            return [(column.name, column.type_code) for column in described
                    if column.name != "attmissingval"]  # An anyarray in PostgreSQL.

        for (name,) in names:
            assert columns(subject, name) == columns(oracle, name), name


@pytest.mark.parametrize("query", QUERIES, ids=lambda query: query[:60])
def test_rows(libraries, query):
    def sorted_rows(server):
        text = psql(server, query)
        assert "(0 rows)" not in text
        lines = without_oids(text).splitlines()
        return "\n".join(sorted(line for line in lines if not SURPLUS_ROW.search(line)))

    expected, actual = map(sorted_rows, libraries)
    assert_same(actual, expected)


@pytest.mark.parametrize("version", VERSIONS)
def test_describe(libraries, version):
    script = "".join(f"\\echo '{command[1:]}'\n{command}\n" for command in COMMANDS)
    expected, actual = (without_oids(psql(server, script, version=version))
                        for server in libraries)
    assert_same(actual, expected)


@pytest.mark.parametrize("version", VERSIONS)
def test_way_in_and_way_back(libraries, version):
    postgres, ours = libraries
    original = dump(postgres, DATABASE, version)
    assert_same(dump(ours, DATABASE, version), original)

    with ours.scratch_database() as moved, postgres.scratch_database() as returned:
        psql(ours, run(postgres, DATABASE, "pg_dump", version=version), moved, version)
        way_back = dump(ours, moved, version)
        assert_same(way_back, original)
        psql(postgres, way_back.replace("SET transaction_timeout = 0;", ""), returned, version)
        assert_same(dump(postgres, returned, version), original)


@pytest.mark.parametrize("version", VERSIONS)
def test_archives_replace_what_is_there(libraries, version, tmp_path):
    def restore(source, source_database, target, database, *flags):
        archive = tmp_path / "archive"
        run(source, source_database, "pg_dump", "-Fc", "-f", archive, version=version)
        done = subprocess.run([version.program("pg_restore"), "-d", database, *flags, archive],
                              env=target.environment(database), text=True, capture_output=True,
                              check=False)
        return [line for line in done.stderr.splitlines()
                if "error:" in line and "transaction_timeout" not in line]

    postgres, ours = libraries
    original = dump(postgres, DATABASE, version)
    with ours.scratch_database() as moved, postgres.scratch_database() as returned:
        assert restore(postgres, DATABASE, ours, moved, "--jobs=2") == []
        assert restore(ours, moved, postgres, returned) == []
        # --clean also tries to drop the keys that partitions inherit, which both refuse.
        refused = restore(ours, moved, postgres, returned, "--clean")
        assert restore(postgres, DATABASE, ours, moved, "--clean") == refused
        assert_same(dump(ours, moved, version), original)
        assert_same(dump(postgres, returned, version), original)


def test_members_of_an_extension(libraries):
    expected, actual = (sorted(psql(server, r"\dx+ uuid-ossp").splitlines())
                        for server in libraries)
    assert actual == expected
