-- Makes one shard a partition of the coordinator's table.
\set password `cat :'password_file'`
create server :name foreign data wrapper postgres_fdw
  options (host '127.0.0.1', port :'port', dbname 'postgres', batch_size '1000', async_capable 'on');
create user mapping for postgres server :name options (user 'postgres', password :'password');
create foreign table :name partition of accounts for values with (modulus :shards, remainder :shard)
  server :name options (table_name 'accounts');
