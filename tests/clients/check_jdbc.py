"""The JDBC driver, which needs a TCP address in PGHOST. The steps are in JdbcCheck.java."""
import os

from tests.clients.steps import ROOT, Check

check = Check("jdbc")
driver = os.environ.get("JDBC_JAR", "/usr/share/java/postgresql.jar")
check.delegate(
    "java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", driver, ROOT / "JdbcCheck.java"
)
check.main()
