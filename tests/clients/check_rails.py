"""Rails's Active Record: migrations, schema dump, fixtures, upserts. The steps are in rails.rb."""
from tests.clients.steps import ROOT, Check

check = Check("rails")
check.delegate("ruby", ROOT / "rails.rb")
check.main()
