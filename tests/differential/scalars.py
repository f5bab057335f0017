"""Generates single calls of operators, casts and functions on edge values."""

import random
import re

VALUES = {
    "int2": "0|1|-1|7|32767|-32768",
    "int4": "0|1|-1|2|-7|31|1000|2147483647|-2147483648",
    "int8": "0|1|-1|10|4294967296|9223372036854775807|-9223372036854775808",
    "float4": "0|-0|1.5|0.1|-2.5|3.4e38|1e-30|NaN|Infinity",
    "float8": "0|-0|0.5|2.5|-3.5|0.1|1e15|1e308|1e-300|123456.789|NaN|Infinity|-Infinity",
    "numeric": "0|0.00|1|-1|0.5|2.5|-2.675|3|0.000001|99999.9999|12345678901234567890.123456789"
               "|1e40|NaN|Infinity",
    "text": "|a|abc|  pad  |Hello World|a,b,,c|é€😀|12|-1.5e3|true|a%_c|2024-02-29|it''s|{1,2}",
    "bpchar(4)": "|a|ab  |abcd",
    "bool": "t|f",
    "bytea": r"\x|\x00|\xdeadbeef|abc",
    "date": "2000-01-01|2024-02-29|1999-12-31|2021-01-03|0001-01-01|0044-03-15 BC|infinity",
    "time": "00:00|12:34:56.789|23:59:59.999999|24:00",
    "timestamp": "2000-01-01|2024-01-31 23:59:59.5|1969-12-31 12:00:00.000001|2021-03-14 02:30"
                 "|0044-03-15 10:00 BC|-infinity",
    "timestamptz": "2021-11-07 05:30+00|2021-03-14 07:00+00|1900-01-01 00:00+05:30|infinity",
    "interval": "0|1 day|-1 mon|1 year 2 mons -3 days 04:05:06.7|36 hours|-0.000001 sec|30 days",
    "uuid": "00000000-0000-0000-0000-000000000000|a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
    "inet": "10.1.2.3|10.0.0.0/8|::1|2001:db8::/32",
    "jsonb": 'null|1.50|"abc"|[]|[1, "a", null, [2]]|{}|{"a": 1, "abc": {"a": [true]}}',
    "int4[]": "{}|{1}|{3,1,NULL,1}|{{1,2},{3,4}}|[0:1]={7,2}",
    "text[]": '{}|{a}|{abc,a}|{"a b",NULL,""}',
}
GROUPS = {
    "integer": ["int2", "int4", "int8"],
    "number": ["int2", "int4", "int8", "float4", "float8", "numeric"],
    "real": ["float8", "numeric"],
    "moment": ["date", "timestamp", "timestamptz"],
    "stamp": ["timestamp", "timestamptz"],
    "array": ["int4[]", "text[]"],
    "any": list(VALUES),
}
# `$name` is a value of that type or group, `$same` one of the type before it, `$small` a small
# integer, and «a¦b» either text.
CALLS = """
$number «+¦-¦*¦/» $number
$number «=¦<¦>=» $number
$integer «%¦&¦|¦#» $integer
$integer «<<¦>>» abs($small)
«mod¦div»($numeric, $numeric)
«gcd¦lcm»($integer, $same)
«-¦@» $number
«abs¦sign¦ceil¦floor¦round¦trunc»($number)
«sqrt¦ln¦log»($real)
«round¦trunc»($numeric, $small)
power($real, $small)
$number::«int2¦int4¦int8¦float4¦float8¦numeric¦numeric(5,2)¦numeric(3)»
$any::«text¦varchar(3)¦char(5)»
$text::«int4¦int8¦float8¦numeric¦bool¦date¦jsonb¦int4[]¦bytea¦uuid»
$any «=¦<>¦<¦>=¦is distinct from» $same
«greatest¦least¦coalesce¦nullif»($any, $same)
«to_json¦to_jsonb¦quote_nullable¦concat¦jsonb_build_array»($any)
«array[$any]¦row($any, $any)»::text
$text || $any
«length¦octet_length¦upper¦lower¦initcap¦reverse¦btrim¦md5¦ascii¦quote_ident»($text)
«length¦octet_length¦upper»($bpchar(4))
«left¦right¦repeat¦substr¦lpad¦rpad»($text, $small)
substr(«$text¦$bytea», $small, $small)
«strpos¦starts_with¦ltrim¦rtrim¦string_to_array»($text, $text)
«replace¦translate¦concat_ws»($text, $text, $text)
split_part($text, «','¦' '¦''», $small)
overlay($text placing $text from $small)
$text «like¦ilike¦not like» «$text¦'%'¦'_%c'¦'%l_o%'»
$text «~¦~*¦!~» «'^a'¦'\\d+$'¦'(l)+o'¦'[[:space:]]'¦''»
regexp_replace($text, «'[a-c]'¦'\\s*'¦'(.)(.)'», «'x'¦'[\\&]'»«¦, 'g'»)
«regexp_match¦regexp_split_to_array»($text, «','¦'(\\w)(\\d)?'¦'\\s+'»)
format(«'%s'¦'%L'¦'%I'¦'%6s|'¦'%-6s|'», $any)
encode($bytea, «'hex'¦'base64'¦'escape'»)
to_char(«$numeric¦$int4», «'999D99'¦'FM990.00'¦'S0000'¦'9,999.9MI'»)
$moment «+¦-» $interval
$moment «=¦<» $moment
nullif(nullif($moment, 'infinity'), '-infinity') - date '2000-01-01'
$date «+¦-» $int4
$date + $time
$time «+¦-» $interval
$interval «+¦-» $interval
$interval «*¦/» «$small¦0.3¦1.5»
«justify_days¦justify_hours¦justify_interval¦-»($interval)
$moment::«date¦timestamp¦timestamptz¦timestamp(0)¦time»
age(nullif($stamp, '-infinity'), nullif($same, '-infinity'))
extract(«year¦quarter¦month¦day¦hour¦second¦epoch¦century¦milliseconds» from «$moment¦$interval»)
«date_part('dow', ¦date_part('doy', ¦date_part('week', ¦date_part('isoyear', »$moment)
date_trunc(«'year'¦'month'¦'week'¦'day'¦'hour'¦'decade'», $moment)
$stamp at time zone «'UTC'¦'America/New_York'¦'Asia/Kolkata'»
to_char($stamp, «'YYYY-MM-DD HH24:MI:SS.US'¦'Dy, FMDD Mon YY HH12 AM'¦'IYYY-IW Q DDD TZ'»)
make_date($small, $small, $small)
$jsonb «->¦->>¦-» «$text¦$small»
$jsonb «@>¦<@¦||» $jsonb
$jsonb «#>¦#>>¦?|¦?&¦#-» $text[]
$jsonb ? $text
«jsonb_typeof¦jsonb_array_length¦jsonb_strip_nulls¦jsonb_pretty»($jsonb)
jsonb_set($jsonb, «'{a}'¦'{0}'¦'{abc,a,5}'¦'{-1}'», $jsonb)
$array «||¦@>¦<@¦&&» $same
($array)[«$small¦$small:$small¦:$small»]
«cardinality¦array_dims¦array_ndims»($array)
«array_length¦array_lower¦array_upper»($array, $small)
«array_append¦array_remove¦array_position¦array_positions»($int4[], $small)
array_to_string($array, ','«¦, '*'»)
$small «=¦<>¦<» «any¦all» ($int4[])
$inet «<<¦>>=¦&&» $inet
«host¦masklen¦network¦family¦broadcast»($inet)
""".strip().splitlines()
HOLE = re.compile(r"\$([a-z]+\d?(?:\[\]|\(4\))?)")


def scalar_query(chance: random.Random) -> str:
    kind = ""

    def value(hole: re.Match[str]) -> str:
        nonlocal kind
        if hole[1] == "small":
            return f"({chance.randint(-3, 6)})"
        if hole[1] != "same":
            kind = chance.choice(GROUPS.get(hole[1], [hole[1]]))
        text = "null" if chance.random() < 0.04 else f"'{chance.choice(VALUES[kind].split('|'))}'"
        return f"({text}::{kind})"

    def choice(choices: re.Match[str]) -> str:
        return chance.choice(str(choices[1]).split("¦"))

    call = re.sub("«(.*?)»", choice, chance.choice(CALLS))
    return "select " + HOLE.sub(value, call)
