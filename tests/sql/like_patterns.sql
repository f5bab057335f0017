-- Every pattern of up to four parts, against every text of up to four characters. é and è start
-- with the same byte.
create table texts as
with recursive grown(s) as (
  select ''::text
  union all
  select s || c from grown, unnest(array['a', 'é', 'è', '%']) c where length(s) < 4)
select s from grown;
create table patterns as
with recursive grown(p, parts) as (
  select ''::text, 0
  union all
  select p || c, parts + 1 from grown, unnest(array['a', 'é', '%', '_', '\%']) c where parts < 4)
select p, parts from grown;
select parts, count(*), md5(string_agg(s || '/' || p, ' ' order by s collate "C", p collate "C"))
from texts, patterns where s like p group by parts order by parts;
select parts, count(*) from texts, patterns
where convert_to(s, 'UTF8') like convert_to(p, 'UTF8') group by parts order by parts;
