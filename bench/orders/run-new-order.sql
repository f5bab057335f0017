\set w :client_id % :warehouses + 1
\set d random(1, 10)
\set c ((random(0, 1023) | random(1, :customers)) + 259) % :customers + 1
\set lines random(5, 15)
\set mistyped random(1, 100) = 1
CALL new_order(:w, :d, :c, :lines, :mistyped, :warehouses, :items,
               NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
