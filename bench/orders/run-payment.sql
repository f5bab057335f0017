\set w :client_id % :warehouses + 1
\set d random(1, 10)
\set remote :warehouses > 1 AND random(1, 100) <= 15
\set customer_w CASE WHEN :remote THEN (:w + random(0, :warehouses - 2)) % :warehouses + 1 \
                     ELSE :w END
\set customer_d CASE WHEN :remote THEN random(1, 10) ELSE :d END
\set c CASE WHEN random(1, 100) <= 60 THEN 0 \
            ELSE ((random(0, 1023) | random(1, :customers)) + 259) % :customers + 1 END
\set name ((random(0, 255) | random(0, :customers / 3 - 1)) + 223) % (:customers / 3)
\set cents random(100, 500000)
CALL payment(:w, :d, :customer_w, :customer_d, :c, :name, :cents,
             NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
