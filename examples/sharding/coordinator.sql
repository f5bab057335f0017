create extension postgres_fdw;
create table accounts (id bigint not null, owner text not null, balance numeric not null default 0)
  partition by hash (id);
