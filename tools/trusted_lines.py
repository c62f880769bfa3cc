"""List and count the code that "proved" rests on: python tools/trusted_lines.py"""

import ast
import io
import tokenize
from pathlib import Path

PROOF = Path(__file__).parents[1] / "rtree" / "proof"
BUDGET = 3460
# Beside the kernel: what reads a statement, and what calls a statement proved.
OUTSIDE_THE_KERNEL = (
    "_nodes.py",
    "_reader.py",
    "_backing.py",
    "_checking.py",
    "_prove.py",
    "_result.py",
)
_LAYOUT = (tokenize.COMMENT, tokenize.NL, tokenize.NEWLINE, tokenize.INDENT, tokenize.DEDENT)
_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef)


def code_lines(source: str) -> int:
    """The lines that are not blank, a comment or a docstring."""
    lines: set[int] = set()
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type not in (*_LAYOUT, tokenize.ENDMARKER):
            lines.update(range(token.start[0], token.end[0] + 1))
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, _DOCUMENTED) and ast.get_docstring(node) is not None:
            docstring = node.body[0]
            lines -= set(range(docstring.lineno, (docstring.end_lineno or 0) + 1))
    return len(lines)


def trusted_files() -> list[Path]:
    return [*sorted(PROOF.glob("_core/*.py")), *(PROOF / name for name in OUTSIDE_THE_KERNEL)]


def counts() -> dict[Path, int]:
    return {path: code_lines(path.read_text(encoding="utf-8")) for path in trusted_files()}


def _job(path: Path) -> str:
    docstring = ast.get_docstring(ast.parse(path.read_bytes())) or ""
    return docstring.splitlines()[0].replace("``", "`")


def table() -> str:
    """As it stands in docs/checker.md."""
    found = {path: count for path, count in counts().items() if count}
    rows = [
        f"| `{path.relative_to(PROOF).as_posix()}` | {count} | {_job(path)} |"
        for path, count in found.items()
    ]
    heading = ["| In `rtree/proof/` | Lines | Job |", "|---|--:|---|"]
    return "\n".join([*heading, *rows, f"| All | {sum(found.values()):,} | |"])


if __name__ == "__main__":
    print(table())
