"""Names and prose as LaTeX. Whatever a user wrote stays text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

_LOWER = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon"
_UPPER = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
_LETTERS = {name: f"\\{name}" for name in f"{_LOWER} phi chi psi omega ell {_UPPER}".split()} | {
    "eps": r"\varepsilon",
    "epsilon": r"\varepsilon",
    "phi": r"\varphi",
    "lam": r"\lambda",
    "lamda": r"\lambda",
    "Lamda": r"\Lambda",
}
_ACCENTS = ("bar", "hat", "tilde", "breve")
_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
)
_NAME = re.compile(r"([^\W\d_]+)_?(\d+|(?<=_)[^\W_]+|)('*)")


def escaped(text: str) -> str:
    """For text mode, on one line."""
    return " ".join(text.split()).translate(_ESCAPES)


def _letter_symbol(name: str) -> str | None:
    """The symbol for a name like x, gamma0, x_star or c1_bar, or None if it does not start with a letter."""
    stem, _, accent = name.rpartition("_")
    if accent in _ACCENTS and (inner := _letter_symbol(stem)):
        base, mark, rest = inner.partition("_")
        return f"\\{accent}{{{base}}}{mark}{rest}"
    parts = _NAME.fullmatch(unicodedata.normalize("NFKC", name))
    if parts is None or (letter := _letter(parts[1])) is None:
        return None
    index, primes = parts[2], parts[3]
    if index and not index.isdigit():
        index = r"\star" if index == "star" else _letter(index) or rf"\mathrm{{{index}}}"
    return letter + (f"_{{{index}}}" if index else "") + primes


def symbol(name: str) -> str:
    # Lean marks a variable that is not used with an underscore.
    return _letter_symbol(name.removeprefix("_")) or spelled(name)


def spelled(name: str) -> str:
    """Upright, as italics would make xy look like the product of x and y."""
    return rf"\mathrm{{{name}}}" if name.isascii() and name.isalnum() else rf"\text{{{escaped(name)}}}"


def lookalikes(names: Iterable[str]) -> frozenset[str]:
    """The names that share their symbol with another, as eps and epsilon do."""
    symbols = {name: symbol(name) for name in names}
    uses = Counter(symbols.values())
    return frozenset(name for name, shown in symbols.items() if uses[shown] > 1)


def _letter(word: str) -> str | None:
    if len(word) != 1:
        return _LETTERS.get(word)
    greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(word, ""))
    if greek is None:
        return word
    return _LETTERS.get(greek[2].lower() if greek[1] == "SMALL" else greek[2].title(), word)
