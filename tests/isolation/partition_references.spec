# ATTACH PARTITION and ADD FOREIGN KEY wait for those who write a partition of the referenced table.
setup {
  create table orders (id int primary key) partition by list (id);
  create table orders_7 partition of orders for values in (7);
  create table orders_8 partition of orders for values in (8);
  insert into orders values (7), (8);
  create table lines (id int references orders deferrable) partition by list (id);
  create table lines_7 (id int);
  create table lines_8 partition of lines for values in (8);
  insert into lines_7 values (7);
  insert into lines values (8);
}
teardown { drop table if exists lines_7, lines_8, lines, orders_7, orders_8, orders; }

session w
setup { begin; }
step delete_7 { delete from orders_7; }
step commit { commit; }

session d
step attach { alter table lines attach partition lines_7 for values in (7); }
step add_key { alter table lines_7 add constraint k foreign key (id) references orders; }
step count { select (select count(*) from orders) as orders, (select count(*) from lines) as lines; }

permutation delete_7 attach commit count
permutation delete_7 add_key commit count
