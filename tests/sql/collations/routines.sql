-- A routine's parameters and variables take the collation of its call.
create table t (d text, en text collate "en-x-icu", sv text collate "sv-x-icu");
insert into t values ('ä', 'ä', 'ä');

create function before_b(x text) returns bool language sql as $$ select x < 'b' $$;
create function before_b_local(x text) returns bool language plpgsql as $$
declare copy text := x; other text := 'b'; begin return copy < other; end $$;
create function before_b_fixed(x text) returns bool language plpgsql as $$
declare copy text collate "en-x-icu" := x; begin return copy < 'b'; end $$;
create function before_b_like(x text) returns bool language plpgsql as $$
declare copy t.en%type := x; begin return copy < 'b'; end $$;
create function before_b_any(x anyelement) returns bool language sql as $$ select x < 'b' $$;
create function before_b_list(variadic x text[]) returns bool language sql as $$ select x[1] < 'b' $$;
create function before_b_nested(x text) returns bool language sql as $$ select before_b(x) $$;
create function before_b_standard(x text) returns bool language sql return x < 'b';
create function before_b_dynamic(x text) returns bool language plpgsql as $$
declare r bool; begin execute 'select $1 < ''b''' into r using x; return r; end $$;
select before_b(d), before_b(en), before_b(sv), before_b(d collate "en-x-icu") from t;
select before_b_local(d), before_b_local(en), before_b_local(sv) from t;
select before_b_fixed(d), before_b_fixed(sv), before_b_like(d), before_b_like(sv) from t;
select before_b_any(d), before_b_any(en), before_b_list(d), before_b_list(d, en) from t;
select before_b_nested(d), before_b_nested(en), before_b_standard(en), before_b_dynamic(en) from t;

create function which(a text, b text) returns text language sql as 'select collation for (a)';
select which(d, d), which(d, en), which(sv, d), which(en, sv), which(en, sv collate "C") from t;
create function defaulted(a text, b text = '' collate "en-x-icu") returns text language sql as 'select collation for (b)';
select defaulted(d), defaulted(sv) from t;
create function against_column(x text) returns bool language sql as 'select x < en from t';
select against_column('z');
select against_column('z' collate "sv-x-icu");

-- Results.
create function same(x text) returns text language sql as 'select x';
create function sorted(x text[]) returns setof text language sql as 'select w from unnest(x) w order by 1';
create function outputs(x text, out a text, out less bool) language plpgsql as $$
begin a := x; less := a < 'b'; end $$;
select same(en) < 'b', same(d) < 'b', (outputs(en)).less, (outputs(d)).less from t;
select sorted('{z,ä,B}'::text[] collate "en-x-icu");
create procedure show(x text) language plpgsql as $$ begin raise notice '%', upper(x); end $$;
call show('ß' collate "de-x-icu");
call show('ß');

-- Rows and records.
do $$
declare whole t; r record; c cursor for select sv as v from t;
begin
  select * into whole from t;
  raise notice '% % %', whole.d < 'b', whole.en < 'b', whole.sv < 'b';
  select en as v into r from t;
  raise notice '%', r.v < 'b';
  for r in select * from t loop raise notice '% %', r.en < 'b', r.sv < 'b'; end loop;
  open c; fetch c into r;
  raise notice '%', collation for (r.v);
end $$;
do $$ declare n int collate "C"; begin end $$;

create function shout() returns trigger language plpgsql as $$
begin new.d := upper(new.d); new.en := upper(new.en); return new; end $$;
create trigger shout before insert on t for each row when (new.en < 'z') execute function shout();
insert into t values ('ß', 'ß', 'ß') returning *;
create function report() returns trigger language plpgsql as $$
begin raise notice '%', (select string_agg(en, '' order by en) from added); return null; end $$;
create trigger report after insert on t referencing new table added execute function report();
insert into t (en) values ('zB'), ('za');
