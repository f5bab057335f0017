-- Regular expressions and SIMILAR TO.
\pset format unaligned
\pset tuples_only on
\pset null (null)
select 'abc' ~ '^a.c$', 'ABC' ~* 'b', 'abc' !~ 'd', 'é' ~* 'É', 'é' ~* 'É' collate "und-x-icu", 'é' ~ '\w', 'é' ~ '^.$', '' ~ '', E'a\n' ~ 'a$', E'a\nb' ~ 'a.b';
select p, regexp_match('The fox-12, the  DOG_3.', p) from unnest(array['\d+', '(\w+)-(\d)(x)?', '[[:upper:]]{2,}', '[^\s\w]+', '[\D]\d', '[]x-]+', 'f|fo|fox',
  '\mthe\M', '\y\w{3}\y', '(?i)dog', '(?x) f o x # name', '***=.', '\x54\u0068\145', '(\s)\1', '\w+(?=,)', '(?<!The )\m[a-z]+', 'o.*?\d+', '^(.*?)(\d+)(.*)$',
  'e{,2}', '()', '(?:)x{1}']) p;
select regexp_matches(E'a1\nb2', '^(.)(.)$', 'gn'), regexp_matches('ab', 'x*', 'g');
select regexp_replace('abab', 'b', 'X'), regexp_replace('abab', '(a)(b)', '\2\1\&\\\3', 'g'), regexp_replace('aé', '', '-', 'g'), regexp_replace('abab', 'A', 'X', 1, 2, 'i'), regexp_replace('baac', 'a*', 'X', 'g');
select regexp_split_to_array('a, b,,c', ',\s*'), regexp_split_to_array('ab c', '\s*'), regexp_split_to_array('', ','), regexp_split_to_array(',a,', ',');
select regexp_split_to_table('a1b', '\d');
select regexp_count('ababa', 'a', 2), regexp_instr('é12é34', '\d(\d)', 1, 2, 1, '', 1), regexp_substr('é12é34', '\d+', 3, 2), regexp_like('A', 'a', 'i'), regexp_count('a', '', 5);
select substring('foobar' from 'o.b'), substring('foobar' from 'o(.)b'), substring('foobar' from 'z'), substring('foobar' similar '%#"o_b#"%' escape '#'), substring('aaa' similar '%#"a+#"' escape '#');
select 'abc' similar to 'a', 'abc' similar to '%(b|d)%', 'a.c' similar to 'a.c', 'abc' similar to 'a.c', 'a%' similar to 'a[%_]', 'a_' similar to 'a!_' escape '!', similar_to_escape('(a_)%\d[^]%]');
select 'a' ~ '(';
select 'a' ~ 'a)';
select 'a' ~ '[a';
select 'a' ~ '*a';
select 'a' ~ 'a**';
select 'a' ~ 'a{2,1}';
select 'a' ~ 'a{256}';
select 'a' ~ '[b-a]';
select 'a' ~ '[[:nope:]]';
select 'a' ~ '\q';
select 'a' ~ '\1';
select regexp_match('a', 'a', 'g');
select regexp_replace('a', 'a', 'b', 'z');
select regexp_substr('a', 'a', 0);
select repeat('a', 5000) ~ '^(a*)*b$';
select count(*) from generate_series(1, 100) n where n::text ~ ('^' || n % 50 || '$');
