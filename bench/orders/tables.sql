-- TPC-C's nine tables. keys.sql indexes them once they are loaded. The fill factors leave room for
-- updates in place. Foreign keys are not declared, which TPC-C allows.
CREATE TABLE warehouse (
  w_id integer NOT NULL, w_tax numeric(4, 4), w_ytd numeric(12, 2), w_name varchar(10),
  w_street_1 varchar(20), w_street_2 varchar(20), w_city varchar(20), w_state char(2), w_zip char(9)
) WITH (fillfactor = 10);

CREATE TABLE district (
  d_w_id integer NOT NULL, d_id integer NOT NULL, d_next_o_id integer, d_tax numeric(4, 4),
  d_ytd numeric(12, 2), d_name varchar(10),
  d_street_1 varchar(20), d_street_2 varchar(20), d_city varchar(20), d_state char(2), d_zip char(9)
) WITH (fillfactor = 10);

CREATE TABLE customer (
  c_w_id integer NOT NULL, c_d_id integer NOT NULL, c_id integer NOT NULL, c_payment_cnt integer,
  c_delivery_cnt integer, c_since timestamp, c_credit_lim numeric(12, 2), c_discount numeric(4, 4),
  c_balance numeric(12, 2), c_ytd_payment numeric(12, 2), c_credit char(2),
  c_first varchar(16), c_middle char(2), c_last varchar(16),
  c_street_1 varchar(20), c_street_2 varchar(20), c_city varchar(20), c_state char(2),
  c_zip char(9), c_phone char(16), c_data varchar(500)
) WITH (fillfactor = 85);

CREATE TABLE history (
  h_c_w_id integer, h_c_d_id integer, h_c_id integer, h_w_id integer, h_d_id integer,
  h_date timestamp, h_amount numeric(6, 2), h_data varchar(24)
);

CREATE TABLE orders (
  o_w_id integer NOT NULL, o_d_id integer NOT NULL, o_id integer NOT NULL, o_c_id integer,
  o_entry_d timestamp, o_carrier_id integer, o_ol_cnt integer, o_all_local integer
) WITH (fillfactor = 85);

CREATE TABLE new_order (
  no_w_id integer NOT NULL, no_d_id integer NOT NULL, no_o_id integer NOT NULL
);

CREATE TABLE order_line (
  ol_w_id integer NOT NULL, ol_d_id integer NOT NULL, ol_o_id integer NOT NULL,
  ol_number integer NOT NULL, ol_i_id integer, ol_supply_w_id integer, ol_delivery_d timestamp,
  ol_quantity integer, ol_amount numeric(6, 2), ol_dist_info char(24)
) WITH (fillfactor = 80);

CREATE TABLE item (
  i_id integer NOT NULL, i_im_id integer, i_price numeric(5, 2), i_name varchar(24),
  i_data varchar(50)
);

CREATE TABLE stock (
  s_w_id integer NOT NULL, s_i_id integer NOT NULL, s_quantity integer, s_ytd integer,
  s_order_cnt integer, s_remote_cnt integer,
  s_dist_01 char(24), s_dist_02 char(24), s_dist_03 char(24), s_dist_04 char(24),
  s_dist_05 char(24), s_dist_06 char(24), s_dist_07 char(24), s_dist_08 char(24),
  s_dist_09 char(24), s_dist_10 char(24), s_data varchar(50)
) WITH (fillfactor = 85);
