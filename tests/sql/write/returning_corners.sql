-- RETURNING has no ORDER BY. Within a page, the rows come in the order of their last writes.
create table few (id int, n int);
insert into few values (1, 0), (2, 0), (3, 0);
update few set n = 1 where id = 2;
update few set n = 2 where id = 1;
update few set n = n + 1 returning id;
-- A parameter hides the row that later versions call OLD.
create function raised(old few) returns int language sql as
  'update few set n = n where id = 1 returning old.n';
select raised('(7,70)');
do $$
#variable_conflict use_column
declare old few := row(0, -5); found_n int;
begin
  update few set n = 7 where id = 1 returning old.n into found_n;
  raise notice '%', found_n;
end $$;
