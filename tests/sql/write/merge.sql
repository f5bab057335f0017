\set VERBOSITY default
create table stock (item text primary key, qty int not null check (qty >= 0), note text default 'new');
create table delta (item text, qty int);
insert into stock values ('tea', 5, 'old'), ('jam', 2, 'old'), ('egg', 1, 'old');
insert into delta values ('tea', 3), ('jam', -2), ('oil', 4), ('fig', 0), ('egg', 0);

merge into stock s using delta d on s.item = d.item
  when matched and d.qty = 0 then do nothing
  when matched and s.qty + d.qty = 0 then delete
  when matched then update set qty = s.qty + d.qty, note = default
  when not matched and d.qty > 0 then insert (item, qty) values (d.item, d.qty);
select * from stock order by item;

with source as (select 'tea' as item) merge into stock using source on stock.item = source.item and qty > 100
  when not matched then insert values ('tea2', (select count(*) from stock));
merge into stock using (values ('tea'), ('tea')) v (item) on stock.item = v.item when matched then update set qty = 0;
merge into stock using (values ('nut'), ('nut')) v (item) on stock.item = v.item when not matched then insert values (v.item, 1);
merge into stock using delta on stock.item = delta.item when matched then update set qty = -1;
merge into stock using (select 1 where false) v on true when matched then delete;
merge into stock using delta on true when matched then delete when matched then do nothing;
merge into stock using delta on false when not matched then insert values (stock.item, 1);
select * from stock order by item;
