"""Laws about independence and equal distribution, given some information G.

"independent(G, ...)" says that its blocks, with each block of a family counted apart, are mutually
independent given G. "identical(G, ...)" says that they all have one joint law given G.
"""

from __future__ import annotations

from collections.abc import Sequence

from rtree.proof._core.domain import decided, defined, in_range, throughout
from rtree.proof._core.laws import Instance, equation, law
from rtree.proof._core.terms import (
    BINDERS,
    FALSE,
    HALF,
    INFINITE,
    QUANTIFIERS,
    TRUE,
    Term,
    bind,
    body_at,
    both,
    eq,
    forall,
    fresh,
    is_known,
    mean,
    num,
    require,
    substitute,
    surely,
    var,
)

INDEX = var("index")  # in an owner, the index of a family's block
Owners = Sequence[tuple[Term, Term]]


def _owned(t: Term, given: tuple[Term, ...], owners: Owners, tag: Term) -> Term:
    """A condition under which ``given`` and the blocks whose owner is ``tag`` determine ``t``."""
    if is_known(t, given):
        return TRUE
    for source, owner in owners:
        if source.op == "block" and t in source.args:
            return eq(owner, tag)
        if source.op == "family" and t.op == "random":
            for k in (k for k in t.args[3:] if not k.random and t in body_at(source, k).args):
                return both(in_range(k, *source.args[2:]), eq(substitute(owner, {INDEX: k}), tag))
    if not t.args or t.op in ("limit", *QUANTIFIERS):
        return FALSE
    each = [_owned(a, given, owners, tag) for a in (t.args[1:] if t.op == "mean" else t.args)]
    return both(throughout(t, each[1]), *each[2:]) if t.op in BINDERS else both(*each)


def _is_fixed(family: Term) -> bool:
    return not any(end.random for end in family.args[2:])


@law("functions of independent things are independent")
def independent_functions(fact: Term, claim: Term, *tags: Term) -> Instance:
    """Share out the blocks of ``fact``, each to the owner that its tag names. If H is G and some
    functions of the blocks of owner 1/2, and H and the blocks of owner j determine block j of
    ``claim``, then those blocks are independent given H. ``claim`` has plain blocks or one family.
    """
    require(fact.op == claim.op == "independent" and not any(tag.random for tag in tags))
    require(all(_is_fixed(s) for s in (*fact.args, *claim.args) if s.op == "family"))
    before, given, blocks = fact.args[0].args, claim.args[0].args, claim.args[1:]
    require(all(is_known(g, given) for g in before))
    owners = list(zip(fact.args[1:], tags, strict=True))
    needed = [forall(INDEX, TRUE, defined(tag)) for tag in tags]
    needed += [_owned(h, before, owners, HALF) for h in given]
    if blocks[0].op == "family":
        (family,), j = blocks, fresh("j", fact, claim, *tags)
        inside = _owned(body_at(family, j), given, owners, j)
        needed.append(forall(j, in_range(j, *family.args[2:]), inside))
    else:
        require(all(block.op == "block" for block in blocks))
        needed += [_owned(block, given, owners, num(j)) for j, block in enumerate(blocks)]
    return Instance((), both(fact, decided(claim), surely(both(*needed))), claim)


def _independent(given: Sequence[Term], *blocks: Term) -> Term:
    return Term("independent", (Term("block", tuple(given)), *blocks))


def _block(*things: Term) -> Term:
    return Term("block", things)


@law("means of independent factors multiply")
def product_of_two(first: Term, second: Term) -> Instance:
    """If Y and Z are independent given G, then E_G[Y Z] = E_G[Y] E_G[Z]."""
    require(first.op == second.op == "mean" and first.args[1:] == second.args[1:])
    (y, *given), z = first.args, second.args[0]
    joint, apart = mean(y * z, *given), _independent(given, _block(y), _block(z))
    return Instance((first, second, joint), apart, equation(joint, first * second))


@law("the mean of a product of independent factors")
def product_of_many(t: Term) -> Instance:
    """If the Z(i) are independent given G, then E_G[product of Z(i)] = product of E_G[Z(i)].
    The limits are finite and not random."""
    require(t.op == "mean" and t.args[0].op == "product" and _is_fixed(t.args[0]))
    (i, body, low, high), given = t.args[0].args, t.args[1:]
    require(high not in INFINITE)
    apart = _independent(given, bind("family", i, _block(body), low, high))
    outside = bind("product", i, mean(body, *given), low, high)
    return Instance((t, outside), apart, equation(t, outside))


@law("independent information is no help")
def irrelevant_information(t: Term, *dropped: Term) -> Instance:
    """If Z and H are independent given G, then E_(G, H)[Z] = E_G[Z]."""
    require(t.op == "mean" and set(dropped) <= set(t.args[1:]))
    given = [g for g in t.args[1:] if g not in dropped]
    without, apart = (
        mean(t.args[0], *given),
        _independent(given, _block(t.args[0]), _block(*dropped)),
    )
    return Instance((t, without), apart, equation(t, without))


def _member(fact: Term, place: int, k: Term) -> tuple[tuple[Term, ...], Term]:
    """The things in one block of a fact, and the condition that there is such a block."""
    source = fact.args[place]
    require(fact.op == "identical" and place > 0 and not k.random)
    if source.op == "block":
        return source.args, TRUE
    require(_is_fixed(source))
    return body_at(source, k).args, in_range(k, *source.args[2:])


def _moved(z: Term, old: Sequence[Term], new: Sequence[Term], given: tuple[Term, ...]) -> Term:
    """``z``, a function of ``old`` and of what is given, at ``new`` instead."""
    require(len(set(old)) == len(old) == len(new) and all(t.op == "random" for t in old))
    unknowns = [fresh(f"argument {n}", z, *given) for n in range(len(old))]
    replacements = {g: g for g in given} | dict(zip(old, unknowns, strict=True))
    function = substitute(z, replacements, partly=True)
    require(is_known(function, given))
    return substitute(function, dict(zip(unknowns, new, strict=True)))


@law("equal laws give equal means")
def equal_means(fact: Term, t: Term, place: int, k: Term, other: int, j: Term) -> Instance:
    """If blocks A and B have one law given G, and G determines g, then E_G[g(A)] = E_G[g(B)].
    A block is named by its place in ``fact`` and, in a family, by its index."""
    (old, first), (new, second) = _member(fact, place, k), _member(fact, other, j)
    require(t.op == "mean" and t.args[1:] == fact.args[0].args)
    moved = mean(_moved(t.args[0], old, new, t.args[1:]), *t.args[1:])
    return Instance((t, moved, k, j), both(fact, first, second), equation(t, moved))


@law("one function of equal laws gives equal laws")
def equal_functions(fact: Term, claim: Term, place: int) -> Instance:
    """If a family's blocks A(i) have one law given G, and G determines g, then so have g(A(i)),
    for i in a part of the family's range."""
    given, family = claim.args
    require(claim.op == "identical" and given is fact.args[0] and family.op == "family")
    i, j = fresh("i", fact, claim), fresh("j", fact, claim)
    (old, inside), (new, _) = _member(fact, place, i), _member(fact, place, j)
    require(
        _is_fixed(family) and _moved(body_at(family, i), old, new, given.args) is body_at(family, j)
    )
    part = forall(i, in_range(i, *family.args[2:]), inside)
    return Instance((), both(fact, decided(claim), part), claim)
