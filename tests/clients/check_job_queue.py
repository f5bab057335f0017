"""A job queue built on FOR UPDATE SKIP LOCKED runs every job exactly once."""
import threading
import time

from tests.clients.steps import Check, equal, in_parallel, query

check = Check("job-queue")
WORKERS, JOBS = 8, 400
CLAIM = """
    UPDATE jobs SET done = true
    WHERE id = (SELECT id FROM jobs WHERE NOT done AND run_at <= now()
                ORDER BY priority DESC, id LIMIT 1 FOR UPDATE SKIP LOCKED)
    RETURNING id"""
CLAIM_BATCH = """
    WITH next AS (SELECT id FROM jobs WHERE NOT done ORDER BY id LIMIT 7 FOR UPDATE SKIP LOCKED)
    DELETE FROM jobs USING next WHERE jobs.id = next.id RETURNING jobs.id"""


def fill_queue(count):
    check.sql("TRUNCATE jobs, results RESTART IDENTITY")
    check.sql("INSERT INTO jobs (priority) SELECT 0 FROM generate_series(1, %s)", [count])


def drain(claim):
    """Workers empty the queue, rolling back every fifth attempt."""
    fill_queue(JOBS)
    all_hold_a_job = threading.Barrier(WORKERS, timeout=10)

    def work(worker):
        with check.connect() as db:
            for attempt in range(1, 2 * JOBS):
                query(db, "BEGIN")
                claimed = query(db, claim)
                if attempt == 1:
                    all_hold_a_job.wait()
                if not claimed:
                    return
                for (job,) in claimed:
                    query(db, "INSERT INTO results VALUES (%s, %s)", [job, worker])
                query(db, "ROLLBACK" if attempt % 5 == 0 else "COMMIT")

    in_parallel(WORKERS, work)
    equal(
        check.sql("SELECT count(*), count(DISTINCT job), count(DISTINCT worker) FROM results"),
        [(JOBS, JOBS, WORKERS)],
    )
    equal(check.sql("SELECT count(*) FROM jobs WHERE NOT done"), [(0,)])


@check.step
def create_queue():
    # results has no unique constraint, so a job run twice shows up in the counts.
    check.sql(
        """
        CREATE TABLE jobs (id bigserial PRIMARY KEY, priority integer NOT NULL, key text,
                           run_at timestamptz NOT NULL DEFAULT now(),
                           done boolean NOT NULL DEFAULT false);
        CREATE INDEX jobs_ready ON jobs (priority DESC, id) WHERE NOT done;
        CREATE UNIQUE INDEX jobs_pending_key ON jobs (key) WHERE NOT done;
        CREATE TABLE results (job bigint, worker integer)"""
    )
    equal(check.sql(CLAIM), [])


@check.step
def claims_follow_priority_and_lock_one_row():
    fill_queue(2)
    check.sql(
        "INSERT INTO jobs (priority, run_at) VALUES (5, now()), (9, now() + interval '1 hour')"
    )
    with check.connect() as first, check.connect() as second:
        equal(query(first, "BEGIN;" + CLAIM), [(3,)])
        equal(query(second, "BEGIN;" + CLAIM), [(1,)])
        equal([check.sql(CLAIM), check.sql(CLAIM)], [[(2,)], []])
        query(first, "ROLLBACK")
        equal(check.sql(CLAIM), [(3,)])


@check.step
def each_job_runs_exactly_once():
    drain(CLAIM)


@check.step
def each_job_runs_exactly_once_in_batches():
    drain(CLAIM_BATCH)


@check.step
def disconnected_worker_releases_its_job():
    fill_queue(1)
    with check.connect() as db:
        equal(query(db, "BEGIN;" + CLAIM), [(1,)])
    deadline = time.monotonic() + 3
    while not (claimed := check.sql(CLAIM)) and time.monotonic() < deadline:
        time.sleep(0.02)
    equal(claimed, [(1,)])


@check.step
def concurrent_enqueues_are_deduplicated():
    fill_queue(0)
    enqueue = (
        "INSERT INTO jobs (priority, key) VALUES (0, %s)"
        " ON CONFLICT (key) WHERE NOT done DO NOTHING"
    )
    together = threading.Barrier(WORKERS, timeout=10)

    def produce(_):
        with check.connect() as db:
            together.wait()
            return sum(query(db, enqueue, [f"key {n}"]) for n in range(25))

    equal(sum(in_parallel(WORKERS, produce)), 25)
    check.sql("UPDATE jobs SET done = true WHERE key = 'key 0'")
    equal([check.sql(enqueue, ["key 0"]), check.sql(enqueue, ["key 1"])], [1, 0])


check.main()
