-- Rows go to the partitions that PostgreSQL picks, so that its dumps restore.
create function spread(type text, variadic keys text[]) returns text language plpgsql as $$
declare places text;
begin
  execute format('create table h (k %s, n int) partition by hash (k)', type);
  for i in 0..6 loop
    execute format('create table h%s partition of h for values with (modulus 7, remainder %s)', i, i);
  end loop;
  execute format('insert into h select k::%s, n from unnest($1) with ordinality u (k, n)', type) using keys;
  select string_agg(tableoid::regclass::text, ' ' order by n) into places from h;
  drop table h;
  return places;
end $$;
select spread('inet', '1.2.3.4', '::1', '10.0.0.0/8', '2001:db8::/32');
select spread('inet[]', '{1.2.3.4}', '{::1,NULL}', '{}');
select spread('timetz', '10:00+01', '11:00-02', '12:00+00', '23:59:59.5+05:30');
select spread('jsonb', '1', '1.50', 'null', 'true', 'false', '"a"', '[]', '{}', '[1, [], "b"]',
              '{"bb": {"c": null}, "a": [true]}');
