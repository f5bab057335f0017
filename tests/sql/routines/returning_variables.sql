-- In a trigger's RETURNING, `old` and `new` are its variables. PostgreSQL 18 finds them ambiguous.
create table orders (id int);
create table audit (id int);
create function note() returns trigger language plpgsql as $$
declare a int; b int; whole orders;
begin
  insert into audit values (-1) returning old.id, new.id into a, b;
  update audit set id = -2 returning new.* into whole;
  raise notice '% % %', a, b, whole;
  return new;
end $$;
create trigger note before update on orders for each row execute function note();
insert into orders values (1);
update orders set id = 2;
do $$
declare new int := 3; a int;
begin
  delete from audit returning new into a;
  raise notice '%', a;
end $$;
