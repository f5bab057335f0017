"""Random regular expressions over a few letters, so that most match, and in several ways."""

import random

LETTERS = "aaabbbcA é\n"
SETS = [".", ".", "[ab]", "[^a]", "[a-c]", r"\w", r"\W", r"\s", r"\S", r"\D", "[[:upper:]]",
        r"[^b\s]", "[à-ÿ]", "[[:alpha:]]"]
CONSTRAINTS = ["^", "$", r"\m", r"\M", r"\y", r"\Y", r"\A", r"\Z"]
QUANTIFIERS = ["*", "*", "*", "+", "+", "?", "?", "{2}", "{0}", "{1}", "{1,1}", "{0,2}", "{1,2}",
               "{2,}", "{0,3}", "{2,3}"]
FLAGS = ["", "", "", "", "i", "n", "p", "w", "x"]

# Strung together at random, these try the syntax of each flavor.
TOKENS = [*"aab()()[]*+?|^$.-{},12 #\\\né", *r"""
    (?: (?= (?<! (?# (? [^ {1} {1,2} \( \) \{ \} \{1,2\} \< \> \1 \2 \10 \0 \141 \x61 \u0062 \d \W
    \m \q \cJ \B [:alpha:] [:nope:] [.a.] [.space.] [=a=] [[:<:]] [: :] [a-c]""".split()]
PREFIXES = ["", "", "", "(?b)", "(?b)", "(?e)", "(?x)", "(?bx)", "(?q)", "(?in)", "***=", "***:"]
SIMILAR_TOKENS = [*"aabb%%%__|*+?().^$\\[]", "{1,2}", "[ab]", "[^a]", "[]%]", "(a|ab)", '#"', '#"',
                  "#%", "#w", "##", "[[:alpha:]_]"]


class Patterns:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.opened = 0
        self.closed: list[int] = []
        self.refers_back = False

    def text(self, letters: str = LETTERS) -> str:
        """Some are long and repeat themselves, so that scans run far past their matches."""
        pick = self.random
        letters = pick.choice([letters, "ab", "aaab"])
        piece = "".join(pick.choices(letters, k=pick.randrange(9)))
        if self.refers_back or pick.random() < 0.85:
            return piece
        return piece * pick.randrange(20) + "".join(pick.choices(letters, k=pick.randrange(40)))

    def expression(self) -> str:
        self.opened, self.closed = 0, []
        self.refers_back = self.random.random() < 0.25
        return self.branches(self.random.choice([1, 2, 2, 3]), looking=False)

    def branches(self, depth: int, looking: bool) -> str:
        return "|".join("".join(self.item(depth, looking)
                                for _ in range(self.random.choice([0, 1, 1, 1, 2, 2, 2, 3, 3, 4])))
                        for _ in range(self.random.choice([1, 1, 1, 1, 2, 2, 3])))

    def item(self, depth: int, looking: bool) -> str:
        pick = self.random
        chance = pick.random()
        if chance < 0.05:
            return pick.choice(CONSTRAINTS)
        if chance < 0.09 and depth:
            return f"(?{pick.choice(['=', '!', '<=', '<!'])}{self.branches(depth - 1, True)})"
        atom = self.atom(depth, looking)
        if pick.random() < 0.45:
            return atom
        return atom + pick.choice(QUANTIFIERS) + pick.choice(["", "", "?"])

    def atom(self, depth: int, looking: bool) -> str:
        pick = self.random
        if self.refers_back and self.closed and not looking and pick.random() < 0.3:
            return f"\\{pick.choice(self.closed)}"
        if not depth or pick.random() < 0.5:
            return pick.choice(SETS if pick.random() < 0.4 else "aaabbbcé ")
        if looking or pick.random() < 0.25:
            return f"(?:{self.branches(depth - 1, looking)})"
        self.opened += 1
        number = self.opened
        body = self.branches(depth - 1, looking)
        self.closed.append(number)
        return f"({body})"

    def flags(self) -> str:
        return self.random.choice(FLAGS)

    def scrambled(self) -> str:
        pick = self.random
        return pick.choice(PREFIXES) + "".join(pick.choices(TOKENS, k=pick.randrange(1, 8)))

    def similar(self) -> str:
        return "".join(self.random.choices(SIMILAR_TOKENS, k=self.random.randrange(7)))
