create table dept (id int primary key, name text, floor int);
create table emp (id int primary key, name text, dept int, boss int, pay numeric);
create index on emp (dept);
insert into dept values (1, 'sales', 1), (2, 'ops', 1), (3, 'lab', null), (4, 'empty', 2);
insert into emp values (1, 'ann', 1, null, 100), (2, 'bob', 1, 1, 50.5), (3, 'cy', 2, 1, 70),
  (4, 'di', 3, 3, null), (5, 'ed', null, 3, 20), (6, 'flo', 9, 5, 20);

-- Every kind, on equal keys and on other conditions.
select e.name, d.name from emp e join dept d on d.id = e.dept order by 1;
select e.name, d.name from emp e left join dept d on d.id = e.dept order by 1;
select e.name, d.name from emp e right join dept d on d.id = e.dept order by 2, 1;
select e.name, d.name from emp e full join dept d on d.id = e.dept order by 1, 2;
select e.name, d.name from emp e left join dept d on d.id > e.dept + 1 order by 1, 2;
select e.name, d.name from emp e right join dept d on d.id < e.dept - 1 order by 1, 2;
select count(*) from emp cross join dept;
select count(*) from emp full join dept on false;

-- A condition in ON keeps the row; the same in WHERE drops it.
select e.name, d.name from emp e left join dept d on d.id = e.dept and d.floor = 1 order by 1;
select e.name, d.name from emp e left join dept d on d.id = e.dept where d.floor = 1 order by 1;
select e.name, d.name from emp e left join dept d on d.id = e.dept and e.pay > 60 order by 1;
select e.name, d.name from emp e full join dept d on d.id = e.dept and e.pay > 60 order by 1, 2;
select e.name from emp e left join dept d on d.id = e.dept where d.id is null order by 1;

-- What is computed on the nullable side becomes null with it.
select d.name, s.one, s.label from dept d
  left join (select dept, 1 as one, coalesce(pay, 0) as label from emp) s on s.dept = d.id order by 1, 3;
select d.name, e, e is null from dept d left join emp e on e.dept = d.id and e.id > 2 order by 1;

-- USING and NATURAL merge their columns.
select * from emp join dept using (id) order by id;
select id, emp.id, dept.id from emp full join dept using (id) order by 1;
select * from (values (1, 'a'), (2, 'b')) l (k, x) natural full join (values (2.0, 'c'), (3.5, 'd')) r (k, y) order by 1;
select j.* from (emp join dept using (id)) j (a, b, c) order by a limit 2;
select u.id from emp join dept using (id) as u order by 1;

-- Nested outer joins.
select e.name, b.name, d.name from emp e left join (emp b join dept d on d.id = b.dept) on b.id = e.boss order by 1;
select e.name, b.name, d.name from emp e left join emp b on b.id = e.boss left join dept d on d.id = coalesce(b.dept, 4) order by 1;
select d.name, e.name, b.name from dept d full join (emp e full join emp b on b.id = e.boss) on d.id = e.dept order by 1, 2, 3;

-- LATERAL.
select d.name, top.name from dept d,
  lateral (select name from emp where dept = d.id order by pay desc nulls last limit 1) top order by 1;
select d.name, s.total from dept d
  left join lateral (select sum(pay) as total from emp where dept = d.id having count(*) > 0) s on true order by 1;
select d.id, n from dept d, generate_series(1, d.floor) n order by 1, 2;
select d.id, x.a, y.b from dept d, lateral (values (d.id * 2), (d.floor)) x (a), lateral (select x.a + d.id as b) y order by 1, 2;
select * from emp e right join lateral (select e.id) s on true;

-- Keys of different types, and nulls, which match nothing.
select count(*) from (values (1::int2), (null)) a (x) join (values (1::int8), (null)) b (y) on x = y;
select count(*) from (values (1.0), (2.50)) a (x) join (values (1), (2.5)) b (y) on x = y;
select count(*) from (values ('a  '::char(3))) a (x) join (values ('a'::char(1))) b (y) on x = y;
select count(*) from (values (0.0::float8), ('NaN')) a (x) join (values ('-0'::float8), ('NaN')) b (y) on x = y;
select count(*) from emp a join emp b on a.dept is not distinct from b.dept;

select id from emp, dept;
select * from emp, emp;
select * from emp join dept using (floor);
