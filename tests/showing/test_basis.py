import pytest
import sympy as sp

from rtree.proof import E, cite, random_variable
from rtree.proof._showing import LEDGER_MIME

FAIR = sp.Eq(2 * E(random_variable("B", 0, 1, integer=True)), 1)


@pytest.mark.parametrize(
    ("basis", "words"),
    [
        ("definition", "a definition"),
        ("hypothesis", "a hypothesis"),
        ("standard theorem", "a standard theorem"),
        ("prose argument", "an argument made in prose"),
    ],
)
def test_every_format_shows_the_basis(basis, words):
    fact = cite("Fair", FAIR, source="the model", basis=basis)
    shown = fact._repr_mimebundle_()
    assert str(fact).startswith(f"“Fair”, cited: {words}. Source: the model\n")
    assert f"Cited: {words}. Source: the model" in shown["text/html"]
    assert f"Cited: {words}. Source: the model" in shown["text/latex"]
    assert shown[LEDGER_MIME]["results"][0]["basis"] == basis


def test_a_basis_is_optional():
    shown = cite("Fair", FAIR, source="the model")._repr_mimebundle_()
    assert "Not checked. Source: the model" in shown["text/html"]
    assert shown[LEDGER_MIME]["results"][0]["basis"] is None


@pytest.mark.parametrize("basis", ["theorem", "", 1, ["definition"]])
def test_another_basis_is_refused_with_the_choices(basis):
    with pytest.raises(ValueError, match="basis must be one of 'definition', .*'prose argument'"):
        cite("Fair", FAIR, source="the model", basis=basis)
