create table sale (id int primary key, shop text, item text, qty int, price numeric(6,2));
insert into sale values (1, 'n', 'tea', 2, 1.50), (2, 'n', 'tea', 2, 1.75), (3, 'n', 'jam', null, 3),
  (4, 's', 'jam', 5, null), (5, null, 'tea', 1, 1.50), (6, null, null, 7, 9.99);

select count(*), count(qty), sum(qty), avg(qty), min(item), max(price), sum(price) from sale;
select count(*), count(qty), sum(qty), min(item), array_agg(id), bool_and(qty > 0) from sale where false;
select shop, count(*) from sale where false group by shop;
select shop, count(*), sum(qty * price) from sale group by shop order by shop;
select shop, item, count(*) from sale group by 1, item order by 1, 2;
select upper(shop) as u, count(*) from sale group by u order by u;
select qty % 2 + 1, count(*) from sale group by qty % 2 order by 1;
select id, item, count(*) from sale group by id order by id limit 2;
select shop from sale group by shop having sum(qty) > 4 order by max(id) desc;
select 1 from sale having count(*) > 5;
select 1 from sale where false having true;
select count(*) from sale group by ();

select count(distinct item), sum(distinct qty), count(distinct (shop, item)), count(*) filter (where qty > 1) from sale;
select shop, string_agg(item, ',' order by id desc), array_agg(distinct qty order by qty desc),
  array_agg(qty order by price nulls first) filter (where id <> 2) from sale group by shop order by shop;
select percentile_cont(0.5) within group (order by qty), percentile_disc(0.5) within group (order by qty desc),
  mode() within group (order by item) from sale;
select shop, json_agg(item order by id), jsonb_object_agg(id, qty) from sale group by shop order by shop;
select min(id), max(id) from sale where id > 2;
select max(id) from sale where id > 99;
select sum(n) from (select sum(qty) as n from sale group by item) s;

select distinct shop from sale order by shop desc;
select distinct shop, item from sale order by 1, 2;
select distinct on (shop) shop, id from sale order by shop, price desc nulls last;
select distinct count(*) from sale group by item order by 1;
select count(*) from (select distinct x from (values (1.0), (1.00), (null), (null)) v (x)) s;

select id from sale order by qty desc, id limit 3 offset 1;
select id from sale order by id limit null offset null;
select qty from sale order by qty fetch first 2 rows with ties;
select id from sale order by shop nulls first, price desc nulls last, id;
select id from sale limit -1;
select id from sale offset -1;

select item, count(*) from sale;
select sum(count(*)) from sale;
select id from sale where count(*) > 1;
select distinct shop from sale order by id;
select distinct on (shop) id from sale order by id;
select '{}'::json as j from sale group by j;

-- Sorting follows the collation.
create table word (w text collate "und-x-icu", padded char(3) collate "und-x-icu");
insert into word values ('b', 'b'), ('A', 'A'), ('a', 'a'), ('é', 'é'), ('Z', 'Z');
select w, rank() over (order by padded desc), greatest(w, 'c'), least(w collate "C", 'c') from word order by w;
select string_agg(w, '' order by w), string_agg(w, '' order by w collate "C") from word;
