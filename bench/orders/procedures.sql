-- TPC-C's five transactions, at READ COMMITTED. Each returns what its terminal would show.
-- None can deadlock: rows are locked warehouse first, then district, then customers by district or
-- stock by item and warehouse.
CREATE FUNCTION last_name(number integer) RETURNS text LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
  syllables CONSTANT text[] := '{BAR,OUGHT,ABLE,PRI,PRES,ESE,ANTI,CALLY,ATION,EING}';
BEGIN
  RETURN syllables[number / 100 + 1] || syllables[number / 10 % 10 + 1]
      || syllables[number % 10 + 1];
END
$$;

-- The middle one, by first name, of the customers who have this last name.
CREATE FUNCTION customer_named(w integer, d integer, name_number integer) RETURNS integer
LANGUAGE plpgsql STABLE AS $$
DECLARE
  wanted CONSTANT varchar := last_name(name_number);
  namesakes integer[];
BEGIN
  namesakes := ARRAY(SELECT c_id FROM customer
                     WHERE c_w_id = w AND c_d_id = d AND c_last = wanted ORDER BY c_first);
  RETURN namesakes[(cardinality(namesakes) + 1) / 2];
END
$$;

-- The lines are drawn here, because a pgbench script has no loops. If `mistyped`, the last line
-- names an unknown item, and all is rolled back.
CREATE PROCEDURE new_order(
  w integer, d integer, c integer, lines integer, mistyped boolean, warehouses integer,
  items integer, OUT order_id integer, OUT surname varchar, OUT credit char, OUT total numeric,
  OUT item_names varchar[], OUT stock_left integer[], OUT brands text, OUT amounts numeric[])
LANGUAGE plpgsql AS $$
DECLARE
  picks integer[];  -- item * warehouses + supplier - 1, which sorts in the order of locking.
  all_local integer := 1;
  item_id integer;
  supplier integer;
  quantity integer;
  warehouse_tax numeric;
  district_tax numeric;
  discount numeric;
  price numeric;
  amount numeric;
  item_name varchar;
  item_data varchar;
  stock_data varchar;
  remaining integer;
  district_info char(24);
BEGIN
  FOR line IN 1..lines LOOP
    item_id := ((floor(random() * 8192)::integer | (1 + floor(random() * items)::integer)) + 7911)
               % items + 1;
    IF mistyped AND line = lines THEN
      item_id := items + 1;
    END IF;
    supplier := w;
    IF warehouses > 1 AND random() < 0.01 THEN
      supplier := (w + floor(random() * (warehouses - 1))::integer) % warehouses + 1;
      all_local := 0;
    END IF;
    picks[line] := item_id * warehouses + supplier - 1;
  END LOOP;
  picks := ARRAY(SELECT pick FROM unnest(picks) pick ORDER BY pick);

  SELECT w_tax, c_discount, c_last, c_credit INTO STRICT warehouse_tax, discount, surname, credit
  FROM warehouse, customer WHERE w_id = w AND c_w_id = w AND c_d_id = d AND c_id = c;
  UPDATE district SET d_next_o_id = d_next_o_id + 1 WHERE d_w_id = w AND d_id = d
  RETURNING d_next_o_id - 1, d_tax INTO STRICT order_id, district_tax;
  INSERT INTO orders VALUES (w, d, order_id, c, localtimestamp, NULL, lines, all_local);
  INSERT INTO new_order VALUES (w, d, order_id);

  total := 0;
  brands := '';
  FOR line IN 1..lines LOOP
    item_id := picks[line] / warehouses;
    supplier := picks[line] % warehouses + 1;
    quantity := 1 + floor(random() * 10)::integer;
    SELECT i_price, i_name, i_data INTO price, item_name, item_data FROM item WHERE i_id = item_id;
    IF NOT FOUND THEN
      ROLLBACK;
      total := NULL;
      RETURN;
    END IF;
    UPDATE stock
    SET s_quantity = s_quantity - quantity
                     + CASE WHEN s_quantity >= quantity + 10 THEN 0 ELSE 91 END,
        s_ytd = s_ytd + quantity, s_order_cnt = s_order_cnt + 1,
        s_remote_cnt = s_remote_cnt + (supplier <> w)::integer
    WHERE s_w_id = supplier AND s_i_id = item_id
    RETURNING s_quantity, s_data,
              CASE d WHEN 1 THEN s_dist_01 WHEN 2 THEN s_dist_02 WHEN 3 THEN s_dist_03
                     WHEN 4 THEN s_dist_04 WHEN 5 THEN s_dist_05 WHEN 6 THEN s_dist_06
                     WHEN 7 THEN s_dist_07 WHEN 8 THEN s_dist_08 WHEN 9 THEN s_dist_09
                     ELSE s_dist_10 END
    INTO STRICT remaining, stock_data, district_info;
    amount := quantity * price;
    INSERT INTO order_line
    VALUES (w, d, order_id, line, item_id, supplier, NULL, quantity, amount, district_info);
    total := total + amount;
    item_names[line] := item_name;
    stock_left[line] := remaining;
    amounts[line] := amount;
    brands := brands || CASE WHEN item_data LIKE '%ORIGINAL%' AND stock_data LIKE '%ORIGINAL%'
                             THEN 'B' ELSE 'G' END;
  END LOOP;
  total := round(total * (1 - discount) * (1 + warehouse_tax + district_tax), 2);
END
$$;

-- If `c` is 0, the customer is found by name.
CREATE PROCEDURE payment(
  w integer, d integer, customer_w integer, customer_d integer, INOUT c integer,
  name_number integer, cents integer, OUT warehouse_address text, OUT district_address text,
  OUT customer_address text, OUT since timestamp, OUT credit char, OUT credit_limit numeric,
  OUT discount numeric, OUT balance numeric, OUT remarks text)
LANGUAGE plpgsql AS $$
DECLARE
  amount CONSTANT numeric := cents * 0.01;
  warehouse_name varchar;
  district_name varchar;
BEGIN
  IF c = 0 THEN
    c := customer_named(customer_w, customer_d, name_number);
  END IF;
  UPDATE warehouse SET w_ytd = w_ytd + amount WHERE w_id = w
  RETURNING w_name, concat_ws(' ', w_street_1, w_street_2, w_city, w_state, w_zip)
  INTO STRICT warehouse_name, warehouse_address;
  UPDATE district SET d_ytd = d_ytd + amount WHERE d_w_id = w AND d_id = d
  RETURNING d_name, concat_ws(' ', d_street_1, d_street_2, d_city, d_state, d_zip)
  INTO STRICT district_name, district_address;
  UPDATE customer
  SET c_balance = c_balance - amount, c_ytd_payment = c_ytd_payment + amount,
      c_payment_cnt = c_payment_cnt + 1,
      c_data = CASE WHEN c_credit = 'BC'
                    THEN left(concat_ws(' ', c, customer_d, customer_w, d, w, amount, c_data), 500)
                    ELSE c_data END
  WHERE c_w_id = customer_w AND c_d_id = customer_d AND c_id = c
  RETURNING concat_ws(' ', c_first, c_middle, c_last, c_street_1, c_street_2, c_city, c_state,
                      c_zip, c_phone),
            c_since, c_credit, c_credit_lim, c_discount, c_balance,
            CASE WHEN c_credit = 'BC' THEN left(c_data, 200) END
  INTO STRICT customer_address, since, credit, credit_limit, discount, balance, remarks;
  INSERT INTO history VALUES (customer_w, customer_d, c, w, d, localtimestamp, amount,
                              warehouse_name || '    ' || district_name);
END
$$;

-- If `c` is 0, the customer is found by name.
CREATE PROCEDURE order_status(
  w integer, d integer, INOUT c integer, name_number integer, OUT full_name text,
  OUT balance numeric, OUT order_id integer, OUT entered timestamp, OUT carrier integer,
  OUT item_ids integer[], OUT suppliers integer[], OUT quantities integer[], OUT amounts numeric[],
  OUT deliveries timestamp[])
LANGUAGE plpgsql AS $$
BEGIN
  IF c = 0 THEN
    c := customer_named(w, d, name_number);
  END IF;
  SELECT concat_ws(' ', c_first, c_middle, c_last), c_balance INTO STRICT full_name, balance
  FROM customer WHERE c_w_id = w AND c_d_id = d AND c_id = c;
  SELECT o_id, o_entry_d, o_carrier_id INTO STRICT order_id, entered, carrier
  FROM orders WHERE o_w_id = w AND o_d_id = d AND o_c_id = c ORDER BY o_id DESC LIMIT 1;
  SELECT array_agg(ol_i_id), array_agg(ol_supply_w_id), array_agg(ol_quantity),
         array_agg(ol_amount), array_agg(ol_delivery_d)
  INTO item_ids, suppliers, quantities, amounts, deliveries
  FROM order_line WHERE ol_w_id = w AND ol_d_id = d AND ol_o_id = order_id;
END
$$;

-- Delivers the oldest new order of each district that has one.
CREATE PROCEDURE delivery(w integer, carrier integer, OUT order_ids integer[])
LANGUAGE plpgsql AS $$
DECLARE
  order_id integer;
  c integer;
  total numeric;
BEGIN
  FOR d IN 1..10 LOOP
    SELECT no_o_id INTO order_id FROM new_order WHERE no_w_id = w AND no_d_id = d
    ORDER BY no_o_id LIMIT 1 FOR UPDATE;
    order_ids[d] := order_id;
    CONTINUE WHEN order_id IS NULL;
    DELETE FROM new_order WHERE no_w_id = w AND no_d_id = d AND no_o_id = order_id;
    UPDATE orders SET o_carrier_id = carrier WHERE o_w_id = w AND o_d_id = d AND o_id = order_id
    RETURNING o_c_id INTO STRICT c;
    WITH delivered AS (
      UPDATE order_line SET ol_delivery_d = localtimestamp
      WHERE ol_w_id = w AND ol_d_id = d AND ol_o_id = order_id
      RETURNING ol_amount
    )
    SELECT sum(ol_amount) INTO total FROM delivered;
    UPDATE customer SET c_balance = c_balance + total, c_delivery_cnt = c_delivery_cnt + 1
    WHERE c_w_id = w AND c_d_id = d AND c_id = c;
  END LOOP;
END
$$;

-- Counts the items of the district's last 20 orders that are running out.
CREATE PROCEDURE stock_level(w integer, d integer, threshold integer, OUT low_items integer)
LANGUAGE plpgsql AS $$
DECLARE
  next_order integer;
BEGIN
  SELECT d_next_o_id INTO STRICT next_order FROM district WHERE d_w_id = w AND d_id = d;
  SELECT count(DISTINCT s_i_id) INTO low_items
  FROM order_line JOIN stock ON s_w_id = w AND s_i_id = ol_i_id
  WHERE ol_w_id = w AND ol_d_id = d AND ol_o_id >= next_order - 20 AND ol_o_id < next_order
    AND s_quantity < threshold;
END
$$;
