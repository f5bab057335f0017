"""asyncpg: binary formats only, parameter types inferred by the server, type introspection."""
import asyncio
import functools
from datetime import datetime, timezone
from decimal import Decimal

import asyncpg

from tests.clients.steps import Check, equal, raises

check = Check("asyncpg")
SERVER = dict(host=check.host, port=int(check.port), user=check.user, database=check.database)


def step(coroutine):
    """Registers a coroutine as a step and gives it a connection of its own."""

    async def connected():
        db = await asyncpg.connect(**SERVER)
        try:
            await coroutine(db)
        finally:
            await db.close()

    return check.step(functools.wraps(coroutine)(lambda: asyncio.run(connected())))


@step
async def parameter_and_result_types(db):
    await db.execute(
        "CREATE TABLE items (id bigint, name varchar(9), price numeric(6,2), seen timestamptz)"
    )
    statement = await db.prepare(
        "SELECT id, name, price * $1 AS cost, count(*) OVER () FROM items"
        " WHERE name = $2 AND seen > $3 AND id = ANY($4) LIMIT $5"
    )
    equal(
        [t.name for t in statement.get_parameters()],
        ["numeric", "text", "timestamptz", "int8[]", "int8"],
    )
    equal(
        [(a.name, a.type.name) for a in statement.get_attributes()],
        [("id", "int8"), ("name", "varchar"), ("cost", "numeric"), ("count", "int8")],
    )


@step
async def arrays(db):
    equal(await db.fetchval("SELECT $1::int[]", [[1, None], [3, 4]]), [[1, None], [3, 4]])
    equal(await db.fetchval("SELECT $1::text[]", []), [])
    rows = await db.fetch(
        "SELECT * FROM unnest($1::int[], $2::text[]) WITH ORDINALITY", [7, 8], ["a", "b"]
    )
    equal([tuple(row) for row in rows], [(7, "a", 1), (8, "b", 2)])


@step
async def enums_and_arrays_of_enums(db):
    await db.execute("CREATE TYPE mood AS ENUM ('sad', 'happy')")
    await db.execute("ALTER TYPE mood ADD VALUE 'fine' BEFORE 'happy'")
    equal(
        await db.fetchval(
            "SELECT array_agg(m ORDER BY m) FROM unnest($1::mood[]) m", ["happy", "sad", "fine"]
        ),
        ["sad", "fine", "happy"],
    )
    with raises("22P02"):
        await db.fetchval("SELECT $1::mood", "angry")


@step
async def domains(db):
    await db.execute("CREATE DOMAIN positive AS integer CHECK (VALUE > 0)")
    equal(await db.fetchval("SELECT $1::positive", 5), 5)
    with raises("23514"):
        await db.fetchval("SELECT $1::positive", -5)


@step
async def composite_types(db):
    await db.execute("CREATE TYPE address AS (street text, number integer)")
    equal(
        dict(await db.fetchval("SELECT $1::address", ("High St", 7))),
        {"street": "High St", "number": 7},
    )
    equal(await db.fetchval("SELECT ROW(1, 'a'::text)"), (1, "a"))


@step
async def custom_codec(db):
    await db.set_type_codec("numeric", schema="pg_catalog", encoder=str, decoder=str)
    equal(await db.fetchval("SELECT $1::numeric / 3", "1.00"), "0.33333333333333333333")


@step
async def binary_copy(db):
    await db.execute(
        "CREATE TABLE readings (id integer, value numeric, taken timestamptz, tags text[])"
    )
    taken = datetime(2024, 1, 1, tzinfo=timezone.utc)
    records = [(n, Decimal(n) / 8, taken, ["x", str(n)] if n % 2 else None) for n in range(1000)]
    equal(await db.copy_records_to_table("readings", records=records), "COPY 1000")
    equal([tuple(row) for row in await db.fetch("SELECT * FROM readings ORDER BY id")], records)


@step
async def executemany_is_atomic(db):
    await db.execute("CREATE TABLE many (id integer PRIMARY KEY)")
    await db.executemany("INSERT INTO many VALUES ($1)", [(1,), (2,)])
    with raises("23505"):
        await db.executemany("INSERT INTO many VALUES ($1)", [(3,), (1,), (4,)])
    equal(await db.fetchval("SELECT array_agg(id ORDER BY id) FROM many"), [1, 2])


@step
async def interleaved_portals(db):
    async with db.transaction():
        low = await db.cursor("SELECT generate_series(1, 9)")
        high = await db.cursor("SELECT generate_series(11, 19)")
        equal([(await cursor.fetchrow())[0] for cursor in (low, high, low, high)], [1, 11, 2, 12])
        equal(await low.forward(3), 3)  # SQL MOVE on a protocol-level portal
        equal((await low.fetchrow())[0], 6)


@step
async def statement_cache_recovers_from_schema_change(db):
    await db.execute("CREATE TABLE changing (a integer); INSERT INTO changing VALUES (1)")
    equal(dict(await db.fetchrow("SELECT * FROM changing")), {"a": 1})
    await db.execute("ALTER TABLE changing ADD COLUMN b text DEFAULT 'new'")
    # The driver retries only on 0A000 whose routine field is RevalidateCachedQuery.
    equal(dict(await db.fetchrow("SELECT * FROM changing")), {"a": 1, "b": "new"})


@step
async def pool_resets_connections(db):
    async with asyncpg.create_pool(min_size=1, max_size=1, **SERVER) as pool:
        async with pool.acquire() as pooled:
            await pooled.execute("SET lock_timeout = '5s'; SELECT pg_advisory_lock(7)")
            equal(await db.fetchval("SELECT pg_try_advisory_lock(7)"), False)
        equal(await pool.fetchval("SHOW lock_timeout"), "0")
        equal(await db.fetchval("SELECT pg_try_advisory_lock(7)"), True)


check.main()
