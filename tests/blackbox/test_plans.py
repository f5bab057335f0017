"""The planner picks the plan that suits the data, the conditions and the parameters."""

import re

import pytest

from harness.servers import Throngdb

SCHEMA = """
create table customers (id int primary key, name text, region int);
create table orders (id int primary key, customer int, status text, total int, note text);
insert into customers select i, 'c' || i, i % 5 from generate_series(1, 500) i;
insert into orders
  select i, i % 500 + 1, case when i % 1000 = 0 then 'new' else 'done' end, 5001 - i, null
  from generate_series(1, 5000) i;
create index by_name on customers (name);
create index by_customer on orders (customer, id);
create index by_status on orders (status);
create index by_total on orders (total);
create index noted on orders (id) where note is not null;

create table events (id int primary key, kind text) partition by range (id);
create table early partition of events for values from (0) to (1000);
create table middle partition of events for values from (1000) to (2000);
create table late partition of events for values from (2000) to (3000) partition by hash (id);
create table late0 partition of late for values with (modulus 2, remainder 0);
create table late1 partition of late for values with (modulus 2, remainder 1);
create table other partition of events default;
insert into events select i, 'k' || i from generate_series(0, 3999) i;
create index by_kind on middle (kind);

create table products (id int, specs jsonb, tags text[]);
insert into products select i, jsonb_build_object('size', i, 'k' || i, 1), array['t' || i, 'all']
  from generate_series(1, 3000) i;
create index by_specs on products using gin (specs);
create index by_tags on products using gin (tags);
create index by_size on products using gin ((specs -> 'size') jsonb_path_ops) where id < 100;
"""


@pytest.fixture(scope="module")
def shop(binary):
    with Throngdb(binary) as server, server.connect() as connection:
        connection.execute(SCHEMA)
        yield connection


def plan_of(connection, statement, options="costs off"):
    rows = connection.execute(f"explain ({options}) {statement}".encode(), prepare=False)
    return "\n".join(line for line, in rows)


@pytest.mark.parametrize("query, wanted, unwanted", [
    ("select * from orders where id = 7", "using orders_pkey", "Filter"),
    ("select * from orders where id in (7, 9)", "using orders_pkey", "Filter"),
    ("select * from orders where id = any ('{7,9}')", "using orders_pkey", "Filter"),
    ("select * from orders where id = 7 or total = 9", "using orders_pkey, by_total", "Seq"),
    ("select * from orders where id between 7 and 90", "using orders_pkey", "Filter"),
    ("select * from orders where id > 7", "Seq Scan", "Index"),
    ("select * from orders where status = 'new'", "using by_status", "Seq"),
    ("select * from orders where status = 'done'", "Seq Scan", "Index"),
    ("select * from orders where status = 'done' and customer = 3", "using by_customer", "Seq"),
    ("select * from orders where note = 'x'", "using noted", "Seq"),
    ("select * from customers where name like 'c49%'", "using by_name", "Seq"),
    ("select * from customers where name like '%9'", "Seq Scan", "Index"),
    ("select * from orders order by total limit 5", "Scan using by_total", "Sort"),
    ("select * from orders order by total desc limit 5", "Backward using by_total", "Sort"),
    ("select * from orders where customer = 3 order by id desc", "using by_customer", "Sort"),
    ("select * from orders where (customer, id) > (499, 0) order by customer, id limit 5",
     "customer >= 499", "Sort"),
    ("select min(total), max(id) from orders", "Backward using orders_pkey", "Seq"),
    ("select * from orders o join customers c on c.id = customer", "Hash Join", "Nested"),
    ("select * from orders o join customers c on c.id = customer where name = 'c3'",
     "using by_customer", "Seq"),
    ("select * from customers c left join orders o on c.id = customer where o.id = 3",
     "using customers_pkey", "Left"),
    ("select * from orders o join customers c on c.id = customer order by total limit 5",
     "using by_total", "Sort"),
    ("select * from customers c where not exists (select from orders where total = c.region * id)",
     "Anti Join", "SubPlan"),
    ("select * from customers where id not in (select customer from orders)", "hashed", "Join"),
    ("delete from orders where id in"
     " (select id from orders order by total limit 2 for update skip locked)",
     "using orders_pkey", "Seq"),
    ("select * from (select customer, sum(total) from orders group by 1) s where customer = 3",
     "using by_customer", "Seq"),
    ("select * from (select id from orders union all select id from customers) s where id = 3",
     "using customers_pkey", "Seq"),
    ("select * from customers c left join (select customer, sum(total) from orders group by 1) s"
     " on customer = c.id where c.id = 3", "using by_customer", "Seq"),
    ("with o as (select * from orders) select * from o where id = 3", "using orders_pkey", "CTE"),
    ("select * from events where id = 7", "using early_pkey", "Seq"),
    ("select * from events where kind = 'k1007' and id between 1000 and 1999", "on middle", "Seq"),
    ("select * from customers join events e on e.id = region where name = 'c3'",
     "using early_pkey", "Hash"),
    ("""select * from products where specs @> '{"size": 7}'""", "using by_specs", "Seq"),
    ("select * from products where specs ? 'k7'", "using by_specs", "Seq"),
    ("select * from products where specs ?| '{k7,k8}'", "using by_specs", "Seq"),
    ("select * from products where specs -> 'size' @> '7' and id < 100", "using by_size", "Seq"),
    ("select * from products where specs -> 'size' @> '7'", "Seq Scan", "Index"),
    ("select * from products where tags @> '{all,t7}'", "using by_tags", "Seq"),
    ("select * from products where '{t7}' && tags", "using by_tags", "Seq"),
    ("select * from products where tags <@ '{t7}' or specs ? 'k8'", "by_tags, by_specs", "Seq"),
    ("select * from customers join products on tags @> array[name] where region = 1",
     "using by_tags", "Seq Scan on products"),
])
def test_choice(shop, query, wanted, unwanted):
    plan = plan_of(shop, query)
    assert wanted in plan and unwanted not in plan, plan


@pytest.mark.parametrize("condition", [
    "customer = 7", "status = 'done'", "total between 100 and 700", "total > 4000 and id > 0",
    "customer in (1, 2, 3)", "note is null"])
def test_estimate_is_within_a_factor_of_two(shop, condition):
    plan = plan_of(shop, f"select * from orders where {condition}", "analyze")
    estimated, actual = map(int, re.findall(r"rows=(\d+)", plan)[:2])
    assert actual / 2 <= estimated <= actual * 2, plan


@pytest.mark.parametrize("statement, partitions", [
    ("select * from events", "early middle late0 late1 other"),
    ("select * from events where id = 1000", "middle"),
    ("select * from events where id = 2001", "late0"),
    ("select * from events where id in (1, 2, 3500)", "early other"),
    ("select * from events where id = 1 or id = 1001", "early middle"),
    ("select * from events where id >= 0 and id < 2000", "early middle"),
    ("select * from events where id between 1999 and 2001", "middle late0 late1"),
    ("select * from events where id > 3000", "other"),
    ("select * from only events", ""),
    ("update events set kind = kind where id = 5", "early"),
    ("delete from events where id = -1", "other"),
])
def test_pruning(shop, statement, partitions):
    plan = plan_of(shop, statement, "analyze, costs off")
    assert re.findall(r"Scan .*?on (\w+)", plan) == partitions.split(), plan
    assert f"Partitions Read: {len(partitions.split())}" in plan, plan


@pytest.mark.parametrize("statement, reads", [
    ("execute event (1500)", 1),
    ("select * from events where id = (select min(id) from customers)", 1),
    ("select * from customers c join events e on e.id = c.id * 500 where c.id <= 3", 3),
])
def test_pruning_as_the_plan_runs(shop, statement, reads):
    shop.execute("deallocate all; prepare event as select * from events where id = $1")
    plan = plan_of(shop, statement, "analyze, costs off")
    assert re.search(rf"Partitions Read: {reads}\b", plan), plan


def test_pruned_partitions_are_not_locked(shop):
    with shop.transaction():
        shop.execute("select * from events where id = 1500")
        locked = shop.execute("select relation::regclass::text from pg_locks"
                              " where relation in (select relid from pg_partition_tree('events'))")
        assert {name for name, in locked} == {"events", "middle"}


def test_gin_reads_the_rows_of_the_rarest_term(shop):
    shop.execute("create sequence tested")
    shop.execute("create function counted(int) returns bool immutable language plpgsql"
                 " as $$ begin return tally(); end $$;"
                 "create function tally() returns bool return nextval('tested') > 0")
    for tag in range(1, 11):
        shop.execute(f"select from products where counted(id) and tags @> '{{all,t{tag}}}'")
    assert shop.execute("select currval('tested')").fetchone() == (10,)


def test_prepared_plan_follows_its_parameters(shop):
    shop.execute("prepare with_status as select * from orders where status = $1")
    shop.execute("prepare optional (int) as select * from orders where $1 is null or id = $1")
    for _ in range(2):
        assert "by_status" in plan_of(shop, "execute with_status ('new')")
        assert "Seq Scan" in plan_of(shop, "execute with_status ('done')")
        assert "orders_pkey" in plan_of(shop, "execute optional (3)")
        assert "Seq Scan" in plan_of(shop, "execute optional (null)")


@pytest.mark.parametrize("prepare", [False, True])
def test_cached_plan_follows_its_values(shop, prepare):
    """The table is stored in descending order of total, so the first row tells the plan."""
    def first_total(limit):
        query = "select total from orders where total <= "
        rows = (shop.execute(query + "%s::int", [limit], prepare=True) if prepare
                else shop.execute(query + str(limit), prepare=False))
        return rows.fetchone()[0]

    assert [first_total(limit) for limit in (5, 4900, 7, 4800)] == [1, 4900, 1, 4800]


def test_cached_plan_follows_growth(shop):
    shop.execute("create table visits (customer int)")
    shop.execute("create index on visits (customer)")
    shop.execute("prepare recent as select * from visits where customer between 1 and 1000")
    assert "Index Scan" in plan_of(shop, "execute recent")
    shop.execute("insert into visits select i % 500 from generate_series(1, 3000) i")
    assert "Seq Scan" in plan_of(shop, "execute recent")


def test_analyze_renews_statistics(shop):
    shop.execute("create table jobs as select 0 state from generate_series(1, 2000)")
    shop.execute("create index on jobs (state)")
    assert "Index Scan" in plan_of(shop, "select * from jobs where state = 1")
    shop.execute("update jobs set state = 1")
    shop.execute("analyze jobs")
    assert "Seq Scan" in plan_of(shop, "select * from jobs where state = 1")


@pytest.mark.parametrize("join", ["join", "left join"])
def test_join_of_sixty_tables(shop, join):
    query = "select o59.id from orders o0 " + " ".join(
        f"{join} orders o{i} on o{i}.id = o{i - 1}.total" for i in range(1, 60))
    query += " where o0.id = 1"
    assert plan_of(shop, query).count("Index Scan") == 60
    assert shop.execute(query).fetchall() == [(5000,)]
