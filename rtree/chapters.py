"""Borrow from a chapter with an import statement, which `rtree.ledger.recall` serves.

``04-exact-laws.ipynb`` is ``exact_laws``::

    from rtree.chapters import exact_laws as ch4
    from rtree.chapters.exact_laws import d, k, m
"""

import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import rtree_book

from rtree.ledger import RecallError, chapter_files, recall

__all__: list[str] = []  # the chapters are found when they are asked for
__path__: list[str] = []  # a package, whose modules only _Importer finds


def _module_name(file: str) -> str:
    return file.removesuffix(".ipynb").partition("-")[2].replace("-", "_")


def _files_named(name: str) -> list[str]:
    return [file for file in chapter_files() if _module_name(file) == name]


def _recall(name: str) -> ModuleType:
    files = _files_named(name)
    if not files:
        known = ", ".join(map(_module_name, chapter_files()))
        raise RecallError(f"no chapter is named {name!r}; there are: {known}")
    if len(files) > 1:
        raise RecallError(f"{name!r} could be {' or '.join(files)}; rename one of them")
    return recall(files[0])


class _Importer(MetaPathFinder, Loader):
    """Serves ``from rtree.chapters.exact_laws import k``."""

    def find_spec(self, fullname: str, path: Any, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(fullname, self) if fullname.rpartition(".")[0] == __name__ else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        # Not in exec_module: by then the module is in sys.modules, and a circle would go unseen.
        chapter = _recall(spec.name.rpartition(".")[2])

        def missing(name: str) -> Any:
            if name.startswith("__"):
                raise AttributeError(name)
            raise RecallError(
                f"the proof cells of {chapter.__name__} define no {name!r}. If your copy is edited "
                "or older, move it out of this folder, and the packaged one is used."
            )

        module = ModuleType(spec.name)
        vars(module).update(vars(chapter), __name__=spec.name, __getattr__=missing)
        return module

    def exec_module(self, module: ModuleType) -> None:
        """`recall` has run the cells."""


class _Chapters(ModuleType):
    """Keeps no chapter, so that each import statement asks `recall`, which notices edits."""

    def __getattr__(self, name: str) -> ModuleType:
        if name.startswith("__") or not _files_named(name):
            raise AttributeError(f"no chapter is named {name!r}")
        return _recall(name)

    def __setattr__(self, name: str, value: Any) -> None:
        # The last step of an import binds the module to its package.
        if sys.modules.pop(f"{__name__}.{name}", None) is None:
            super().__setattr__(name, value)


sys.modules[__name__].__class__ = _Chapters
sys.meta_path.append(_Importer())
