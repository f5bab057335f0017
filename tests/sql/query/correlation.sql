-- What reads an outer row is computed again for each.
select n, (with c as (select n k) select a.k + b.k from c a, c b) from generate_series(1, 3) n;
select n, (with c as materialized (select n) select * from c) from generate_series(1, 3) n;
select * from generate_series(1, 3) n,
  lateral (with c as materialized (select k from (select n k) v) select * from c) l;
select n, (with c as materialized (select n), d as materialized (table c) select (table d))
from generate_series(1, 3) n;
select n, array(with recursive r (k) as (select n union all select k + 1 from r where k < 3) table r)
from generate_series(1, 3) n;
select n, (with c as materialized (select sum(n)) table c) from generate_series(1, 3) n group by n
order by n;
with recursive r (k) as (
  select 1 union all (with c as materialized (table r) select k + 1 from c where k < 3))
table r;

-- A subquery in GROUP BY is matched with the same one in the select list, whatever it holds.
create table pet (id int primary key);
insert into pet values (1);
create table toy (pet_id int, label text);
insert into toy values (1, 'ball');
select (select p.id from toy t join pet p on p.id = t.pet_id where t.label = toy.label), count(*)
from toy group by (select p.id from toy t join pet p on p.id = t.pet_id where t.label = toy.label);
select (select p.id from toy t left join pet p on p.id = t.pet_id where t.label = toy.label)
from toy group by (select p.id from toy t join pet p on p.id = t.pet_id where t.label = toy.label);
select (with w as (select pet_id) select * from w union select 1) from toy
group by (with w as (select pet_id) select * from w union select 1);
select (with w as (select pet_id) select * from w union select 1) from toy
group by (with w as (select pet_id + 1) select * from w union select 1);
select (select rank() over (order by g) from generate_series(1, pet_id) g, (values (1)) v) from toy
group by (select rank() over (order by g) from generate_series(1, pet_id) g, (values (1)) v);
select distinct (select x from (select label x) v) from toy order by (select x from (select label x) v);
