"""The maps between the types `Fin n`, and tuples on them."""

from lemmalab.statements.core.arithmetic import CAST, cast
from lemmalab.statements.core.logic import If
from lemmalab.statements.core.sorts import NAT, A, Fin, Fn
from lemmalab.statements.core.terms import App, Term, Var
from lemmalab.statements.mathlib.declaring import From
from lemmalab.statements.mathlib.discrete.finsets import BY_HYPOTHESIS

_n, _m, _x = Var("n", NAT), Var("m", NAT), Var("x", A)
_i, _j, _p = Var("i", Fin(_n)), Var("j", Fin(_n + 1)), Var("p", Fin(_n + 1))
_short, _long = Var("f", Fn(Fin(_n), A)), Var("f", Fn(Fin(_n + 1), A))
_at_i, _at_j, _at_p = (cast(index, NAT) for index in (_i, _j, _p))
_fins = From("Data.Fin.Tuple.Basic")


def _index(value: Term, size: Term) -> Term:
    return App(CAST, value, Fin(size))


last = _fins.defined("Fin.last", [_n], _index(_n, _n + 1))
succ = _fins.defined("Fin.succ", [_i], _index(_at_i + 1, _n + 1))
rev = _fins.defined("Fin.rev", [_i], _index(_n - 1 - _at_i, _n))
pred = _fins.defined("Fin.pred", [_j], _index(_at_j - 1, _n), lean=f"Fin.pred #j {BY_HYPOTHESIS}")
cast_pred = _fins.defined("Fin.castPred", [_j], _index(_at_j, _n), lean=f"Fin.castPred #j {BY_HYPOTHESIS}")
cast_add = _fins.defined("Fin.castAdd", [_m, _i], _index(_at_i, _n + _m))
nat_add = _fins.defined("Fin.natAdd", [_m, _i], _index(_m + _at_i, _m + _n))
add_nat = _fins.defined("Fin.addNat", [_i, _m], _index(_at_i + _m, _n + _m))
of_nat = _fins.defined("Fin.ofNat", [_n, _m], _index(_m % _n, _n))
succ_above = _fins.defined("Fin.succAbove", [_p, _i], _index(If(_at_i < _at_p, _at_i, _at_i + 1), _n + 1))
pred_above = _fins.defined("Fin.predAbove", [_i, _j], _index(If(_at_i < _at_j, _at_j - 1, _at_j), _n))

_TUPLE = "(α := fun _ => #A)"
insert_at = _fins.defined(
    "Fin.insertNth",
    [_p, _x, _short, _j],
    If(_at_j < _at_p, _short(_index(_at_j, _n)), If(_at_p < _at_j, _short(_index(_at_j - 1, _n)), _x)),
    lean=f"Fin.insertNth {_TUPLE} #p #x #f #j",
)
cons = _fins.defined(
    "Fin.cons",
    [_x, _short, _j],
    If(_at_j > 0, _short(_index(_at_j - 1, _n)), _x),
    lean=f"Fin.cons {_TUPLE} #x #f #j",
)
snoc = _fins.defined(
    "Fin.snoc",
    [_short, _x, _j],
    If(_at_j < _n, _short(_index(_at_j, _n)), _x),
    lean=f"Fin.snoc {_TUPLE} #f #x #j",
)
tail = _fins.defined("Fin.tail", [_long, _i], _long(succ(_i)))
init = _fins.defined("Fin.init", [_long, _i], _long(_index(_at_i, _n + 1)))
_rest, _k = Var("g", Fn(Fin(_m), A)), Var("k", Fin(_n + _m))
_at_k = cast(_k, NAT)
append = _fins.defined(
    "Fin.append",
    [_short, _rest, _k],
    If(_at_k < _n, _short(_index(_at_k, _n)), _rest(_index(_at_k - _n, _m))),
)
