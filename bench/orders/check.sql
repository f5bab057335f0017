-- The numbers of the consistency conditions that do not hold. 1 to 12 are TPC-C's. Its 11 is true
-- only before the first delivery, so here it counts the deliveries. 13 is ours, and covers stock.
WITH line_totals AS (
  SELECT ol_w_id AS w, ol_d_id AS d, ol_o_id AS o, count(*) AS lines,
         count(ol_delivery_d) AS delivered_lines,
         sum(ol_amount) FILTER (WHERE ol_delivery_d IS NOT NULL) AS delivered_amount
  FROM order_line GROUP BY 1, 2, 3
), each_order AS (
  SELECT o_w_id, o_d_id, o_c_id, o_ol_cnt, o_carrier_id, no_o_id, lines, delivered_lines,
         delivered_amount
  FROM orders
  LEFT JOIN line_totals ON w = o_w_id AND d = o_d_id AND o = o_id
  LEFT JOIN new_order ON no_w_id = o_w_id AND no_d_id = o_d_id AND no_o_id = o_id
), each_customer AS (
  SELECT c_balance, c_ytd_payment, coalesce(bought, 0) AS bought, coalesce(paid, 0) AS paid
  FROM customer
  LEFT JOIN (SELECT o_w_id, o_d_id, o_c_id, sum(delivered_amount) AS bought
             FROM each_order GROUP BY 1, 2, 3) purchases
    ON o_w_id = c_w_id AND o_d_id = c_d_id AND o_c_id = c_id
  LEFT JOIN (SELECT h_c_w_id, h_c_d_id, h_c_id, sum(h_amount) AS paid
             FROM history GROUP BY 1, 2, 3) payments
    ON h_c_w_id = c_w_id AND h_c_d_id = c_d_id AND h_c_id = c_id
), each_district AS (
  SELECT * FROM district
  LEFT JOIN (SELECT o_w_id, o_d_id, count(*) AS placed, max(o_id) AS last_order,
                    sum(o_ol_cnt) AS ordered_lines FROM orders GROUP BY 1, 2) o
    ON o_w_id = d_w_id AND o_d_id = d_id
  LEFT JOIN (SELECT no_w_id, no_d_id, count(*) AS waiting, min(no_o_id) AS first_waiting,
                    max(no_o_id) AS last_waiting FROM new_order GROUP BY 1, 2) n
    ON no_w_id = d_w_id AND no_d_id = d_id
  LEFT JOIN (SELECT w, d, sum(lines) AS lines FROM line_totals GROUP BY 1, 2) l
    ON w = d_w_id AND d = d_id
  LEFT JOIN (SELECT h_w_id, h_d_id, sum(h_amount) AS paid FROM history GROUP BY 1, 2) h
    ON h_w_id = d_w_id AND h_d_id = d_id
  LEFT JOIN (SELECT c_w_id, c_d_id, count(*) AS customers, sum(c_delivery_cnt) AS deliveries
             FROM customer GROUP BY 1, 2) c
    ON c_w_id = d_w_id AND c_d_id = d_id
), each_warehouse AS (
  SELECT w_ytd, (SELECT sum(d_ytd) FROM district WHERE d_w_id = w_id) AS districts_ytd, paid
  FROM warehouse
  LEFT JOIN (SELECT h_w_id, sum(h_amount) AS paid FROM history GROUP BY 1) h ON h_w_id = w_id
), sold AS (
  SELECT coalesce(sum(ol_quantity), 0) AS units, count(*) AS lines,
         count(*) FILTER (WHERE ol_supply_w_id <> ol_w_id) AS remote_lines
  FROM order_line WHERE ol_o_id > (SELECT max(c_id) FROM customer)
), conditions (number, holds) AS (
  SELECT 1, every((w_ytd = districts_ytd) IS TRUE) FROM each_warehouse
  UNION ALL SELECT 2, every((d_next_o_id - 1 = last_order
                             AND (waiting IS NULL OR last_waiting = last_order)) IS TRUE)
            FROM each_district
  UNION ALL SELECT 3, every(waiting IS NULL OR waiting = last_waiting - first_waiting + 1)
            FROM each_district
  UNION ALL SELECT 4, every((ordered_lines = lines) IS TRUE) FROM each_district
  UNION ALL SELECT 5, every((o_carrier_id IS NULL) = (no_o_id IS NOT NULL)) FROM each_order
  UNION ALL SELECT 6, every((o_ol_cnt = lines) IS TRUE) FROM each_order
  UNION ALL SELECT 7, every((delivered_lines = CASE WHEN o_carrier_id IS NULL THEN 0 ELSE lines END)
                            IS TRUE) FROM each_order
  UNION ALL SELECT 8, every((w_ytd = paid) IS TRUE) FROM each_warehouse
  UNION ALL SELECT 9, every((d_ytd = paid) IS TRUE) FROM each_district
  UNION ALL SELECT 10, every((c_balance = bought - paid) IS TRUE) FROM each_customer
  UNION ALL SELECT 11, every((placed - coalesce(waiting, 0) = customers * 7 / 10 + deliveries)
                             IS TRUE) FROM each_district
  UNION ALL SELECT 12, every((c_balance + c_ytd_payment = bought) IS TRUE) FROM each_customer
  UNION ALL SELECT 13, (units, lines, remote_lines) = (taken, takings, remote_takings)
            FROM sold, (SELECT sum(s_ytd) AS taken, sum(s_order_cnt) AS takings,
                               sum(s_remote_cnt) AS remote_takings FROM stock) s
)
SELECT number FROM conditions WHERE holds IS NOT TRUE ORDER BY number;
