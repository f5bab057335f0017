// Started by check_node.py, which vets the server address and owns the database.
import assert from "node:assert/strict";
import { Kysely, Migrator, PostgresDialect } from "kysely";
import { jsonArrayFrom } from "kysely/helpers/postgres";
import pg from "pg";
import PgBoss from "pg-boss";
import postgres from "postgres";

const { PGHOST: host, PGPORT: port, PGUSER: user, CHECK_DATABASE: database } = process.env;
assert.ok(database, "run check_node.py instead");
const server = { host, port: Number(port), user, database };
const equal = assert.deepEqual;
let failed = false;

async function step(name, body) {
  try {
    await body();
    console.log(`ok node.${name}`);
  } catch (error) {
    failed = true;
    console.log(`FAIL node.${name}: ${String(error).replace(/\s+/g, " ").slice(0, 600)}`);
  }
}

// node-postgres sends every parameter as untyped text, so the server infers all types.
const pool = new pg.Pool(server).on("error", () => {});

await step("pg_untyped_parameters", async () => {
  await pool.query("CREATE TABLE things (id serial, big bigint, price numeric(6,2), at timestamptz," +
    " tags text[], doc jsonb, raw bytea, flag boolean)");
  const thing = { big: "9007199254740993", price: "1.50", at: new Date("2024-02-29T01:02:03.004Z"),
    tags: ["a,b", null], doc: { a: [1] }, raw: Buffer.from([0, 255]), flag: false };
  const { rows } = await pool.query(
    "INSERT INTO things VALUES (DEFAULT, $1, $2, $3, $4, $5, $6, $7) RETURNING *", Object.values(thing));
  equal(rows, [{ id: 1, ...thing }]);
  const named = { name: "by_ids", text: "SELECT count(*) FROM things WHERE id = ANY($1) LIMIT $2" };
  equal((await pool.query(named, [[1, 2], 1])).rows, [{ count: "1" }]);
  equal((await pool.query(named, [[], null])).rows, [{ count: "0" }]);
});

await step("pg_multi_statement_query_is_one_transaction", async () => {
  const results = await pool.query("CREATE TABLE multi (n int UNIQUE); INSERT INTO multi VALUES (1), (2); TABLE multi");
  equal(results.map((r) => [r.command, r.rowCount]), [["CREATE", null], ["INSERT", 2], ["SELECT", 2]]);
  await assert.rejects(pool.query("INSERT INTO multi VALUES (3); INSERT INTO multi VALUES (1)"),
    { code: "23505", constraint: "multi_n_key", table: "multi" });
  equal((await pool.query("SELECT max(n) FROM multi")).rows, [{ max: 2 }]);
});

await step("pg_stat_activity_and_terminate", async () => {
  const client = new pg.Client({ ...server, application_name: "stuck" });
  const ended = new Promise((resolve) => client.on("error", resolve));
  await client.connect();
  await client.query("BEGIN");
  const { rows } = await pool.query("SELECT state, pg_terminate_backend(pid) AS ended FROM pg_stat_activity" +
    " WHERE application_name = 'stuck' AND datname = current_database()");
  equal(rows, [{ state: "idle in transaction", ended: true }]);
  equal((await ended).code, "57P01");
});

// postgres.js describes each statement first, then pipelines its executions.
const sql = postgres({ ...server, max: 2, onnotice() {} });

await step("postgres_js_pipelined_transaction", async () => {
  await sql`CREATE TABLE pets (id int PRIMARY KEY, name text, toys text[], doc jsonb)`;
  const pets = [{ id: 1, name: "Rex" }, { id: 2, name: "Tom" }];
  const results = await sql.begin((tx) => [
    tx`INSERT INTO pets ${tx(pets)}`,
    tx`UPDATE pets SET toys = ${["ball"]}, doc = ${tx.json({ age: 3 })} WHERE id = ${1}`,
    tx`SELECT * FROM pets WHERE id IN ${tx([1, 9])}`,
  ]);
  equal(results.map((result) => result.count), [2, 1, 1]);
  equal([...results[2]], [{ id: 1, name: "Rex", toys: ["ball"], doc: { age: 3 } }]);
});

await step("postgres_js_savepoint", async () => {
  await sql.begin(async (tx) => {
    await assert.rejects(tx.savepoint((sp) => sp`INSERT INTO pets VALUES (4), (1)`), { constraint_name: "pets_pkey" });
    await tx`INSERT INTO pets VALUES (3)`;
  });
  equal((await sql`SELECT id FROM pets ORDER BY id`).map((pet) => pet.id), [1, 2, 3]);
});

await step("postgres_js_cursor_outside_transaction", async () => {
  const pages = [];
  for await (const page of sql`SELECT generate_series(1, 5) AS n`.cursor(2)) pages.push(page.map((row) => row.n));
  equal(pages, [[1, 2], [3, 4], [5]]);
});

const db = new Kysely({ dialect: new PostgresDialect({ pool }) });

await step("kysely_migration", async () => {
  const up = async ({ schema }) => {
    await schema.createTable("person").addColumn("id", "serial", (c) => c.primaryKey())
      .addColumn("name", "text", (c) => c.notNull().unique()).execute();
    await schema.createTable("toy").addColumn("owner", "integer", (c) => c.references("person.id"))
      .addColumn("name", "text").execute();
  };
  const provider = { getMigrations: async () => ({ first: { up } }) };
  const { error, results } = await new Migrator({ db, provider }).migrateToLatest();
  assert.ifError(error);
  equal(results.map((result) => result.status), ["Success"]);
  const person = (await db.introspection.getTables()).find((table) => table.name === "person");
  equal(person.columns.map((c) => [c.name, c.dataType, c.isAutoIncrementing]),
    [["id", "int4", true], ["name", "text", false]]);
});

await step("kysely_writable_cte_and_nested_json", async () => {
  await db.with("added", (q) => q.insertInto("person").values([{ name: "Ann" }, { name: "Bob" }]).returningAll())
    .insertInto("toy").columns(["owner", "name"])
    .expression((q) => q.selectFrom("added").select(["id", q.val("kite").as("name")]).where("name", "=", "Ann"))
    .execute();
  const people = await db.selectFrom("person").select((q) => ["name",
    jsonArrayFrom(q.selectFrom("toy").select("toy.name").whereRef("owner", "=", "person.id")).as("toys"),
  ]).orderBy("name").execute();
  equal(people, [{ name: "Ann", toys: [{ name: "kite" }] }, { name: "Bob", toys: [] }]);
});

// pg-boss installs PL/pgSQL functions and a list-partitioned job table.
await step("pg_boss_queue", async () => {
  const boss = new PgBoss({ ...server, supervise: false, schedule: false }).on("error", () => {});
  await boss.start();
  await boss.createQueue("mail");
  const id = await boss.send("mail", { to: "ann" });
  equal((await boss.fetch("mail")).map((job) => [job.id, job.data]), [[id, { to: "ann" }]]);
  equal(await boss.fetch("mail"), []);
  await boss.complete("mail", id);
  equal((await boss.getJobById("mail", id)).state, "completed");
  await boss.stop({ graceful: false });
});

await Promise.all([sql.end({ timeout: 1 }), pool.end()]);
process.exit(failed ? 1 : 0);
