-- What functions.tar.xz holds. That folder is of format 1, so it cannot be made again.
create table account (name text, shard int check (shard = hashtext(name) % 16));
create index on account (hashtext(name));
insert into account select 'n' || g, hashtext('n' || g) % 16 from generate_series(1, 50) g;
create table event (at timestamptz, weight float4, note text);
create index event_local on event ((at at time zone 'MSK'));
create index event_weight on event ((weight::text));
create index event_note on event (substring(note from 'a|ab'));
create index event_plain on event (length(note));
insert into event values ('2012-06-01 08:00Z', 9e9, 'ab');
