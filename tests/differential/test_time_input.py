"""Random text for a date, a time, an interval or a zone must mean what it does in PostgreSQL."""

import random

import psycopg
import pytest

from harness.servers import Connection

CASES = 400
NUMBERS = ("0|1|2|8|08|12|13|17|24|29|31|32|60|69|70|99|008|366|367|1999|0000|990108|19990108"
           "|040506|0405|256199|1999.008|040506.789|1.5|.5|12.|2451187").split("|")
DATES = ("1999-01-08|1/8/1999|18/1/99|01.02.03|2021-17-Mar|08-Jan-1999|Jan-08-99|99-Jan-08"
         "|2021-03-14|2021-11-07|2011-03-27|2014-10-26|2021-02-29|1999-008|1999-01|1/2-3"
         "|294276-12-31|Jan 8 1999|8 Jan 99|20000101T010203").split("|")
TIMES = ("04:05|4:5:6.|05:06.7|24:00:00|24:00:01|23:59:60|12:00|02:30|01:30|13:00|04:|1:2:3:4"
         "|23:59:59.9999999|T04:05:06|T040506|040506-08|t0405|04:61").split("|")
ZONES = ("Z|PST|EDT|MSK|VET|LHDT|dst|+02|+0530|-8:00:30|+16|+ 3|+1.5|America/New_York|Etc/GMT+3"
         "|Japan|EST5EDT|UTC+3|abc3def|foo|foo/bar|posix/Europe/Berlin").split("|")
WORDS = ("Jan|Sept|Mon|thurs|satur|am|pm|BC|at|T|epoch|-infinity|allballs|J|J2451187.25"
         "|J2451187-08|y2001m02d04|h05|mm06|s07.5").split("|")
# PostgreSQL drops a fraction of a day that is written after a time, so none of these has one.
QUANTITIES = "0|1|-1|+3|- 4|20|1.|1-2|-1-2|1-12|2147483647|-2147483648|178956970|1e3".split("|")
UNITS = "|us|ms|s|min|hours|d|weeks|mon|y|decades|c|millenniums|qtr|ago|@|epoch|x".split("|")
SPANS = "4:05|-04:05:06.7|+1:2|5:06.7|1:60|1:2:60|-1:61|1.5 s|1.0000015 ms|-.5 years".split("|")
FIELDS = "||||year|day|hour|second(2)|year to month|day to minute|minute to second".split("|")
ISO_NUMBERS = "1|-3|0|1.5|-0.25|1e2|0001|00010203|040506|040506.5|2147483648|1e16|+1".split("|")
CHANGES = "M3.5.0|M4.1.6/0|J60/-1|59/25|M13.1.0 M10.5.0/3|M11.1.0|J300/1:30|300|J0".split()


def moment(chance: random.Random) -> str:
    kinds = chance.choice([[DATES, TIMES, ZONES], [DATES, TIMES], [TIMES, ZONES], [NUMBERS] * 3,
                           [DATES, TIMES, WORDS], [WORDS, NUMBERS, NUMBERS]])
    parts = [chance.choice(kind) for kind in kinds]
    if chance.random() < 0.2:
        chance.shuffle(parts)
    kind = chance.choice(["date", "time", "timetz", "timestamp", "timestamptz"])
    return f"{kind} '{' '.join(parts)}'"


def interval(chance: random.Random) -> str:
    count = chance.randint(1, 3)
    if chance.random() < 0.4:
        ends = chance.choice(["YMWDTHS", "-:T"])
        text = "P" + "".join(chance.choice(ISO_NUMBERS) + chance.choice([*ends, "T", ""])
                             for _ in range(count))
    else:
        parts = [f"{chance.choice(QUANTITIES)} {chance.choice(UNITS)}" for _ in range(count)]
        text = " ".join(parts[1:] + [chance.choice([parts[0], chance.choice(SPANS)])])
    return f"interval '{text}' {chance.choice(FIELDS)}"


def in_zone(chance: random.Random) -> str:
    changes = [chance.choice(each.split("|")) for each in chance.sample(CHANGES, 2)]
    rule = chance.choice(["CET-1CEST", "<+03>-3<+02>-2", "A5:30B"]) + ",".join(["", *changes])
    day = chance.choice(["03-27", "03-31", "03-01", "10-26", "10-27", "11-03", "07-01"])
    time = f"{chance.choice([1919, 1991, 2011, 2014, 2024])}-{day} {chance.randint(0, 4)}:30"
    kind = chance.choice(["timestamp", "timestamptz"])
    return f"{kind} '{time}' at time zone '{chance.choice([rule, chance.choice(ZONES)])}'"


def result_of(connection: Connection, expression: str) -> object:
    try:
        return connection.execute(f"select ({expression})::text", prepare=False).fetchone()
    except psycopg.Error as error:
        return error.sqlstate


@pytest.mark.parametrize("settings", [
    "set datestyle = 'ISO, MDY'",
    "set datestyle = 'ISO, DMY'; set intervalstyle = sql_standard",
    "set datestyle = 'ISO, YMD'; set intervalstyle = iso_8601",
])
def test_time_input(pair: tuple[Connection, Connection], settings: str) -> None:
    for connection in pair:
        connection.execute(settings)
    chance = random.Random(settings)
    expressions = [make(chance) for make in (moment, interval, in_zone) for _ in range(CASES)]
    expected, actual = ({each: result_of(connection, each) for each in expressions}
                        for connection in pair)
    assert actual == expected
