-- Which match a regular expression takes, and how its groups share that out.
\pset format unaligned
\pset tuples_only on
\pset null (null)
-- A group takes its longest alternative that lets the rest match.
select regexp_match('https://a.com', '^(http|https)(.*)'), regexp_match('Mrs. Smith', '^(Mr|Mrs)(.*)$'), regexp_match('abc', '(a|ab)(c|bc)');
select regexp_replace('https://www.a.com', '^(http|https)(://)?(.*)$', '\3'), regexp_replace('Mrs Smith', '\m(Mr|Mrs)', '');
-- The first quantifier with a preference decides for the whole.
select p, regexp_match('xy1234z', p) from unnest(array['y*(\d{1,3})', 'y*?(\d{1,3})', '(.*?)(\d+)(.*)', '(?:(.*?)(\d+)(.*)){1,1}', '(.*){1,1}?(\d+)', '\w+?\d|q', '(\w{2})+?(.*)']) p;
select regexp_match('bbcd', '^(b*?){1,1}(.*)$');
-- Only the last round of a repetition captures.
select p, regexp_match('aabab', p) from unnest(array['(a|ab|b)*', '(a*)*', '(a*)+', '(?:(a)|(b))*', '(a+?b?)*$', '^(a|aa|ab|aba){0,3}$', '(x)*', '(x*)*', '(x*?)*', '(a){0}(a)']) p;
-- Back references.
select 'q' ~ '$()|^\1', 'b' ~ '(a)?b\1', 'b' ~ '(a)?b\1*', 'b' ~ '(a)?b(?:\1)*', 'aA' ~* '^(a)\1$', 'éÉ' collate "und-x-icu" ~* '^(.)\1$', 'aa' ~ '(^a)\1';
select regexp_replace('aaabccdd', '(.)\1+', '\1', 'g'), regexp_replace('it is is so so so', '\m(\w+)( \1\M)+', '\1', 'g'), regexp_match($$a "b'c" 'd'$$, $$(["'])(.*?)\1$$);
-- Constraints look at whole characters, by the collation's classes.
select regexp_replace('aéa' collate "C", '\Y', '-', 'g'), regexp_replace('aéa' collate "und-x-icu", '\Y', '-', 'g'), regexp_replace('€€', '\Y', '-', 'g');
select 'café' collate "C" ~ 'caf\y(?=.)', 'café' collate "und-x-icu" ~ 'caf\y', 'é' collate "und-x-icu" ~ '[\W]', 'é' collate "C" ~ '[\W]';
select regexp_replace('1234567', '(?<=\d)(?=(\d{3})+$)', ',', 'g'), regexp_match('a: b c', '(?<=^\w+:.*)c'), regexp_match('ab', '(?=a(?!c))..'), regexp_instr('abab', '(?<=a)b', 2), regexp_count('aa', '^a', 2);
select f, array(select regexp_matches(E'a\nb', '^[^x]+$|\A\W', 'g' || f)) from unnest(array['s', 'n', 'p', 'w']) f;
-- Large bounds.
select 'a.bc' ~ '^([a-z0-9]{1,63}\.){1,20}[a-z]{2,63}$', 'x@y' collate "und-x-icu" ~ '^[[:alnum:]]{1,255}@[[:alnum:]]{1,255}$';
-- The other flavors.
select p, regexp_match('*a+aa(b)|', p) from unnest(array['(?b)*a+', '(?b)\(a\)\1', '(?b)a\{2\}(b)|', '(?b)\<aa\>', '(?b)^*a', '(?e)b)', '(?e)\a+', '(?q)(b)', '[[.plus-sign.]][[=a=]]', '(?x) a { 2 } # two']) p;
select regexp_match('aa+', 'a+', 'b'), regexp_match('aa+', 'a+', 'e'), regexp_match('aa+', 'A+', 'qi');
select 'a' ~ '(?b)\(a';
select 'a' ~ '[[.nope.]]';
select 'a' ~ '(a)(?=\1)';
select 'a' ~ '***a';
select regexp_match('a', 'a', 'qx');
select 'a' ~ '((a{255}){255}){255}';
