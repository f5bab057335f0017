"""Format 1 gave built-in functions other oids. What it stored still names the same ones."""

import subprocess

from harness.servers import Throngdb
from tests.format.fixtures import SMALL, unpack


def test_stored_oids_keep_their_meaning(binary, tmp_path):
    unpack(1, "function_oids", tmp_path)
    with Throngdb(binary, *SMALL, folder=tmp_path) as server:
        for _ in range(2):
            for table in ("every_function", "every_operator"):
                assert server.value(f"select count(*) from {table}") > 400
                assert server.sql(f"select * from {table} where target::text <> signature") == []
            assert server.sql("select signature from every_function"
                              " where target = 'lower(text)'::regprocedure") == [("lower(text)",)]
            assert server.value("select job::text from job where id = 1") == (
                '(1,own,||/,"{""(a,\\\\""abs(integer)\\\\"",\\\\""{now,int4in,NULL}\\\\"")"",'
                'NULL}","lower(text)",pg_sleep)')
            server.restart()
        assert server.sql("insert into job (id) values (2) returning run::text, later::text") == [
            ("now", "pg_sleep")]
        assert server.value("select target = 'now'::regproc from names_now")
        assert server.value("select total(id) from job") == 3
        assert server.sql("update job set id = id returning id") == []
    subprocess.run([binary, "check", "--data", server.data], check=True)
