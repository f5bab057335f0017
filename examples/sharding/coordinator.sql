create extension postgres_fdw;
create table accounts (id bigint not null, owner text not null, balance numeric not null default 0)
  partition by hash (id);

-- PostgreSQL would leave such a row on its old shard, where a search by id no longer looks.
create function refuse_new_id() returns trigger language plpgsql as $$
begin
  raise 'an id cannot change; delete the row and insert it again';
end $$;
create trigger keeps_id before update of id on accounts execute function refuse_new_id();
