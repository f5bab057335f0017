\set w :client_id % :warehouses + 1
\set d random(1, 10)
\set c CASE WHEN random(1, 100) <= 60 THEN 0 \
            ELSE ((random(0, 1023) | random(1, :customers)) + 259) % :customers + 1 END
\set name ((random(0, 255) | random(0, :customers / 3 - 1)) + 223) % (:customers / 3)
CALL order_status(:w, :d, :c, :name, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
