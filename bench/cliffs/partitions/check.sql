-- The rows are spread over all the partitions.
SELECT count(*) = 1000000 AND count(DISTINCT tableoid) = 1000 FROM accounts1000;
