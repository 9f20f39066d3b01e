"""ℂ, the fields ℝ or ℂ that `RCLike` stands for, and the star that conjugates."""

from lemmalab.statements.core.sorts import COMPLEX, PROP, REAL, A
from lemmalab.statements.core.terms import ATOM, Notation, Var
from lemmalab.statements.mathlib.declaring import From, relation

_z, _x = Var("z", COMPLEX), Var("z", A)
_basic, _like = From("Data.Complex.Basic"), From("Analysis.RCLike.Basic")
_waves, _powers = From("Analysis.Complex.Trigonometric"), From("Analysis.SpecialFunctions.Pow.Complex")


def _operator(word: str) -> str:
    return rf"\operatorname{{{word}}}\left(#z\right)"


I = _basic("Complex.I", [], COMPLEX, Notation(r"\mathrm{i}", ATOM))()  # noqa: E741 (it is Mathlib's name)
complex_of = _basic(
    "Complex.mk", [Var("re"), Var("im")], COMPLEX, Notation(r"#{re:65} + #{im:70}\,\mathrm{i}", 65)
)
re, im = (_basic(f"Complex.{part}", [_z], REAL, _operator(part.title())) for part in ("re", "im"))
norm_squared = _basic("Complex.normSq", [_z], REAL, Notation(r"\left|#z\right|^2", 75))
arg = _powers("Complex.arg", [_z], REAL, _operator("arg"))
complex_log = _powers("Complex.log", [_z], COMPLEX, _operator("log"))
complex_sqrt = From("Analysis.RCLike.Sqrt")("Complex.sqrt", [_z], COMPLEX, r"\sqrt{#z}")
complex_exp, complex_sin, complex_cos, complex_tan, complex_sinh, complex_cosh, complex_tanh = (
    _waves(f"Complex.{name}", [_z], COMPLEX, _operator(name))
    for name in ("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh")
)

real_part, imaginary_part = (
    _like(f"RCLike.{part}", [_x], REAL, _operator(part.title())) for part in ("re", "im")
)
like_norm_squared = _like("RCLike.normSq", [_x], REAL, norm_squared.latex)
like_I = _like("RCLike.I", [A], A, Notation(r"\mathrm{i}", ATOM), lean=Notation("(RCLike.I : #A)", ATOM))
"""It is 0 in ℝ."""

_stars = From("Algebra.Star.SelfAdjoint")
star = _stars("Star.star", [_x], A, Notation("#{z:80}^{*}", 75))
conj = _stars(
    "starRingEnd",
    [_x],
    A,
    Notation(r"\overline{#z}", ATOM),
    lean="starRingEnd #A #z",
    reads=["starRingEnd _ #z"],
)
IsSelfAdjoint = _stars("IsSelfAdjoint", [_x], PROP, relation(r"#{z:51} \text{ is self-adjoint}"))
