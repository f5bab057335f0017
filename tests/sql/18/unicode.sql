select unicode_assigned('aé😀'), unicode_assigned(U&'a\+10FFFF'), unicode_assigned(U&'\0378'), unicode_assigned(''), unicode_version() ~ '^\d+\.\d+$', icu_unicode_version() ~ '^\d+\.\d+$';
create table words (w text);
insert into words values ('Straße ǅungla'), ('ΟΔΟΣ ΟΔΟΣ. Σ ΑΣ1'), ('İıIi'), ('ﬁn d''été 1a １a'), ('ǆa ßa ᾳa'), ('ABC dEF');
select casefold(w collate "C"), casefold(w collate pg_c_utf8), casefold(w collate pg_unicode_fast), casefold(w collate unicode), casefold(w collate "tr-x-icu") from words;
select lower(w collate pg_c_utf8), upper(w collate pg_c_utf8), initcap(w collate pg_c_utf8) from words;
select lower(w collate pg_unicode_fast), upper(w collate pg_unicode_fast), initcap(w collate pg_unicode_fast) from words;
select lower(w collate unicode), upper(w collate unicode), initcap(w collate unicode) from words;
select string_agg(c, '' order by c collate pg_c_utf8), string_agg(c, '' order by c collate pg_unicode_fast), string_agg(c, '' order by c collate unicode) from unnest('{b,A,é,a,Z}'::text[]) c;
select k, string_agg(c, '') filter (where c collate pg_c_utf8 ~ format('[[:%s:]]', k)), string_agg(c, '') filter (where c collate pg_unicode_fast ~ format('[[:%s:]]', k))
  from unnest('{alpha,digit,alnum,upper,lower,punct}'::text[]) k, unnest('{a,É,1,൧,=,!,«,€,ǅ,ª,Ⅷ}'::text[]) c group by k order by k;
select 'É' collate pg_c_utf8 ~* 'é', 'É' collate pg_unicode_fast ilike 'é', 'É' collate "C" ilike 'é';
create table named (a text collate pg_c_utf8, b text collate pg_unicode_fast, c text collate unicode unique);
select attname, attcollation::regcollation from pg_attribute where attrelid = 'named'::regclass and attnum > 0 order by attnum;
select casefold(a || b) from named;
insert into named values ('a', 'b', 'c');
select casefold(a || b) from named;
