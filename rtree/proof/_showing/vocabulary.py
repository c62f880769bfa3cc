"""The TeX that a label may use. None of it can leave a formula, hide ink or define a macro."""

from __future__ import annotations


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


_LETTER_NAMES = """
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu
    nu xi omicron pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega
    Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega
    varGamma varDelta varTheta varLambda varXi varPi varSigma varUpsilon varPhi varPsi varOmega
    ell hbar hslash imath jmath wp aleph beth gimel daleth eth mho digamma nabla partial
"""
_GLYPHS = "αβγδϵεζηθϑικϰλμνξoπϖρϱσςτυϕφχψωΓΔΘΛΞΠΣΥΦΨΩΓΔΘΛΞΠΣΥΦΨΩℓħħıȷ℘ℵℶℷℸð℧ϝ∇∂"
LETTERS = {"\\" + name: glyph for name, glyph in zip(_LETTER_NAMES.split(), _GLYPHS, strict=True)}

UPRIGHT_FONTS = _commands("mathrm operatorname text textrm textup textnormal")
TEXT_FONTS = _commands("text textrm textup textnormal textit textbf textsf texttt")
# Each font, with the prefix that tells it from the ordinary one.
FONTS = dict.fromkeys(UPRIGHT_FONTS | _commands("mathit mathnormal textit"), "")
FONTS |= dict.fromkeys(_commands("mathbf boldsymbol textbf pmb"), "bold_")
FONTS |= dict.fromkeys(_commands("mathcal mathscr"), "cal_")
FONTS |= dict.fromkeys(_commands("mathsf textsf"), "sans_")
FONTS |= dict.fromkeys(_commands("mathtt texttt"), "mono_")
FONTS |= {r"\mathbb": "bb_", r"\mathfrak": "frak_"}

ACCENTS = _commands(
    "hat widehat tilde widetilde bar overline underline dot ddot dddot ddddot vec overrightarrow "
    "check breve acute grave mathring"
)
SAME_ACCENT = {"widehat": "hat", "widetilde": "tilde", "overline": "bar", "overrightarrow": "vec"}
FRACTIONS = _commands("frac tfrac dfrac")
TWO_ARGUMENTS = FRACTIONS | _commands("binom tbinom dbinom")

# In a superscript these decorate a name, where anything else would be an exponent.
DECORATIONS = _commands("ast star prime dagger ddagger circ bullet pm mp sharp flat top perp bot")
DECORATIONS |= _commands("uparrow downarrow vee wedge #") | frozenset("*+-<>")
OPERATORS = DECORATIONS | _commands(
    """
    cdot times div cup cap setminus oplus ominus otimes odot land lor neg lnot triangle diamond
    le leq ge geq ne neq lt gt leqslant geqslant ll gg sim simeq approx equiv cong propto asymp
    prec succ preceq succeq in notin ni subset subseteq supset supseteq mid parallel colon
    to gets mapsto rightarrow leftarrow leftrightarrow Rightarrow Leftarrow nearrow searrow
    infty emptyset varnothing forall exists dots ldots cdots Re Im _ % &
    sum prod int bigcup bigcap bigvee bigwedge limits nolimits
    log ln lg exp min max inf sup lim liminf limsup arg det dim deg gcd ker Pr bmod
    sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth
    """
)
BARS = _commands("| vert Vert lvert rvert lVert rVert langle rangle lfloor rfloor lceil rceil")
BARS |= {"|"}
OPERATORS |= BARS | frozenset('/=,.:;!?@"')
OPENERS = frozenset(["(", "[", r"\{"])
CLOSERS = frozenset([")", "]", r"\}"])
SPACES = _commands(", : ; quad qquad") | {" ", "\\ ", "~"}
# These change only sizes and gaps, and are dropped: a negative gap could overprint.
IGNORED = _commands("! middle displaystyle textstyle scriptstyle")
IGNORED |= {rf"\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", *"lrm")}

# Greek and Cyrillic letters that are drawn as Latin ones are.
HOMOGLYPHS = str.maketrans(
    "ΑΒΕΖΗΙΚΜΝΟΡΤΧοАВЕКМНОРСТХІЈЅаеорсухіјѕ∗′", "ABEZHIKMNOPTXoABEKMHOPCTXIJSaeopcyxijs*'"
)
