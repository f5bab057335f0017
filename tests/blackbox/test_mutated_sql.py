"""Damaged copies of the statements of tests/sql get an answer or a proper error, and the session
goes on. Each seed takes a few scripts; `--seeds` sets how many seeds run."""

import random
import re
import select
import time

from psycopg import pq

from harness import ROOT

SCRIPTS_OF_SEED = 3
STATEMENTS_OF_SCRIPT = 120
MOST_MUTANTS_OF_STATEMENT = 6  # Until one gets past the grammar.
SYNTAX_ERROR = b"42601"
CANCEL_AFTER_SECONDS = 1
CANCELS_BEFORE_GIVING_UP = 60

TOKEN = re.compile(r"'(?:[^']|'')*'|\"[^\"]*\"|\$\w*\$|\$?\w+|::|[<>=!|&@#~*/+-]+|\S")
# They reach beyond their database, or end the session.
UNSAFE = re.compile(r"\b(copy|tablespace|database|system|pg_terminate_backend|idle_\w+)\b", re.I)
ODDITIES = """null default * () '' '{}' 0 -1 1.5 'NaN' 'infinity' 2147483647 (-2147483648)
    9223372036854775807 row() row(1,2) array[1] array[null] (select) (select(1)) $1 ctid tableoid
    count(*) generate_series(1,2) random() rank()over() true not distinct all only lateral variadic
    ::text ::int ::numeric ::jsonb ::int[] ::record ::regclass [1] [2:] .* collate"C" U&'\\0000'
    pg_class pg_class_oid_index pg_temp.x public record void anyelement trigger""".split()


def pytest_generate_tests(metafunc):
    metafunc.parametrize("seed", range(metafunc.config.getoption("--seeds")))


def statements_of(script):
    """Each is a list of tokens. The body of a routine is cut into tokens too."""
    text = re.sub(r"(?m)^\s*(--|\\).*$", "", script.read_text())
    tokens, dollar_quote = [], None
    for token in TOKEN.findall(text):
        if re.fullmatch(r"\$\w*\$", token) and dollar_quote in (None, token):
            dollar_quote = None if dollar_quote else token
        if token != ";" or dollar_quote:
            tokens.append(token)
        elif tokens:
            yield tokens
            tokens = []


def kind_of(token):
    return "string" if token[0] == "'" else "number" if token.isdigit() else token[0].isalpha()


def mutate(rng, tokens, statements):
    tokens = list(tokens)
    at = rng.randrange(len(tokens))
    donor = rng.choice(statements)
    choice = rng.random()
    if choice < 0.4:
        alike = [token for token in donor + tokens if kind_of(token) == kind_of(tokens[at])]
        tokens[at] = rng.choice(alike)
    elif choice < 0.7:
        oddity = rng.choice(ODDITIES)
        tokens[at:at + 1] = [tokens[at], oddity] if oddity[0] in ":[.c" else [oddity]
    elif choice < 0.8:
        del tokens[at:at + rng.randint(1, 3)]
    elif choice < 0.9:
        start = rng.randrange(len(donor))
        tokens[at:] = donor[start:]
    else:
        cut = rng.randrange(len(tokens[at]))
        typo = rng.choice(["", "9", "-", "\\", "é", "("])
        tokens[at] = tokens[at][:cut] + typo + tokens[at][cut + 1:]
    return tokens


def join(tokens):
    """Without spaces around the dots and colons that numbers, ranges and `:=` are cut at."""
    return re.sub(r" ?\. ?", ".", " ".join(tokens)).replace(": =", ":=")


def run(client, sql, extended=False):
    """Returns the SQLSTATE, if it fails."""
    print(sql)  # For when the server dies.
    session = client.pgconn
    if extended:
        session.send_query_params(sql.encode(), None)
    else:
        session.send_query(sql.encode())
    state, start, cancels = None, time.monotonic(), 0
    while True:
        while session.flush() or session.is_busy():
            select.select([session.socket], [], [], CANCEL_AFTER_SECONDS)
            if time.monotonic() - start > (cancels + 1) * CANCEL_AFTER_SECONDS:
                cancels += 1
                assert cancels < CANCELS_BEFORE_GIVING_UP, f"cannot be cancelled: {sql}"
                client.cancel()
            session.consume_input()
        if (result := session.get_result()) is None:
            return state
        if result.status == pq.ExecStatus.FATAL_ERROR:
            state = result.error_field(pq.DiagnosticField.SQLSTATE)
            assert state and not state.startswith(b"XX"), f"{result.error_message}: {sql}"


def try_and_undo(client, sql, extended):
    if client.pgconn.transaction_status == pq.TransactionStatus.IDLE:
        before, after = "begin", "rollback"
    else:
        before, after = "savepoint mutant", "rollback to mutant; release mutant"
    run(client, before)
    state = run(client, sql, extended)
    run(client, after)
    return state


def test_mutants(start_server, seed):
    rng = random.Random(seed)
    server = start_server("--memory", "64MB", "-c", "query_memory_limit=100MB",
                          "-c", "temp_file_limit=100MB", "-c", "synchronous_commit=off")
    states = []
    for script in rng.sample(sorted((ROOT / "tests/sql").rglob("*.sql")), SCRIPTS_OF_SEED):
        statements = list(statements_of(script))[:STATEMENTS_OF_SCRIPT]
        with server.scratch_database() as database, server.connect(database) as client:
            for tokens in statements:
                for _ in range(MOST_MUTANTS_OF_STATEMENT):
                    mutant = join(mutate(rng, tokens, statements))
                    if UNSAFE.search(mutant):
                        continue
                    states.append(try_and_undo(client, mutant, rng.random() < 0.3))
                    if states[-1] != SYNTAX_ERROR:
                        break
                if not UNSAFE.search(join(tokens)):
                    run(client, join(tokens))
            run(client, "rollback")
            assert run(client, "discard all") is None and run(client, "select 1") is None
    assert None in states and SYNTAX_ERROR in states
