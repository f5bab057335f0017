\set w :client_id % :warehouses + 1
\set carrier random(1, 10)
CALL delivery(:w, :carrier, NULL);
