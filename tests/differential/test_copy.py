"""COPY reads random files, sound and damaged, into the rows or the error that PostgreSQL 15 gives,
and writes the same bytes. A file of a kind that we read better must give one outcome, however it is
cut into pieces."""

import random
import re

import psycopg
import pytest

FILES = 150
TABLE = "create table t (n serial, a text, b varchar(12), c integer)"
WORDS = [b"a", b"bc", b" ", b"12", b"", "é€".encode(), b"NULL", b"N", b"."]
TRAPS = [b'"', b'""', b"'", b"\\", b"\\\\", b"\\N", b"\\.", b"\\n", b"\\101", b"\\x4", b"\\xz",
         b"\\0", b"\\377", b",", b";", b"\t", b"\n", b"\r", b"\r\n", b"\0", b"\xe9", b"\x81",
         b"\xef\xbb\xbf", b"\n\\.\n"]
# PostgreSQL misses some quoted line breaks, and blames a bad byte after a CR on the line before.
MISCOUNTED = re.compile(b"['\"][^'\"]*[\r\n][^'\"]*['\"]|\r[\0\x81\xe9]")


def choose_options(rng):
    csv = rng.random() < 0.6
    delimiter = rng.choice([",", ";", "\t"])
    options = [f"format {'csv' if csv else 'text'}", f"delimiter '{delimiter}'"]
    optional = ["null 'NULL'", rng.choice(["header", "header match"]),
                rng.choice(["encoding 'latin1'", "encoding 'win1252'"])]
    if csv:
        optional += ["quote ''''", "escape '\\'", "force_null (a, c)", "force_not_null (a, b)"]
    return options + [option for option in optional if rng.random() < 0.2], delimiter.encode()


def make_file(rng, options, delimiter):
    def field(words):
        text = b"".join(rng.choice(TRAPS if rng.random() < 0.06 else words)
                        for _ in range(rng.randint(1, 3)))
        quote = b"'" if "quote ''''" in options else b'"'
        return quote + text + quote if "format csv" in options and rng.random() < 0.4 else text

    lines = [[b"a", b"b", b"c"]] * any("header" in option for option in options)
    lines += [[field(WORDS), field(WORDS), field([b"1", b"23"])] for _ in range(rng.randint(0, 4))]
    ending = rng.choice([b"\n", b"\n", b"\r\n", b"\r"])
    return ending.join(map(delimiter.join, lines)) + rng.choice([ending, b""])


def is_read_as_in_postgres(options, delimiter, data):
    """CSV must have regular quotes, one kind of line end, no blank line and no end mark."""
    if re.search(b"(^|[\r\n])['\"]?\xef\xbb\xbf", data):
        return False
    if "format csv" not in options:
        return True
    quote = b"'" if "quote ''''" in options else b'"'
    inside = rb"\\[\\Q]|\\(?![\\Q])|[^\\Q]" if "escape '\\'" in options else b"QQ|[^Q]"
    field = b"(?:Q(?:%s)*Q|[^QD\r\n]*)" % inside
    line = (b"%s(?:D%s)+" % (field, field)).replace(b"Q", quote).replace(b"D", delimiter)
    return any(re.fullmatch(b"(?:%s%s)*(?:%s)?" % (line, end, line), data)
               for end in [b"\n", b"\r\n", b"\r"])


def outcome(action):
    try:
        return action()
    except psycopg.Error as error:
        assert error.sqlstate, error
        place = re.search(r"line (\d+)(, column \w+)?", error.diag.context or "")
        return error.sqlstate, place and place[2], place and place[1]


def copy_in(connection, statement, data, piece_bytes):
    with connection.cursor().copy(statement) as copy:
        for start in range(0, len(data), piece_bytes):
            copy.write(data[start:start + piece_bytes])


def copy_out(connection, statement):
    with connection.cursor().copy(statement) as copy:
        return b"".join(copy)


def load_and_write(connection, options, data, piece_bytes):
    connection.execute("delete from t")
    refusal = outcome(lambda: copy_in(
        connection, f"copy t (a, b, c) from stdin ({', '.join(options)})", data, piece_bytes))
    rows = "select a, b, c from t order by n"
    written = ", ".join(option.removesuffix(" match") for option in options
                        if not option.startswith("force"))
    return (refusal, connection.execute(rows).fetchall(),
            outcome(lambda: copy_out(connection, f"copy ({rows}) to stdout ({written})")))


@pytest.mark.parametrize("seed", range(4))
def test_text_and_csv(pair, seed):
    rng = random.Random(seed)
    oracle, subject = pair
    for connection in pair:
        connection.execute(TABLE)
    refused = compared = 0
    for _ in range(FILES):
        options, delimiter = choose_options(rng)
        data = make_file(rng, options, delimiter)
        judge = oracle if is_read_as_in_postgres(options, delimiter, data) else subject
        expected = load_and_write(judge, options, data, 1000)
        actual = load_and_write(subject, options, data, rng.choice([1, 3]))
        if expected[0] and actual[0] and MISCOUNTED.search(data):
            expected, actual = ((each[0][:2], *each[1:]) for each in (expected, actual))
        assert actual == expected, (options, data)
        compared += judge is oracle
        refused += expected[0] is not None
    assert FILES / 10 < refused < FILES * 3 / 4 and compared > FILES / 2


def test_binary(pair):
    rng = random.Random(0)
    oracle, subject = pair
    for connection in pair:
        connection.execute(TABLE)
    sound = copy_out(oracle, "copy (values ('é', 'b'::varchar, 1), (null, '', -2))"
                             " to stdout (format binary)")
    files = [sound[:size] for size in range(len(sound) + 1)] + [sound + b"x"]
    files += [sound[:at] + bytes([sound[at] ^ 1]) + sound[at + 1:] for at in range(len(sound))]
    for data in files:
        case = ["format binary"], data, rng.choice([1, 5, 1000])
        assert load_and_write(subject, *case) == load_and_write(oracle, *case), case
