"""node-postgres, postgres.js, Kysely and pg-boss. The steps are in node/check.js."""
from tests.clients.steps import ROOT, Check

check = Check("node")
check.delegate("node", ROOT / "node/check.js")
check.main()
