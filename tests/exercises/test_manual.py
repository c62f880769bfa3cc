"""The examples of docs/exercises.md and docs/homework.md do what those pages say."""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

DOCS = Path(__file__).parents[2] / "docs"
CELL = r"\*\*(.+)\*\*, ID `(.+)`(?:, (\d+) points?)?:\n\n```python\n((?s:.*?))\n```"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
CITED_GOAL = """tail = derive("Tail", P(X >= half), at_most(half**2,
    cite("The mean of X", P(X >= half) <= half**2, source="the question")))"""
PROOF = 'tail = derive("Mine", P(X >= half), at_most(E(2 * X)), at_most(half**2, mean))'


def test_each_mark_in_the_manual_is_as_its_comment_says():
    page = (DOCS / "exercises.md").read_text(encoding="utf-8")
    code, names = "\n".join(re.findall(r"(?s)```python\n(.*?)```", page)), {}
    exec(code, names)
    marks = re.findall(r"(?m)^(\w+\.mark\(.*\))  # (.*)$", code)
    assert marks
    for call, verdict in marks:
        assert repr(eval(call, names)).startswith(verdict)


def as_nbgrader_cell(kind, name, points, source):
    is_answer = {"Read-only": False, "Autograded answer": True, "Autograder tests": False}[kind]
    settings = {"schema_version": 3, "grade_id": name, "task": False, "grade": bool(points)}
    settings |= {"solution": is_answer, "locked": not is_answer}
    settings |= {"points": int(points)} if points else {}
    return new_code_cell(source, metadata={"nbgrader": settings})


def test_nbgrader_grades_the_homework(tmp_path):
    page = (DOCS / "homework.md").read_text(encoding="utf-8")
    generate, *grade = re.findall(r"(?m)^nbgrader (\w+(?: week1)?)$", page)

    def nbgrader(command):
        # So that the kernel called python3 is this environment's, whatever else is installed.
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        own = {"PATH": path, "JUPYTER_DATA_DIR": str(tmp_path / "jupyter")}
        words = [sys.executable, "-m", "nbgrader", *command.split()]
        subprocess.run(words, cwd=tmp_path, env=os.environ | own, check=True)

    def write(notebook, folder):
        (tmp_path / folder).mkdir(parents=True)
        nbformat.write(notebook, tmp_path / folder / "markov.ipynb")

    cells = [as_nbgrader_cell(*found) for found in re.findall(CELL, page)]
    write(new_notebook(cells=cells, metadata={"kernelspec": KERNEL}), "source/week1")
    nbgrader(generate)
    released = (tmp_path / "release/week1/markov.ipynb").read_text(encoding="utf-8")
    assert "4 / 27" not in released and "at_most(2" not in released

    submissions = {
        "right": {"constant": 'constant = "4/27"', "tail": PROOF},
        "cites": {"constant": "constant = 4 / 27", "tail": CITED_GOAL},
        "loose": {"constant": "constant = 100", "mark-constant": "pass", "tail": PROOF},
    }
    for student, typed in submissions.items():
        notebook = nbformat.reads(released, 4)
        for cell in notebook.cells:
            cell.source = typed.get(cell.metadata.nbgrader.grade_id, cell.source)
        write(notebook, f"submitted/{student}/week1")
    for command in grade:
        nbgrader(command)
    rows = csv.DictReader((tmp_path / "grades.csv").read_text(encoding="utf-8").splitlines())
    scores = {row["student_id"]: float(row["score"]) for row in rows}
    assert scores == {"right": 3, "cites": 1, "loose": 2}
