"""Truth values, optional values and disjoint unions."""

from lemmalab.statements.core.arithmetic import Eq, Ne
from lemmalab.statements.core.logic import And, If, Not, Or
from lemmalab.statements.core.sorts import BOOL, PROP, TYPE, A, B, C, Fn, ListOf, Option
from lemmalab.statements.core.terms import ATOM, Notation, Var
from lemmalab.statements.mathlib.declaring import From
from lemmalab.statements.mathlib.discrete.finsets import BY_HYPOTHESIS

_core = From("Logic.Basic")
_b, _c, _x, _y, _o = Var("b", BOOL), Var("c", BOOL), Var("x", A), Var("y", A), Var("o", Option(A))

true, false = (
    _core(f"Bool.{name}", [], BOOL, Notation(rf"\mathrm{{{name}}}", ATOM))() for name in ("true", "false")
)
decide = _core("Decidable.decide", [Var("p", PROP)], BOOL, "#p")
_b_holds, _c_holds = Eq(_b, true), Eq(_c, true)
both = _core.defined("Bool.and", [_b, _c], decide(And(_b_holds, _c_holds)))
either = _core.defined("Bool.or", [_b, _c], decide(Or(_b_holds, _c_holds)))
opposite = _core.defined("Bool.not", [_b], decide(Not(_b_holds)))
are_equal = _core.defined("BEq.beq", [_x, _y], decide(Eq(_x, _y)))
are_unequal = _core.defined("bne", [_x, _y], decide(Ne(_x, _y)))
cond = _core.defined("cond", [_b, _x, _y], If(_b_holds, _x, _y))
bit = _core.defined("Bool.toNat", [_b], If(_b_holds, 1, 0))
default = _core("Inhabited.default", [A], A, lean=Notation("(default : #{A:0})", ATOM))

none = _core(
    "Option.none", [A], Option(A), Notation(r"\mathrm{none}", ATOM), lean=Notation("(none : Option #A)", ATOM)
)
some = _core("Option.some", [_x], Option(A))
get = _core("Option.get", [_o], A, lean=f"Option.get #o {BY_HYPOTHESIS}")
is_some = _core.defined("Option.isSome", [_o], decide(Ne(_o, none(A))))
is_none = _core.defined("Option.isNone", [_o], decide(Eq(_o, none(A))))
_else, _f, _partial = Var("b", B), Var("f", Fn(A, B)), Var("f", Fn(A, Option(B)))
elim = _core.defined("Option.elim", [_o, _else, _f], If(Eq(_o, none(A)), _else, _f(get(_o))))
get_or = _core.defined("Option.getD", [_o, _x], If(Eq(_o, none(A)), _x, get(_o)))
get_or_default = _core.defined("Option.get!", [_o], get_or(_o, default(A)))
option_map = _core.defined("Option.map", [_f, _o], If(Eq(_o, none(A)), none(B), some(_f(get(_o)))))
option_bind = _core.defined("Option.bind", [_o, _partial], elim(_o, none(B), _partial))
option_list = _core("Option.toList", [_o], ListOf(A))

Either = _core(
    "Sum", [A, B], TYPE, Notation(r"#{A:31} \sqcup #{B:30}", 30), lean=Notation("#{A:31} ⊕ #{B:30}", 30)
)
_side, _left, _right = Var("s", Either(A, B)), Var("f", Fn(A, C)), Var("g", Fn(B, C))
left = _core("Sum.inl", [_x, B], Either(A, B), lean="Sum.inl (β := #B) #x")
right = _core("Sum.inr", [_else, A], Either(A, B), lean="Sum.inr (α := #A) #b")
is_left = _core("Sum.isLeft", [_side], BOOL)
is_right = _core.defined("Sum.isRight", [_side], opposite(is_left(_side)))
get_left, get_right = (
    _core(f"Sum.get{side}", [_side], sort, lean=f"Sum.get{side} #s {BY_HYPOTHESIS}")
    for side, sort in (("Left", A), ("Right", B))
)
by_side = _core.defined(
    "Sum.elim", [_left, _right, _side], cond(is_left(_side), _left(get_left(_side)), _right(get_right(_side)))
)
