"""Results, proved or cited."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from rtree.proof import _showing
from rtree.proof._backing import require_backing
from rtree.proof._checking import KERNEL_LOCK
from rtree.proof._core.terms import Invalid
from rtree.proof._core.theorem import Theorem, replay
from rtree.proof._errors import StepError
from rtree.proof._showing import LEDGER_MIME, Content
from rtree.proof._special_case import SpecialCase


class Result:
    """A statement that `derive` proved or that `cite` took from elsewhere.

    It prints as a typeset derivation in a notebook, and as text in a terminal.
    """

    _theorem: Theorem

    def __init__(
        self,
        content: Content,
        theorem: Theorem | None = None,
        steps: tuple[Theorem, ...] = (),
        rests_on: tuple[Result, ...] = (),
    ) -> None:
        if not isinstance(content, Content) or theorem is None:
            raise TypeError("a Result comes from derive(...) or cite(...)")
        require_backing(content, theorem, steps, [each._theorem for each in rests_on])
        self._content, self._theorem = content, theorem
        self._steps, self._rests_on = steps, rests_on

    @property
    def name(self) -> str:
        """The name that it was given."""
        return self._content.name

    @property
    def status(self) -> str:
        """``"proved"`` (from what it rests on) or ``"cited"``."""
        return "proved" if self._content.source is None else "cited"

    @property
    def statement(self) -> Any:
        """The relation between the first line and the last."""
        return self._content.statement.relational()

    @property
    def lhs(self) -> Any:
        """The first line."""
        return self._content.statement.left

    @property
    def rhs(self) -> Any:
        """The last line."""
        return self._content.statement.right

    @property
    def assumptions(self) -> tuple[Any, ...]:
        """The conditions under which it holds, besides its symbols' own flags."""
        return tuple(each.relational() for each in self._content.assumptions)

    @property
    def rests_on(self) -> tuple[Result, ...]:
        """The results that its checks used."""
        return self._rests_on

    def at(self, values: Mapping[Any, Any]) -> Any:
        """A special case, to give as the reason for a step.

        `values` maps symbols and random variables to expressions, and test functions to a
        ``Lambda``. A family
        maps to another family, or to a ``Lambda`` of its indices.
        The step that uses the special case must meet its conditions.
        """
        return SpecialCase(self, self._theorem).at(values)

    def recheck(self) -> bool:
        """Have the kernel replay this result's certificates, and those of all that it rests on.

        It runs in this process, with no time limit. A cited fact has no certificate.

        Returns
        -------
        True

        Raises
        ------
        StepError
            If a certificate fails.
        """
        pending, seen, replayed = [self], {self}, set[Theorem]()
        while pending:
            result = pending.pop()
            try:
                with KERNEL_LOCK:
                    Result(result._content, result._theorem, result._steps, result._rests_on)
                    replay((result._theorem, *result._steps), replayed)
            except Invalid as error:
                raise StepError(
                    f'"{_showing.plain_text(result.name)}": its certificate fails: {error}'
                ) from None
            pending += set(result.rests_on) - seen
            seen.update(result.rests_on)
        return True

    def _records(self) -> list[dict[str, Any]]:
        return _showing.records(self._content)

    def __repr__(self) -> str:
        return _showing.as_text(self._content)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {
            "text/html": _showing.as_html(self._content),
            "text/latex": _showing.as_latex(self._content),
            LEDGER_MIME: {"results": self._records(), "confirmations": []},
        }
