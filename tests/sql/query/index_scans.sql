create table t (id int primary key, a int, b text, c numeric);
insert into t select n, nullif(n % 50, 0), nullif(chr(97 + n % 7) || n % 3, 'a0'), n / 4.0 from generate_series(1, 2000) n;
create index t_ab on t (a, b desc);
create index t_c on t (c desc nulls last) where a < 10;
create index t_upper on t (upper(b));
analyze t;

select id from t where id = 7 or id = 1999 or id = 7 order by id;
select id from t where id in (5, null, 3, 5, 99999) order by id desc;
select id from t where id > 1997;
select id from t where id >= 3 and id < 5.5 and id > 1;
select id from t where id = 5000000000 or id = null;
select count(*) from t where id between 10 and 5;
select count(*) from t where a is null;
select count(*) from t where a > 47;
select count(*) from t where a < 2;
select b, count(*) from t where a = 3 and b > 'e' group by b order by b;
select b, count(*) from t where a = 21 and b <= 'b0' group by b order by b;
select count(*) from t where a = 21 and b is null;
select a, b from t where a in (2, 1) and b in ('g2', 'b1') order by a desc, b;
select a, b from t order by a, b desc limit 3;
select a, b from t order by a desc, b limit 3;
select c from t where a < 10 and c < 3 order by c desc nulls last limit 4;
select count(*) from t where upper(b) = 'C1';
select count(*) from t where upper(b) like 'C%';
select count(*) from t where id < 10 or a = 5;
select min(a), max(a), min(upper(b)) from t;

-- An entry that an update has left behind does not give its row twice, or under the old key.
begin;
update t set a = 100 where id = 1;
update t set a = 1 where id = 1;
update t set a = 101 where id = 51;
select id from t where a in (1, 100, 101) and id < 120 order by a, id;
update t set a = 20 where id = 2;
select id from t where a < 10 and c < 1 order by c desc nulls last;
-- A statement does not meet the rows that it has moved ahead of itself.
update t set id = id + 5000 where id > 1995 returning id;
rollback;
select id from t where a in (1, 100, 101) and id < 120 order by a, id;
