-- The initial population. TPC-C has 100,000 items, and 3,000 customers in each district.
CREATE FUNCTION uniform(low integer, high integer) RETURNS integer LANGUAGE sql AS $$
  SELECT low + floor(random() * (high - low + 1))::integer
$$;

CREATE FUNCTION letters(shortest integer, longest integer) RETURNS text LANGUAGE sql AS $$
  SELECT rpad('', uniform(shortest, longest), md5(random()::text))
$$;

CREATE FUNCTION zip_code() RETURNS text LANGUAGE sql AS $$
  SELECT lpad(uniform(0, 9999)::text, 4, '0') || '11111'
$$;

CREATE FUNCTION description() RETURNS text LANGUAGE sql AS $$
  SELECT CASE WHEN random() < 0.1 THEN letters(9, 21) || 'ORIGINAL' || letters(9, 21)
              ELSE letters(26, 50) END
$$;

CREATE PROCEDURE populate(warehouses integer, items integer, customers integer)
LANGUAGE plpgsql AS $$
DECLARE
  names CONSTANT integer := customers / 3;
  delivered CONSTANT integer := customers * 7 / 10;
BEGIN
  INSERT INTO item
  SELECT i, uniform(1, 10000), uniform(100, 10000) * 0.01, letters(14, 24), description()
  FROM generate_series(1, items) i;

  FOR w IN 1..warehouses LOOP
    INSERT INTO warehouse
    VALUES (w, uniform(0, 2000) * 0.0001, 100 * customers, letters(6, 10), letters(10, 20),
            letters(10, 20), letters(10, 20), letters(2, 2), zip_code());

    -- One digest for the ten districts' texts, which are most of what there is to load.
    INSERT INTO stock
    SELECT w, i, uniform(10, 100), 0, 0, 0, substr(t, 1, 24), substr(t, 2, 24), substr(t, 3, 24),
           substr(t, 4, 24), substr(t, 5, 24), substr(t, 6, 24), substr(t, 7, 24),
           substr(t, 8, 24), substr(t, 9, 24), substr(t, 10, 24), description()
    FROM (SELECT i, letters(33, 33) AS t FROM generate_series(1, items) i) texts;

    FOR d IN 1..10 LOOP
      INSERT INTO district
      VALUES (w, d, customers + 1, uniform(0, 2000) * 0.0001, 10 * customers, letters(6, 10),
              letters(10, 20), letters(10, 20), letters(10, 20), letters(2, 2), zip_code());

      INSERT INTO customer
      SELECT w, d, c, 1, 0, localtimestamp, 50000, uniform(0, 5000) * 0.0001, -10, 10,
             CASE WHEN random() < 0.1 THEN 'BC' ELSE 'GC' END, letters(8, 16), 'OE',
             last_name(CASE WHEN c <= names THEN c - 1
                            ELSE ((uniform(0, 255) | uniform(0, names - 1)) + 157) % names END),
             letters(10, 20), letters(10, 20), letters(10, 20), letters(2, 2), zip_code(),
             uniform(10000000, 99999999)::text || uniform(10000000, 99999999)::text,
             letters(300, 500)
      FROM generate_series(1, customers) c;

      INSERT INTO history
      SELECT w, d, c, w, d, localtimestamp, 10, letters(12, 24)
      FROM generate_series(1, customers) c;

      INSERT INTO new_order SELECT w, d, o FROM generate_series(delivered + 1, customers) o;

      WITH shuffled AS (
        SELECT row_number() OVER (ORDER BY place)::integer AS o, c
        FROM (SELECT c, random() AS place FROM generate_series(1, customers) c) places
      ), placed AS (
        INSERT INTO orders
        SELECT w, d, o, c, localtimestamp, CASE WHEN o <= delivered THEN uniform(1, 10) END,
               uniform(5, 15), 1
        FROM shuffled
        RETURNING o_id, o_ol_cnt
      )
      INSERT INTO order_line
      SELECT w, d, o_id, line, uniform(1, items), w,
             CASE WHEN o_id <= delivered THEN localtimestamp END, 5,
             CASE WHEN o_id <= delivered THEN 0 ELSE uniform(1, 999999) * 0.01 END, letters(24, 24)
      FROM placed, generate_series(1, o_ol_cnt) line;
    END LOOP;
  END LOOP;
END
$$;
