-- Strings that are worked on piece by piece, with what matters lying across the seams.
\pset format unaligned
\pset tuples_only on
\pset null (null)
select n, strpos(repeat('a', n) || 'xyz', 'xyz'), strpos(repeat('é', n) || 'x', 'x') from generate_series(16380, 16386) n;
select n, length(convert_to(repeat('a', n) || '€€', 'win1252')), length(convert_from(convert_to(repeat('a', n) || '😀é', 'utf8'), 'utf8')) from generate_series(16380, 16385) n;
select convert_from((repeat('a', 16383) || '\342\202')::bytea, 'utf8');
select length(convert_from(repeat('\251', 40000)::bytea, 'latin1'));
select length(left(repeat('é€', 20000), 33000)), md5(reverse(repeat('é€a', 20000))), md5(lpad('é', 50001, 'ab€')), md5(repeat('abc', 33333));
select md5(encode(repeat('\001\377a', 9000)::bytea, 'escape')), md5(encode(repeat('\001\377a', 9000)::bytea, 'hex')), bit_count(repeat('\003', 40000)::bytea);
select md5(normalize(t, nfc)), md5(normalize(t, nfd)), md5(normalize(t, nfkc)), t is nfc normalized
from (values ('a' || repeat(U&'\0301\0323\0327', 700) || 'e' || U&'\0301'), (U&'\1100' || repeat(U&'\1161\11A8', 700)), (repeat(U&'\0344', 900)), (repeat(U&'e\0301\FB01', 900))) v(t);
create extension pgcrypto;
select hmac(repeat('a', 40000), repeat('k', 200), 'sha256'), hmac('', '', 'md5'), hmac('a', repeat('k', 64), 'sha1'), digest(repeat('a', 40000), 'sha1');
-- Sets and maps of characters.
select btrim('é€aé€', '€é'), btrim('\303a\251'::bytea, 'é'::bytea), translate('aébé€', 'éaé€', '€x'), translate('abc', '', 'x');
select split_part('a,b,c', ',', n), split_part('abc', '', n), split_part('aaaaa', 'aa', n) from (values (-4), (-3), (-1), (1), (3), (4)) v(n);
select string_to_table('a,,b,', ',', ''), string_to_table('é€', null);
select position(B'' in B''), position(B'' in B'1'), position('' in '');
-- LIKE.
select t, p, t like p from (values ('abab', '%ab'), ('aba', '%ab'), ('aéb', '%_b'), ('b', '%_b'), ('axbyaxc', '%a_c%'), ('a%b', '%\%%'), ('aab', 'a%a%b%'), ('é', '%__'), ('', '%'), ('a', 'a\')) v(t, p);
select 'xab' like '%a\';
