"""CSV as people and their programs save it loads as meant, wherever its pieces are cut."""

import itertools

import psycopg
import pytest

MARK = "\ufeff"
NAIL, BOARD = ("nail", "1"), ("board", "2")
LOADED = [  # The file, COPY's options, and the rows.
    (f"{MARK}nail,1\n", "csv", [NAIL]),
    (f'{MARK}"nail",1', "csv", [NAIL]),
    (f'{MARK}"item",note\r\nnail,1\r\n', "csv, header match", [NAIL]),
    (MARK, "csv", []),
    (f'"{MARK}nail",1\n{MARK}b,2', "csv", [(MARK + "nail", "1"), (MARK + "b", "2")]),
    ('nail,5" long\nboard,2" wide\n', "csv", [("nail", '5" long'), ("board", '2" wide')]),
    ('5" nail,the ""good"" 2"\n', "csv", [('5" nail', 'the ""good"" 2"')]),
    ('"5"" nail", "a,\r\nb" \n', "csv", [('5" nail', " a,\r\nb ")]),
    ("it's;'a;\\'b'\n", "csv, quote '''', escape '\\', delimiter ';'", [("it's", "a;'b")]),
    ("nail,1\n\n \t\nboard,2\r\n\r\n\x1a", "csv", [NAIL, BOARD]),
    ("\n\nitem,note\n\nnail,1\n", "csv, header", [NAIL]),
    ("sep=,\nitem,note\nnail,1\n", "csv, header", [NAIL]),
    (",\n", "csv", [(None, None)]),
    ("\t\n\n", "csv, delimiter '\t'", [(None, None)]),
    ("nail,1\r\nboard,2\nnail,1\rboard,2\r\r\n", "csv", [NAIL, BOARD] * 2),
    ("nail,1\r\n\\.\n\n", "csv", [NAIL]),
    (f"{MARK}nail\t1\r\n", "text", [NAIL]),
    (f"{MARK}item\tnote\nnail\t1\n", "text, header match", [NAIL]),
    (f"{MARK}nail\t1\n", "text", [(MARK + "nail", "1")]),  # As pg_dump writes such a value.
]
REFUSED = [  # The file, COPY's options, and part of the message or the hint.
    ('nail,"5" long"\nboard,"2" wide"\n', "csv", 'must be written ""'),
    ('nail,1\n"board,2\nnail,1\n', "csv", "row that starts on line 2"),
    ('nail,"5\\" long"\n', "csv", "ESCAPE"),
    ('"nail";"1"\n', "csv", "DELIMITER ';'"),
    ("sep=;\nitem;note\n", "csv, header", "DELIMITER ';'"),
    ('nail;5" long\n', "csv", "DELIMITER ';'"),
    ("nail,1\n\\.\nboard,2\n", "csv", "end marker"),
    (f"{MARK}é,1\n", "csv, encoding 'win1252'", "ENCODING 'UTF8'"),
    ("nail,1\n".encode("utf-16"), "csv", "UTF-16"),
    ("nail,1\n".encode("utf-16-be"), "csv, encoding 'latin1'", "UTF-16"),
    ("nail\t1\n\n", "text", "blank"),
]


@pytest.fixture
def load(connection):
    connection.execute("create table goods (n serial, item text, note text)")

    def run(data, options, columns="item, note", piece_bytes=1000):
        data = data.encode() if isinstance(data, str) else data
        connection.execute("delete from goods")
        with connection.cursor().copy(
                f"copy goods ({columns}) from stdin (format {options})") as copy:
            for start in range(0, len(data), piece_bytes):
                copy.write(data[start:start + piece_bytes])
        return connection.execute(f"select {columns} from goods order by n").fetchall()
    return run


def test_files_load_as_meant(load):
    for (data, options, rows), size in itertools.product(LOADED, [1, 2, 1000]):
        assert load(data, options, piece_bytes=size) == rows, data
    assert load(f"{MARK}7\tnail\n", "text", "n, item") == [(7, "nail")]


def test_a_refusal_names_its_cause(load):
    for (data, options, cause), size in itertools.product(REFUSED, [1, 1000]):
        with pytest.raises(psycopg.DataError, match=cause):
            load(data, options, piece_bytes=size)


def test_an_error_names_the_line_of_the_file(load):
    with pytest.raises(psycopg.DataError, match="line 6, column n"):
        load('1,"a\r\nb\nc"\n\n\rx,d\n', "csv", "n, item")


def test_a_doubtful_header_gets_a_notice(connection, load):
    notices = []
    connection.add_notice_handler(lambda notice: notices.append(notice.message_primary))
    for header in ["Item,Note", "what,why", "Note,Item", "Stock list,\nitem,note"]:
        load(f"{header}\nnail,1\n", "csv, header")
    assert notices == [
        "the header has the columns in another order, but fields were read by position",
        "line 2 seems to name the columns, but was read as a row"]


def test_lines_of_one_column_are_all_rows(connection, load):
    notices = []
    connection.add_notice_handler(lambda notice: notices.append(notice.message_primary))
    assert load("a\n\n\\.\n b", "csv", "item") == [("a",), (None,), ("\\.",), (" b",)]
    assert not notices
    assert load("a\n\n", "csv", "item") == [("a",), (None,)]
    assert notices == ["line 2, the last, is empty and was read as a row"]
    with pytest.raises(psycopg.errors.NotNullViolation, match="line is blank"):
        load("1\n\n2\n", "csv", "n")


@pytest.mark.parametrize("options", ["csv", "csv, null 'NULL'", "csv, header", "csv, escape '\\'",
                                     "csv, delimiter ' '", "text", "csv, encoding 'latin1'"])
def test_what_is_written_is_read_back(connection, load, options):
    values = [None, "", " ", "\t", "\x1a", "\\.", '"', ' "a"', '5" x', "\r", "a\r\n", "\\", "NULL",
              "ï»¿a" if "latin1" in options else MARK + "a"]
    for value, columns in itertools.product(values, ["item", "item, note"]):
        with connection.cursor().copy(f"copy (select {columns} from (select %s::text item,"
                                      f" null note) s) to stdout (format {options})",
                                      [value]) as copy:
            written = b"".join(copy)
        assert [row[0] for row in load(written, options, columns)] == [value], written


@pytest.mark.parametrize("piece_bytes", [1, 1000])
def test_a_doubled_carriage_return_adds_no_null_to_one_column(load, piece_bytes):
    assert load("a\r\r\nb\r\r\n", "csv", "item", piece_bytes) == [("a",), ("b",)]
