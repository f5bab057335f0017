-- Read one row by its key. 64 clients; calm: -D partitions=1, hard: -D partitions=1000.
\set id random(0, 999999)
\if :partitions = 1
SELECT balance FROM accounts1 WHERE id = :id \gset
\else
SELECT balance FROM accounts1000 WHERE id = :id \gset
\endif
