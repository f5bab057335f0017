create table accounts (id bigint primary key, owner text not null, balance numeric not null);
