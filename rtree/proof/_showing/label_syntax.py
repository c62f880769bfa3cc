"""Read a label's TeX into a tree, and write the tree out as TeX, as text, or as how it looks."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from . import vocabulary as known

# "spelled" is text that also names fonts; "look" is equal for labels that TeX draws alike.
Style = Literal["tex", "text", "spelled", "look"]

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|[^\W\d_][^\W_]*|\d+|.", re.DOTALL)
_MAX_DEPTH = 40
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0"


class Unreadable(ValueError):
    """The label is malformed, or uses TeX outside the vocabulary."""


class Part(NamedTuple):
    kind: str  # letter, number, operator, space, group, fence or command
    token: str = ""
    inside: tuple[Part, ...] = ()
    closer: str = ""
    scripts: tuple[tuple[str, Part], ...] = ()

    def walk(self) -> Iterator[Part]:
        yield self
        for child in (*self.inside, *(script for _, script in self.scripts)):
            yield from child.walk()


def visible(parts: Collection[Part]) -> list[Part]:
    """The parts without spaces and idle braces."""
    found: list[Part] = []
    for part in parts:
        if part.kind == "group":
            inner = visible(part.inside)
            if len(inner) == 1:
                found.append(inner[0]._replace(scripts=inner[0].scripts + part.scripts))
            else:
                found += [part] if part.scripts else inner
        elif part.kind != "space":
            found.append(part)
    return found


def read(label: str) -> tuple[Part, ...]:
    """Raises Unreadable."""
    if not label.isprintable():
        raise Unreadable(label)
    for kind, mark in (("<sub>", "_"), ("<super>", "^")):
        small = {char for char in label if unicodedata.decomposition(char).startswith(kind)}
        for run in sorted(re.findall(f"[{''.join(small)}]+", label) if small else (), key=len)[
            ::-1
        ]:
            label = label.replace(run, f"{mark}{{{unicodedata.normalize('NFKC', run)}}}")
    parts = _Reader(label).sequence(())
    if not visible(parts):
        raise Unreadable(label)
    return parts


def is_plain_letter(char: str) -> bool:
    # A right-to-left letter would turn round the comparison next to it.
    backwards = unicodedata.bidirectional(char) in ("R", "AL", "AN")
    return char.isalnum() and not backwards and char not in _BLANK_LETTERS


class _Reader:
    def __init__(self, label: str) -> None:
        self.pending = [each for each in _TOKEN.findall(label) if each not in known.IGNORED][::-1]
        self.depth = 0

    def take(self) -> str:
        while self.pending and self.pending[-1] == " ":
            self.pending.pop()
        if not self.pending:
            raise Unreadable("it ends early")
        return self.pending.pop()

    def upcoming(self) -> str:
        return next((token for token in reversed(self.pending) if token != " "), "")

    def sequence(self, ends: Collection[str]) -> tuple[Part, ...]:
        parts = []
        while self.pending and self.pending[-1] not in ends:
            part = self.part(self.pending.pop())
            parts.append(part if part.kind == "space" else self.with_scripts(part))
        return tuple(parts)

    def with_scripts(self, part: Part) -> Part:
        scripts = []
        while self.upcoming() in ("_", "^", "'"):
            mark = self.take()
            scripts.append((mark, Part("group") if mark == "'" else self.part(self.take())))
        if not re.fullmatch(r"_?'*\^?|'*\^?_", "".join(mark for mark, _ in scripts)):
            raise Unreadable("a double script")
        return part._replace(scripts=tuple(scripts))

    def part(self, token: str) -> Part:
        self.depth += 1
        if self.depth > _MAX_DEPTH:
            raise Unreadable("it is nested too deeply")
        part = self.bracketed(token) or self.command(token) or _single(token)
        self.depth -= 1
        return part

    def bracketed(self, token: str) -> Part | None:
        if token == "{":
            return Part("group", token, self.sequence(["}"]), self.take())
        if token in known.OPENERS:
            return Part("fence", token, self.sequence(known.CLOSERS), self.take())
        if token == r"\left":
            opener, inside = self.take(), self.sequence([r"\right"])
            right, closer = self.take(), self.take()
            paired = opener in known.OPENERS and closer in known.CLOSERS
            if not (paired or {opener, closer} <= {*known.BARS, "."}):
                raise Unreadable(token)
            return Part("fence", token + opener, inside, right + closer)
        return None

    def command(self, token: str) -> Part | None:
        if token == r"\sqrt" and self.upcoming() == "[":
            return Part("command", token, (self.part(self.take()), self.argument()))
        if token in known.TWO_ARGUMENTS:
            return Part("command", token, (self.argument(), self.argument()))
        if token not in {r"\sqrt", *known.FONTS, *known.ACCENTS}:
            return None
        argument = self.argument()
        if token in known.TEXT_FONTS and re.search(r"[\\^]|(?<!\\)_", _bare(argument)):
            raise Unreadable("mathematics inside text")
        return Part("command", token, (argument,))

    def argument(self) -> Part:
        token = self.take()
        if token.isalnum() and len(token) > 1:
            token, rest = token[0], token[1:]
            self.pending.append(rest)
        return self.part(token)


def _bare(part: Part) -> str:
    return re.sub(r"\\[_%&#]", "", write([part], "tex"))


def _single(token: str) -> Part:
    if token in known.SPACES:
        return Part("space", token)
    if token in known.LETTERS or all(map(is_plain_letter, token)):
        return Part("number" if token[0].isnumeric() else "letter", token)
    symbol = not token.isascii() and unicodedata.category(token[0]) == "Sm" and token != "√"
    if token in known.OPERATORS or symbol:
        return Part("operator", token)
    raise Unreadable(token)


def write(parts: Collection[Part], style: Style) -> str:
    written = ""
    for part in parts:
        more = write_base(part, style) + "".join(
            write_script(mark, script, style) for mark, script in part.scripts
        )
        ends_in_word = r"\\[A-Za-z]+$" if style == "tex" else r"\w$"
        written += " " * bool(more[:1].isalnum() and re.search(ends_in_word, written)) + more
    return written


def write_script(mark: str, script: Part, style: Style) -> str:
    if mark == "'":
        return mark
    written = write([script], style)
    if style == "tex":
        single = script.kind == "group" or len(written) == 1 or written in known.LETTERS
        return mark + (written if single else f"{{{written}}}")
    if style == "look":
        written = written.replace("prime", "'").replace("ast", "*").replace("star", "*")
        return written if mark == "^" and set(written) <= {"'", " "} else f"{mark}{{{written}}}"
    return "_star" if (mark, written) == ("^", "*") else mark + _enclosed(written, "{}")


def write_base(part: Part, style: Style) -> str:
    """The part without its scripts."""
    if style == "tex":
        if part.kind == "command":
            return part.token + "".join(_tex_argument(part, each) for each in part.inside)
        return _joined(part.token, write(part.inside, style)) + part.closer
    if part.kind == "command":
        return _command_text(part, style)
    if part.kind == "space":
        return " "
    if style == "look" and part.token in known.LETTERS:
        return known.LETTERS[part.token]
    if part.kind == "group":
        return write(part.inside, style)
    opener, closer = (re.sub(r"^\\(left|right)(?=\W)\.?", "", x) for x in (part.token, part.closer))
    opener, closer = (x if x == r"\_" else x.removeprefix("\\") for x in (opener, closer))
    inside = write(part.inside, style).strip()
    if opener.isalpha() and inside:
        inside = f" {inside} "
    return opener + inside + closer


def _joined(token: str, rest: str) -> str:
    return token + " " * (token[-1:].isalpha() and rest[:1].isalnum()) + rest


def _tex_argument(command: Part, argument: Part) -> str:
    written = write([argument], "tex")
    degree = len(command.inside) == 2 and command.token == r"\sqrt" and argument.kind == "fence"
    as_it_is = degree or argument.kind == "group" or written in known.LETTERS
    return written if as_it_is else f"{{{written}}}"


def _command_text(part: Part, style: Style) -> str:
    name, arguments = part.token[1:], [write([each], style).strip() for each in part.inside]
    if part.token in known.FRACTIONS:
        return "/".join(_enclosed(each, "()") for each in arguments)
    if part.token in known.ACCENTS:
        name = known.SAME_ACCENT.get(name, name) if style == "look" else name
        return f"{name}_{_enclosed(arguments[0], '{}')}"
    if part.token not in known.FONTS:
        return f"{name}({', '.join(arguments)})"
    if style == "text":
        # A script E would pass for an expectation.
        return "ℰ" if (name, arguments) == ("mathcal", ["E"]) else arguments[0]
    return known.FONTS[part.token] + arguments[0]


def _enclosed(text: str, brackets: str) -> str:
    whole = text.isalnum() or (brackets == "{}" and re.fullmatch(r"\([^()]*\)", text))
    return text if whole else brackets[0] + text + brackets[1]
