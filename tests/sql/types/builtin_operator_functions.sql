-- The functions behind operators, orders and hashes, each on all pairs of some samples.
\pset format unaligned
\pset tuples_only on
set timezone = 'America/New_York';
create table samples (type text, texts text[]);
insert into samples values
  ('"bit"', '{101,110,1}'), ('varbit', '{"",10,101}'), ('bool', '{f,t}'), ('"char"', '{"",a,"\\351"}'), ('name', '{"",B,a}'), ('text', '{"",a%,ab}'), ('bpchar', '{"",a,"a "}'),
  ('bytea', '{"",a,"\\xff"}'), ('int2', '{-32768,-1,0,7}'), ('int4', '{-2147483648,-1,0,7}'), ('int8', '{-9223372036854775808,-1,0,7}'), ('oid', '{0,7,4294967295}'), ('oidvector', '{"",1 2}'),
  ('float4', '{-2,0,3e38,NaN}'), ('float8', '{-2,0,0.25,NaN}'), ('numeric', '{-2,0,2.50,NaN}'), ('tid', '{"(0,2)","(1,1)"}'), ('xid8', '{1,18446744073709551615}'), ('pg_lsn', '{0/1,1/0}'),
  ('date', '{2024-02-29,1999-12-31,infinity}'), ('time', '{00:00,24:00}'), ('timetz', '{12:00+01,11:00+00,00:00-08}'), ('timestamp', '{2024-03-09 02:30,1999-12-31,-infinity}'),
  ('timestamptz', '{2024-03-09 02:30,1999-12-31,infinity}'), ('interval', '{1 mon,30 days,-1 day 01:00}'), ('inet', '{10.0.0.0/8,10.0.0.1,::1}'),
  ('uuid', '{00000000-0000-0000-0000-000000000001,f0000000-0000-0000-0000-000000000000}');
create function result_of(name text, arguments text) returns text language plpgsql as $$
declare
  result text;
begin
  -- Only the sign of a comparison is defined.
  execute format(case when name like '%cmp' then 'select sign(%s(%s))' else 'select %s(%s)' end, name, arguments) into result;
  return result;
exception when data_exception then
  return sqlstate;
end $$;
create view literals as select type, n, format('%L::%s', t, type) literal from samples, unnest(texts) with ordinality u (t, n);
create table calls (first text, second text, names text);
insert into calls values
  ('"bit"', '"bit"', 'bitand bitcmp biteq bitge bitgt bitle bitlt bitne bitor bitxor'),
  ('varbit', 'varbit', 'bitcat varbitcmp varbiteq varbitge varbitgt varbitle varbitlt varbitne'),
  ('bool', 'bool', 'boolge boolgt boolle boollt boolne btboolcmp'),
  ('"char"', '"char"', 'btcharcmp chareq charge chargt charle charlt charne'),
  ('float4', 'float4', 'btfloat4cmp float4div float4eq float4ge float4gt float4larger float4le float4lt float4mi float4mul float4ne float4pl float4smaller'),
  ('float8', 'float8', 'btfloat8cmp float8eq float8ge float8gt float8larger float8le float8lt float8mi float8ne float8smaller pow'),
  ('int2', 'int2', 'btint2cmp int2and int2div int2eq int2ge int2gt int2larger int2le int2lt int2mi int2mod int2mul int2ne int2or int2pl int2smaller int2xor'),
  ('int8', 'int8', 'btint8cmp hashint8extended int8and int8eq int8ge int8gt int8larger int8le int8lt int8mod int8ne int8or int8smaller'),
  ('name', 'name', 'btnamecmp nameeq namege namegt namele namelt namene'),
  ('oid', 'oid', 'btoidcmp oideq oidge oidgt oidlarger oidle oidlt oidne oidsmaller'),
  ('text', 'text', 'bttextcmp notlike text_ge text_gt text_larger text_le textnlike'),
  ('tid', 'tid', 'bttidcmp tideq tidge tidgt tidlarger tidle tidlt tidne tidsmaller'),
  ('bytea', 'bytea', 'byteacat byteacmp byteaeq byteage byteagt byteale bytealt byteane'),
  ('date', 'date', 'date_cmp date_eq date_ge date_gt date_lt date_mi date_ne date_smaller'),
  ('date', 'int4', 'date_mii date_pli'),
  ('float4', null, 'float4abs float4um'),
  ('float8', null, 'float8abs float8um'),
  ('bpchar', 'int8', 'hashbpcharextended'),
  ('"char"', 'int8', 'hashcharextended'),
  ('float4', 'int8', 'hashfloat4extended'),
  ('inet', 'int8', 'hashinetextended'),
  ('int2', 'int8', 'hashint2extended'),
  ('name', 'int8', 'hashnameextended'),
  ('oid', 'int8', 'hashoidextended'),
  ('oidvector', 'int8', 'hashoidvectorextended'),
  ('int2', null, 'int2abs int2not'),
  ('int4', null, 'int4abs int4not int4um'),
  ('int4', 'int4', 'int4and int4eq int4ge int4gt int4le int4lt int4ne int4or int4smaller int4xor'),
  ('int8', null, 'int8abs int8not int8um'),
  ('interval', 'interval', 'interval_cmp interval_eq interval_ge interval_gt interval_le interval_lt interval_mi interval_ne interval_pl interval_smaller'),
  ('interval', 'float8', 'interval_div interval_mul'),
  ('interval', 'int8', 'interval_hash_extended'),
  ('interval', null, 'interval_um isfinite'),
  ('date', null, 'isfinite'),
  ('timestamp', null, 'isfinite'),
  ('timestamptz', null, 'isfinite'),
  ('inet', 'inet', 'network_cmp network_eq network_ge network_gt network_larger network_le network_lt network_ne network_smaller'),
  ('numeric', null, 'numeric_abs numeric_uminus'),
  ('numeric', 'numeric', 'numeric_cmp numeric_div numeric_eq numeric_ge numeric_gt numeric_larger numeric_le numeric_lt numeric_mod numeric_ne numeric_power numeric_smaller pow'),
  ('pg_lsn', 'int8', 'pg_lsn_hash_extended'),
  ('time', 'time', 'time_cmp time_eq time_ge time_gt time_larger time_le time_lt time_ne time_smaller'),
  ('time', 'int8', 'time_hash_extended'),
  ('timestamp', 'timestamp', 'timestamp_eq timestamp_ge timestamp_gt timestamp_larger timestamp_le timestamp_lt timestamp_ne timestamp_smaller'),
  ('timestamp', 'int8', 'timestamp_hash_extended'),
  ('timestamp', 'interval', 'timestamp_mi_interval timestamp_pl_interval'),
  ('timestamptz', 'timestamptz', 'timestamptz_cmp timestamptz_eq timestamptz_ge timestamptz_gt timestamptz_larger timestamptz_le timestamptz_lt timestamptz_ne timestamptz_smaller'),
  ('timestamptz', 'interval', 'timestamptz_mi_interval timestamptz_pl_interval'),
  ('timetz', 'timetz', 'timetz_cmp timetz_eq timetz_ge timetz_gt timetz_larger timetz_le timetz_lt timetz_ne timetz_smaller'),
  ('uuid', 'uuid', 'uuid_cmp uuid_eq uuid_ge uuid_gt uuid_le uuid_lt uuid_ne'),
  ('uuid', 'int8', 'uuid_hash_extended'),
  ('xid8', 'xid8', 'xid8_larger xid8_smaller xid8eq xid8ge xid8gt xid8le xid8lt xid8ne');
select name, first, string_agg(result_of(name, concat_ws(', ', a.literal, b.literal)), ' ' order by a.n, b.n)
  from calls cross join string_to_table(names, ' ') name join literals a on a.type = first left join literals b on b.type = second
  group by 1, 2 order by 1, 2;
select like_escape('a#%\', '#'), like_escape('a#%'::bytea, '#'), like_escape('a\', ''), regoper(0), pg_is_in_recovery(), pg_type_is_visible('int4'::regtype), pg_type_is_visible(0);
