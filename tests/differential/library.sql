-- One of each kind of object and option that catalogs, psql and pg_dump have to show.
create schema archive;
create schema "Odd Schema";
comment on schema archive is 'What nobody borrows';

create type mood as enum ('sad', 'it''s ok', 'happy');
alter type mood add value 'calm' before 'happy';
create type address as (street text, number integer, tags varchar(10)[]);
create domain isbn as varchar(17) not null check (value ~ '^[0-9-]+$');
create domain archive.score as numeric(4, 1) default 5
    constraint in_range check (value between 0 and 10);
create domain shelves as integer[];
comment on type mood is 'Of a review';
comment on domain isbn is 'With hyphens';

create sequence ticket as integer start 100 increment -5 minvalue -50 maxvalue 100 cache 1 cycle;
create unlogged sequence archive.unused;

create table author (
    id integer generated always as identity (start with 10 increment by 2) primary key,
    name text collate "C" not null,
    sorted_name text collate "POSIX",
    scrap integer,
    born date check (born > '1000-01-01'),
    home address,
    initial char(1) generated always as (left(name, 1)) stored,
    unique nulls not distinct (name, born)
) with (fillfactor = 80);
alter table author drop column scrap;
comment on table author is 'People, with ''quotes''
and two lines';
comment on column author.born is 'Gregorian';
comment on constraint author_pkey on author is 'Surrogate';

create table book (
    id bigserial primary key,
    author_id integer references author on update cascade on delete set null,
    code isbn unique deferrable initially deferred,
    title varchar(200) not null default 'untitled',
    price numeric(8, 2) default 0.00 constraint priced check (price >= 0 and price < 1e5),
    score archive.score,
    moods mood[] default '{sad,happy}',
    grid smallint[][],
    added timestamptz(3) default current_timestamp,
    details jsonb default '{}',
    ticket integer default nextval('ticket'),
    placed shelves
);
alter table book add column copies integer not null default 1;
alter table book add constraint short_title check (length(title) < 150) not valid;
alter table book alter title set statistics 500, alter details set storage external;
create index book_title on book (lower(title) text_pattern_ops, price desc nulls last);
create index book_cheap on book (author_id) include (title) with (fillfactor = 70)
    where price < 10 and title is not null;
create unique index book_sum on book ((id + copies), (details ->> 'key'));
create index book_hash on book using hash (title);
create index book_collated on book (title collate "POSIX" nulls first);
comment on index book_cheap is 'For the sale';
alter table book cluster on book_pkey;

create table archive.edition (
    book_id bigint,
    number smallint,
    primary key (book_id, number) include (printed),
    printed date,
    foreign key (book_id) references book deferrable
);
alter table archive.edition replica identity full;

create unlogged table "Odd Schema"."select" (
    "Book" bigint,
    "a ""b""" smallint,
    constraint "Odd key" foreign key ("a ""b""", "Book") references archive.edition (number, book_id)
        match full on delete restrict
);

create table nothing ();

create table every_type (
    a boolean default true, b bytea default '\x00ff', c "char", d name, e bigint default -1,
    f real default 1.5, g double precision default '-Infinity', h numeric default 1e3,
    i time(2) default '12:00', j timetz, k timestamp default '2020-02-03 04:05:06',
    l interval day to second(3) default '1 day', m interval default '1 year',
    n uuid default gen_random_uuid(), o json, p inet default '10.0.0.1', q cidr,
    r bit(3) default b'101', s varbit(9), t oid, u text[] default array['a', 'b'],
    v char(4) default 'x', w varchar, x date default current_date + 1, y mood default 'calm'
);

create view priced_book as
    select b.id, b.title, a.name as author, b.price * 2 as twice,
           case when b.price > 10 then 'dear' else 'cheap' end as class,
           coalesce(b.score, 0) as score
    from book b left join author a on a.id = b.author_id
    where b.copies in (1, 2) and b.title not like 'x%'
    order by b.title desc limit 10;
create view archive.cheap (number, name) as select id, title from book where price < 5
    with local check option;
create view totals as
    with counted as (select author_id, count(*) filter (where price > 0) as n, sum(price) as total
                     from book group by author_id having count(*) > 0)
    select author_id, n, rank() over (order by total desc) as place from counted
    where exists (select 1 from author where author.id = counted.author_id)
    union all select null, 0, 0;
create view of_views as select distinct p.author from priced_book p join archive.cheap c on c.number = p.id;
comment on view totals is 'For each author';

grant usage on schema archive to public;
grant select, insert on book to reader with grant option;
grant update (title), references (id) on book to writer;
grant select on totals to public;
grant usage on sequence ticket to writer;
revoke usage on type mood from public;
alter table archive.edition owner to writer;

insert into author (name, sorted_name, born, home) values
    ('Zoë', 'Äpfel', '1950-01-02', ('High "St"', 3, '{a,"b c"}')), (E'Tab\there\\', null, null, null);
insert into book (author_id, code, title, price, grid, added, details, placed) values
    (10, '1-2', E'Two\nlines', 4.5, '{{1,2},{3,null}}', '2024-01-01 00:00:00.12+05', '{"key": [1.50]}', '{1}'),
    (12, '3', '\.', 20, '[0:1]={1,2}', 'infinity', null, null);
insert into archive.edition values (1, 1, '0044-03-15 BC');
insert into "Odd Schema"."select" values (1, 1), (null, null);
insert into nothing default values;
insert into every_type (c, d, j, n, o, q, s, t, w, x) values
    ('c', 'name', '01:02:03+04', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"a":  1}', '10/8', '1', 7, '', '2000-01-01');
