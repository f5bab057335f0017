"""node-postgres, postgres.js and Kysely. The steps are in node/check.js."""
from tests.clients.steps import ROOT, Check

check = Check("node")
check.delegate("node", ROOT / "node/check.js")
check.main()
