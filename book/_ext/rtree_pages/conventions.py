"""How a page marks its labels, statements, captions and links. docs/site.md has examples."""

import re
from collections.abc import Callable

Parts = dict[str, str]

STATEMENTS = ("Theorem", "Lemma", "Proposition", "Corollary", "Definition", "Example", "Remark")
SOLUTION_TAG = "solution"
CELL_FRAGMENT = "cell-id="

_NUMBER = r"(?:\d+|[A-Z])(?:\.\d+)?"
_KIND = "|".join(STATEMENTS)
_TITLE = r"(?: \((?P<title>.*)\))? *$"
_LABEL = r'<a id="(?P<label>[a-z0-9-]{1,64})"></a>'


def _opening(kind: str) -> str:
    return rf"{_LABEL}\*\*(?P<kind>{kind})(?: {_NUMBER})?\*\*"


LABELLED = re.compile(rf"^(?:<blockquote>\n+)?{_LABEL}", re.M)
HEADING = re.compile(rf"^(?:{_LABEL}\n+)?(?P<level>#+) (?P<title>.+)$", re.M)
STATEMENT = re.compile(
    rf"^<blockquote>\n+{_opening(_KIND)}{_TITLE}\n+(?P<body>(?s:.*?))\n+</blockquote>$", re.M
)
EQUATION = re.compile(rf"^{_LABEL}\n+\$\$(?P<body>[^$]+)\$\$ *$", re.M)
FOLD = re.compile(
    r"^<details>\s*<summary>(?P<title>.*)</summary>\n+(?P<body>(?s:.*?))\n+</details>$", re.M
)
# These two open a cell. A caption is all of its cell.
EXERCISE = re.compile(rf"\A{_opening('Exercise')}{_TITLE}", re.M)
CAPTION = re.compile(rf"\A{_opening('Figure')}\s+(?P<body>\S.*)", re.S)
LINK = re.compile(
    r"(?P<before>\(?)(?<![!\\])\[(?P<words>[^\[\]]*)\]"
    rf"\((?![a-z]+:)(?P<file>[^\s()#]*)(?:#(?:{CELL_FRAGMENT})?(?P<label>[^\s()]*))?\)(?P<after>\)?)"
)
GENERATED_WORDS = re.compile(
    rf"(?:(?:{_KIND}|Figure|Exercise|Chapter|Appendix|Section)\s{_NUMBER})?"
)
# What is left of a convention that was mistyped.
REMNANT = re.compile(
    rf"(?P<text><a (?:id|name)=.*|^\*\*(?:{_KIND}|Figure|Exercise)(?: {_NUMBER})?\*\*.*)", re.M
)
MYST = re.compile(
    r"(?P<text>\{[a-z][\w:-]*\}`[^`]*`"  # a role
    r"|^[ >]*(?:`{3,}|~{3,}|:{3,}) *\{(?!eval-rst\}).*"  # a directive, but for the API reference's
    r"|^\(\S+\)= *$"  # a target
    r"|\$\$ *\([\w:-]+\) *$)",  # an equation's label
    re.M,
)

_VERBATIM = re.compile(
    r"^ *(?P<fence>`{3,}|~{3,})[^`\n]*\n(?P<block>(?s:.*?))^ *(?P=fence)"
    r"|\\."
    r"|(?P<ticks>`+)(?P<code>(?:.|\n(?!\n))+?)(?P=ticks)"
    r"|(?P<dollars>\$\$?)(?P<maths>(?:\\.|[^$\\]|\\\n)+)(?P=dollars)",
    re.M,
)


def substitute(pattern: re.Pattern[str], replace: Callable[[Parts], str], text: str) -> str:
    """Like ``re.sub``, but blind to what stands inside code and formulas.

    `replace` gets the named groups, and the whole match as "all".
    """
    pieces, done = [], 0
    for match in pattern.finditer(_VERBATIM.sub(_blanked, text)):
        parts = {name: text[slice(*match.span(name))] for name in pattern.groupindex}
        pieces += [text[done : match.start()], replace(parts | {"all": text[slice(*match.span())]})]
        done = match.end()
    return "".join([*pieces, text[done:]])


def find(pattern: re.Pattern[str], text: str) -> list[Parts]:
    found: list[Parts] = []

    def note(parts: Parts) -> str:
        found.append(parts)
        return ""

    substitute(pattern, note, text)
    return found


def _blanked(match: re.Match[str]) -> str:
    if match.lastgroup is None:  # an escaped character
        return match[0]
    start, end = (place - match.start() for place in match.span(match.lastgroup))
    return match[0][:start] + "\0" * (end - start) + match[0][end:]


def anchor(label: str) -> str:
    return f'<a id="{label}"></a>'


def bare_title(heading: Parts) -> str:
    """Return a heading's words, without the number of its chapter or section."""
    number = {"#": r"(\d+|[A-Z])\. ", "##": r"(\d+|[A-Z])\.\d+\. "}.get(heading["level"], "")
    return re.sub(f"^{number}", "", heading["title"])


def bare_formula(equation: Parts) -> str:
    return re.sub(r"\\tag\{[^{}]*\}", "", equation["body"]).strip()


def unfolded(solution: str) -> str:
    """Return a solution's prose without the fold around it."""
    fold = FOLD.fullmatch(solution.strip())
    return fold["body"] if fold else solution.strip()
