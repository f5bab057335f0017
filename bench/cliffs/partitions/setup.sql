-- The same million rows in one table, and in 1,000 partitions.
CREATE TABLE accounts1 (id int PRIMARY KEY, balance bigint NOT NULL);
CREATE TABLE accounts1000 (LIKE accounts1 INCLUDING ALL) PARTITION BY RANGE (id);
DO $$ BEGIN FOR i IN 0..999 LOOP
  EXECUTE format('CREATE TABLE part%s PARTITION OF accounts1000 FOR VALUES FROM (%s) TO (%s)',
                 i, i * 1000, (i + 1) * 1000); END LOOP; END $$;
INSERT INTO accounts1 SELECT i, i FROM generate_series(0, 999999) AS i;
INSERT INTO accounts1000 SELECT * FROM accounts1;
VACUUM ANALYZE accounts1, accounts1000;
