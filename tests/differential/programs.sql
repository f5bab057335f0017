-- Loaded after library.sql: functions, triggers, partitions, GIN, materialized views and extensions.
CREATE SCHEMA code AUTHORIZATION writer;
-- Apart from the rest, because PostgreSQL's extensions have more members.
CREATE SCHEMA tools;
SET search_path = public, tools;
CREATE EXTENSION pgcrypto WITH SCHEMA tools;
CREATE EXTENSION "uuid-ossp" WITH SCHEMA tools;
CREATE EXTENSION citext WITH SCHEMA tools;
COMMENT ON EXTENSION citext IS 'for logins';

CREATE TABLE code.member (
  id uuid PRIMARY KEY DEFAULT uuid_generate_v4(),
  login citext NOT NULL UNIQUE CHECK (login <> ''),
  secret bytea DEFAULT digest('none', 'sha256'),
  tags text[], profile jsonb, visits integer DEFAULT 0);
CREATE INDEX member_tags ON code.member USING gin (tags) WITH (fastupdate = off);
CREATE INDEX member_both ON code.member USING gin (tags, profile) WHERE visits > 0;
CREATE INDEX member_paths ON code.member USING gin (profile jsonb_path_ops);
CREATE INDEX member_likes ON code.member USING gin ((profile -> 'likes'));
COMMENT ON INDEX code.member_tags IS 'by tag';
INSERT INTO code.member (id, login, tags, profile)
VALUES ('00000000-0000-4000-8000-000000000001', 'Ann', '{a,b}', '{"likes": ["tea"]}');

CREATE FUNCTION code.twice(integer) RETURNS integer LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  AS 'SELECT $1 * 2';
CREATE FUNCTION code.twice(word text, "Glue" text DEFAULT ' ') RETURNS text LANGUAGE sql STABLE
  LEAKPROOF COST 3 AS $x$ SELECT word || "Glue" || word /* $$ $function$ */ $x$;
CREATE FUNCTION code.split(whole numeric(8, 2), OUT units bigint, INOUT cents integer DEFAULT 100)
  LANGUAGE plpgsql SECURITY DEFINER PARALLEL RESTRICTED
  SET search_path = code, "Odd Schema", pg_temp SET work_mem = '8MB' SET timezone = 'UTC'
  AS $$ BEGIN units := trunc(whole); cents := (whole - units) * cents; END $$;
CREATE FUNCTION code.members(VARIADIC logins citext[]) RETURNS SETOF code.member LANGUAGE sql ROWS 5
  SET search_path = '' AS 'SELECT * FROM code.member WHERE login::text = ANY (logins::text[])';
CREATE FUNCTION code.squares(n integer DEFAULT code.twice(2), m mood DEFAULT NULL)
  RETURNS TABLE (root integer, square bigint) LANGUAGE plpgsql
  AS $$ BEGIN RETURN QUERY SELECT i, i::bigint * i FROM generate_series(1, n) i; END $$;
CREATE FUNCTION code.head(anyarray) RETURNS anyelement LANGUAGE sql AS 'SELECT $1[1]';
CREATE FUNCTION code.visits_of(code.member) RETURNS code.member.visits%TYPE LANGUAGE sql
  AS 'SELECT $1.visits';
CREATE FUNCTION code.next_day(day date) RETURNS date IMMUTABLE RETURN day + 1;
CREATE FUNCTION code.regulars(least_visits integer) RETURNS bigint
  BEGIN ATOMIC SELECT count(*) FROM code.member WHERE visits >= least_visits; END;
CREATE FUNCTION "Odd Schema"."Do It"() RETURNS void LANGUAGE sql AS '';
CREATE PROCEDURE code.visit(who citext, INOUT total integer DEFAULT NULL) LANGUAGE plpgsql AS $$
BEGIN
  UPDATE code.member SET visits = visits + 1 WHERE login = who RETURNING visits INTO total;
END $$;
CREATE PROCEDURE code.tell(question text, OUT answer text) LANGUAGE sql AS 'SELECT question';
ALTER FUNCTION code.twice(integer) OWNER TO writer;
ALTER PROCEDURE code.visit OWNER TO writer;
COMMENT ON FUNCTION code.twice(text, text) IS 'says it again';
COMMENT ON PROCEDURE code.tell IS 'an echo';
REVOKE EXECUTE ON FUNCTION code.split FROM PUBLIC;
GRANT EXECUTE ON FUNCTION code.split TO reader WITH GRANT OPTION;
GRANT EXECUTE ON ALL PROCEDURES IN SCHEMA code TO reader;
ALTER DEFAULT PRIVILEGES IN SCHEMA code GRANT EXECUTE ON FUNCTIONS TO writer;

CREATE DOMAIN code.small AS integer CHECK (code.twice(VALUE) < 100);
CREATE TABLE code.tally (
  n code.small DEFAULT code.twice(1) CHECK (code.twice(n) > 0),
  doubled integer GENERATED ALWAYS AS (code.twice(n)) STORED, note text);
CREATE INDEX ON code.tally (code.twice(n));
INSERT INTO code.tally (n) VALUES (3);
CREATE VIEW code.powers AS
  SELECT root, square, code.twice(word => 'a'), (code.split(1.5)).units, code.head(ARRAY[root])
  FROM code.squares(3);
CREATE VIEW code.named AS
  SELECT DISTINCT strpos(login, 'A'), coalesce(login, 'z') AS known,
         login::text::citext AS again, login LIKE 'a%' AS alike,
         login IN ('x', 'y') AS listed, jsonb_extract_path(profile, 'a', 'b')
  FROM code.member m
  WHERE code.visits_of(m) >= (SELECT count(*) FROM code.members('Ann', 'Bob'));
ALTER TABLE code.tally ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;

CREATE FUNCTION code.pass() RETURNS trigger LANGUAGE plpgsql
  AS $$ BEGIN RETURN coalesce(NEW, OLD); END $$;
CREATE TRIGGER checked BEFORE INSERT OR UPDATE OF login, tags ON code.member FOR EACH ROW
  WHEN (NEW.visits > 0 AND NEW.login <> 'x') EXECUTE FUNCTION code.pass('it''s', 2, word);
CREATE TRIGGER "Changed" AFTER UPDATE ON code.member FOR EACH ROW
  WHEN (OLD.* IS DISTINCT FROM NEW.*) EXECUTE PROCEDURE code.pass();
CREATE TRIGGER emptied AFTER DELETE OR TRUNCATE ON code.member EXECUTE FUNCTION code.pass();
CREATE TRIGGER batched AFTER UPDATE ON code.member REFERENCING NEW TABLE AS fresh OLD TABLE stale
  EXECUTE FUNCTION code.pass();
CREATE TRIGGER quiet BEFORE UPDATE ON code.tally FOR EACH ROW
  EXECUTE FUNCTION suppress_redundant_updates_trigger();
CREATE CONSTRAINT TRIGGER late AFTER INSERT ON code.tally FROM code.member
  DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION code.pass();
CREATE CONSTRAINT TRIGGER prompt AFTER DELETE ON code.tally FOR EACH ROW
  EXECUTE FUNCTION code.pass();
CREATE TRIGGER through INSTEAD OF INSERT OR DELETE ON code.powers FOR EACH ROW
  EXECUTE FUNCTION code.pass();
ALTER TABLE code.member DISABLE TRIGGER emptied, ENABLE REPLICA TRIGGER "Changed",
  ENABLE ALWAYS TRIGGER checked;
COMMENT ON TRIGGER checked ON code.member IS 'before all else';

CREATE TABLE code.event (
  id bigint GENERATED BY DEFAULT AS IDENTITY, day date NOT NULL, region text NOT NULL DEFAULT 'eu',
  member uuid REFERENCES code.member ON DELETE CASCADE, details jsonb CHECK (details <> 'null'),
  PRIMARY KEY (id, day, region)) PARTITION BY RANGE (day);
CREATE TABLE code.event_old PARTITION OF code.event (details NOT NULL, CHECK (id > 0))
  FOR VALUES FROM (MINVALUE) TO ('2024-01-01') WITH (fillfactor = 90);
CREATE TABLE code.event_2024 PARTITION OF code.event
  FOR VALUES FROM ('2024-01-01') TO ('2025-01-01') PARTITION BY LIST (region);
CREATE TABLE code.event_2024_west PARTITION OF code.event_2024 FOR VALUES IN ('eu', 'it''s');
CREATE TABLE code.event_2024_rest PARTITION OF code.event_2024 (region DEFAULT 'us') DEFAULT;
CREATE TABLE archive.event_rest (
  details jsonb CONSTRAINT event_details_check CHECK (details <> 'null'), member uuid,
  region text NOT NULL, day date NOT NULL, id bigint NOT NULL);
ALTER TABLE code.event ATTACH PARTITION archive.event_rest DEFAULT;
CREATE INDEX ON code.event (member) WHERE region <> 'us';
CREATE INDEX ON code.event USING gin (details);
CREATE INDEX event_unfinished ON ONLY code.event (region);
CREATE INDEX ON code.event_old (day DESC);
CREATE TRIGGER seen AFTER INSERT ON code.event FOR EACH ROW EXECUTE FUNCTION code.pass();
CREATE TRIGGER counted AFTER INSERT ON code.event EXECUTE FUNCTION code.pass();
ALTER TABLE code.event_old DISABLE TRIGGER seen;
CREATE TABLE code.remark (
  event bigint, day date, region text, FOREIGN KEY (event, day, region) REFERENCES code.event);
INSERT INTO code.event (day, region, details)
VALUES ('2020-02-02', 'eu', '{}'), ('2024-02-02', 'eu', '[1]'), ('2024-03-03', 'us', NULL),
       ('2030-01-01', 'us', '2');
INSERT INTO code.remark VALUES (2, '2024-02-02', 'eu');
ALTER TABLE code.event OWNER TO writer;
GRANT SELECT ON code.event, code.event_old TO reader;
COMMENT ON TABLE code.event IS 'by day';
COMMENT ON COLUMN code.event_old.day IS 'long ago';

CREATE TABLE code.shard (id integer, name text, UNIQUE (name, id)) PARTITION BY HASH (id, name);
CREATE TABLE code.shard_0 PARTITION OF code.shard FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE code.shard_1 PARTITION OF code.shard FOR VALUES WITH (MODULUS 4, REMAINDER 1);
CREATE TABLE code.shard_3 PARTITION OF code.shard FOR VALUES WITH (MODULUS 4, REMAINDER 3);
INSERT INTO code.shard SELECT i, 'n' || i FROM generate_series(1, 12) i;
CREATE TABLE code.grid (x integer, label varchar(9))
  PARTITION BY RANGE ((x % 10), lower(label));
CREATE TABLE code.grid_low PARTITION OF code.grid FOR VALUES FROM (-5, MINVALUE) TO (5, 'm');
CREATE TABLE code.grid_high PARTITION OF code.grid FOR VALUES FROM (5, 'm') TO (9, MAXVALUE);
CREATE TABLE code.grid_same PARTITION OF code.grid FOR VALUES FROM (-9, 'a') TO (-9, 'k');
CREATE TABLE code.grid_rest PARTITION OF code.grid DEFAULT;
CREATE TABLE code.flag (state integer) PARTITION BY LIST (state);
CREATE TABLE code.flag_on PARTITION OF code.flag FOR VALUES IN (1);
CREATE TABLE code.flag_off PARTITION OF code.flag FOR VALUES IN (0, NULL, -1);
CREATE TABLE code.flag_rest PARTITION OF code.flag DEFAULT;

CREATE MATERIALIZED VIEW code.daily (day, events) WITH (fillfactor = 70) AS
  SELECT day, count(*) FROM code.event GROUP BY day;
CREATE UNIQUE INDEX ON code.daily (day);
CREATE MATERIALIZED VIEW code.busiest AS SELECT max(events) FROM code.daily;
CREATE MATERIALIZED VIEW code.later AS SELECT code.twice(n) FROM code.tally WITH NO DATA;
ALTER MATERIALIZED VIEW code.later OWNER TO writer;
GRANT SELECT ON code.daily TO reader;
COMMENT ON MATERIALIZED VIEW code.daily IS 'refreshed at night';
COMMENT ON COLUMN code.daily.events IS 'of all regions';

CREATE FUNCTION code.keep_first(anyelement, anyelement) RETURNS anyelement
  LANGUAGE sql IMMUTABLE STRICT AS 'SELECT $1';
CREATE AGGREGATE code.first(anyelement) (SFUNC = code.keep_first, STYPE = anyelement, PARALLEL = SAFE);
CREATE AGGREGATE code.total(n integer) (SFUNC = int4pl, STYPE = integer, INITCOND = '0',
  FINALFUNC = code.twice, COMBINEFUNC = int4pl);
ALTER AGGREGATE code.total(integer) OWNER TO writer;
COMMENT ON AGGREGATE code.first(anyelement) IS 'in the order given';
CREATE VIEW code.totals AS SELECT code.first(n ORDER BY n), code.total(n) FROM code.tally;
