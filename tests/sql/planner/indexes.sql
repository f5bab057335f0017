-- Rows read through indexes are those that a scan of the table gives.
create table t (id int primary key, g int, n int, s text, v varchar(10), f bool, m numeric);
insert into t
  select i, i % 50, nullif(i % 7, 0), 'k' || i, 'V' || i % 100, i % 97 = 0, i / 4.0
  from generate_series(1, 1000) i;
create index on t (g, n desc);
create index on t (n nulls first, id);
create index on t (s);
create index on t (lower(v));
create index on t (id) where f;
create index on t (g) where m > 245;
create index on t ((m + 1));

select id from t where id = 5::bigint;
select id from t where id = 5.0;
select id from t where id = 5.5;
select id from t where id = 5000000000;
select id from t where id = null;
select id from t where 998 < id order by id;
select id from t where id between 10 and 12 and id > 10 order by id desc;
select id from t where id in (7, 3, 3, null, 2000) order by id;
select id from t where id = any ('{}'::int[]);
select id from t where id = 3 or s = 'k3' or s = 'k4' order by id;
select id from t where g = 1 and (n = 1 or n is null) order by id;
select id, n from t where g = 2 and n > 4 order by n desc, id;
select n from t where g = 2 order by n desc limit 4;
select n from t where g = 2 order by n limit 4;
select n from t where g = 2 order by n desc nulls last limit 4;
select g, n from t where g in (4, 3) and n <= 1 order by g desc, n limit 5;
select n, id from t order by n nulls first, id limit 2;
select n, id from t order by n desc nulls last, id desc limit 2;
select n, id from t order by n, id limit 2;
select n, id from t where (n, id) > (1, 990) order by n, id limit 3;
select n, id from t where (n, id) <= (2, 9) order by n desc, id desc limit 3;
select s from t where s like 'k99%' order by s;
select s from t where s like '%999' order by s;
select s from t where s like 'k1_' order by s limit 2;
select s from t where s like 'k\1';
select count(*) from t where lower(v) = 'v7';
select id from t where m + 1 = 2;
select id from t where m + 2 = 3;
select id from t where f and id < 200 order by id;
select id from t where g = 40 and m > 246;
select id from t where g = 40 and m > 230 order by id;
select min(id), max(id), min(n), max(n), max(s) from t;
select min(n), max(n) from t where g = 7;
select max(id) from t where g = 60;
select min(id), count(*) from t;
select a.id, b.id from t a join t b on b.id = a.g order by a.id desc limit 3;
select a.id, b.id from t a left join t b on b.id = a.id + 999 where a.id < 3 order by 1;

-- An index's keys are in byte order, whatever their collation.
create table words (w text collate "en-x-icu" primary key);
insert into words select chr(i) || j from generate_series(65, 122) i, generate_series(1, 3) j
  where chr(i) ~ '[A-Za-z]';
select w from words order by w limit 4;
select w from words order by w collate "C" limit 4;
select w from words where w > 'y3' and w < 'Z2' order by w;
select min(w), max(w), max(w collate "C") from words;
select w from words where w = 'b1' or w like 'C%' order by w;
