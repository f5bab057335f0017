"""Random JSON documents, and random paths into them."""

import json
import random

KEYS = ["a", "b", "key", "value"]
NUMBERS = [0, 1, 2, -1, 3, 1.5, -2.5, 1e20, 12345.678, 2147483648]
WORDS = ["", "a", "abc", "AB\nc", "é", "1", " 2 ", "1.5", "1e400", "nan", "yes", "off", " t"]
MOMENTS = ["2024-03-10", "2024-11-03", "02:30:00", "12:34:56.789", "12:34:56+05:30", "23:59:59.9Z",
           "07:04:56.789 -3", "2024-03-10 02:30:00", "2024-11-03T01:30:00.55",
           "2024-03-10 00:00:00", "2024-03-10T02:30:00-05", "2024-03-10 12:00:00.123456 +14:00",
           "2024-03-10T05:00:00Z", "2024-03-10 12:00:00EST", "2012-01-01 12:00:00MSK", "2024-02-30",
           "12:34", "10-03-2024", "1000000-01-01", "2024-03-10t02:30:00", "2024-3-1 1:2:3 ",
           "24:00:00", "10.03.24 5 PM"]
TEMPLATES = ["yyyy-mm-dd", "dd-mm-yyyy", "HH24:MI", "HH24:MI:SS.FF2", "HH24:MI:SSTZH:TZM",
             "yyyy-mm-dd HH24:MI:SS", 'yyyy-mm-dd\\"T\\"HH24:MI:SSOF', "yyyy-mm-dd HH24:MI:SSTZ",
             "DD.MM.YY HH12 AM", "yyyy-mm-ddTZH", "yyyy_mm", ""]
METHODS = ["type()", "size()", "keyvalue()", "abs()", "floor()", "ceiling()", "double()",
           "number()", "decimal()", "decimal(4,1)", "decimal(2,-1)", "decimal(0)", "integer()",
           "bigint()", "boolean()", "string()"]
MOMENT_METHODS = ["datetime()", "datetime()", "date()", "time()", "time(1)", "time_tz()",
                  "time_tz(0)", "timestamp()", "timestamp(0)", "timestamp_tz()", "timestamp_tz(2)"]
COMPARISONS = ["==", "!=", "<>", "<", "<=", ">", ">="]
FRAGMENTS = [*"$@.*[](){},?!+-/\\\"_ e1", "**", "&&", "last", " to ", "0x1F", "0b2", "0o17", "1_0",
             "1e+", ".5", "\\u00e9", "\\ud83d", "\\ude00", "\\u{1F600}", "\\x4", "\\x41", "\\u0000",
             "TRUE", " is unknown", "strict ", "flag", "é", "$x", "00"]


class JsonPaths:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.pick = self.random.choice

    def scalar(self) -> object:
        kinds: list[object] = [self.pick(NUMBERS), self.pick(NUMBERS), self.pick(WORDS),
                               self.pick([True, False, None])]
        return self.pick(kinds)

    def value(self, depth: int) -> object:
        shape = self.random.random()
        if depth == 0 or shape < 0.15:
            return self.scalar()
        size = self.random.randrange(5)
        if shape < 0.55:
            return [self.value(depth - 1) for _ in range(size)]
        return {key: self.value(depth - 1) for key in KEYS[:size]}

    def document(self) -> str:
        return json.dumps(self.value(self.random.randint(1, 3)))

    def variables(self) -> str:
        return json.dumps({"x": self.value(1), "y": self.scalar()})

    def subscript(self, depth: int, in_filter: bool) -> str:
        def bound() -> str:
            if depth > 0 and self.random.random() < 0.15:
                return self.expression(depth - 1, in_filter)
            return self.pick(["0", "0", "1", "2", "-1", "1.7", "last", "last - 1", "1e10"])
        return bound() if self.random.random() < 0.7 else f"{bound()} to {bound()}"

    def accessor(self, depth: int, in_filter: bool) -> str:
        kind = self.random.randrange(12)
        if kind < 3:
            return "." + self.pick(KEYS)
        if kind < 6:
            return self.pick([".*", "[*]", "[*]"])
        if kind == 6:
            return ".**" + self.pick(["", "", "{1}", "{0 to 1}", "{2 to last}", "{last}"])
        if kind == 7:
            count = self.pick([1, 1, 2])
            return f"[{', '.join(self.subscript(depth, in_filter) for _ in range(count))}]"
        if kind < 10 and depth > 0:
            return f" ? ({self.predicate(depth - 1, True)})"
        return "." + self.pick(METHODS)

    def expression(self, depth: int, in_filter: bool = False) -> str:
        kind = self.random.randrange(12) if depth > 0 else 11
        if kind == 0:
            left, right = (self.expression(depth - 1, in_filter) for _ in range(2))
            return f"({left} {self.pick('+-*/%')} {right})"
        if kind == 1:
            return self.pick("+-") + self.expression(depth - 1, in_filter)
        if self.random.random() < 0.15:
            return json.dumps(self.scalar())
        start = self.pick(["@"] * 8 * in_filter + ["$"] * 4 + ["$x"])
        return start + "".join(self.accessor(depth, in_filter)
                               for _ in range(self.random.randrange(3)))

    def predicate(self, depth: int, in_filter: bool = False) -> str:
        kind = self.random.randrange(0 if depth > 0 else 3, 9)
        if kind == 0:
            sides = [self.predicate(depth - 1, in_filter) for _ in range(2)]
            return self.pick([" && ", " || "]).join(sides)
        if kind < 3:
            return self.pick(["!({})", "({}) is unknown"]).format(
                self.predicate(depth - 1, in_filter))
        operand = self.expression(depth, in_filter)
        if kind == 3:
            return f"exists({operand})"
        if kind == 4:
            return operand + self.pick([
                ' starts with "a"', " starts with $y", ' like_regex "^a"', ' like_regex "b.c"',
                ' like_regex "b.c" flag "si"', ' like_regex "^c" flag "m"',
                ' like_regex "." flag "q"'])
        other = self.pick([json.dumps(self.scalar()), self.expression(0, in_filter)])
        return f"{operand} {self.pick(COMPARISONS)} {other}"

    def path(self) -> str:
        body = self.expression(2) if self.random.random() < 0.75 else self.predicate(2)
        return self.pick(["", "lax ", "strict "]) + body

    def moments(self) -> str:
        return json.dumps([self.pick(MOMENTS) for _ in range(2)])

    def moment_path(self) -> str:
        def read(index: int) -> str:
            if self.random.random() < 0.2:
                return f'$[{index}].datetime("{self.pick(TEMPLATES)}")'
            return f"$[{index}].{self.pick(MOMENT_METHODS)}"
        if self.random.random() < 0.5:
            return read(0) + self.pick(["", "", ".type()", ".string()"])
        return f"{read(0)} {self.pick(COMPARISONS)} {read(1)}"

    def scrambled(self) -> str:
        """A path with a few slips of the pen, but no comment, which PostgreSQL misreads."""
        text = self.path()
        for _ in range(self.random.randrange(3)):
            at = self.random.randrange(len(text) + 1)
            text = text[:at] + self.pick(["", *FRAGMENTS]) + text[at + self.random.randrange(3):]
        return text.replace("/*", "/ *")
