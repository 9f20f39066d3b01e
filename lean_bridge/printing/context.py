"""What printing one declaration keeps track of: the names in scope, and what its file will need."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from lemmalab.lean_bridge.printing import mathlib
from lemmalab.lean_bridge.printing.names import WORD, identifier, qualified
from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.definitions import (
    FIXPOINT,
    RECURSION,
    Declaration,
    LibraryDefinition,
    Opaque,
    declarations_in,
    notions_in,
)
from lemmalab.statements.core.terms import Notion, Term, Var
from lemmalab.statements.syntax.precedence import INFIX

HOLE = re.compile(r"#(?:([A-Za-z_][A-Za-z0-9_]*)|\{(\w+)(?:\.(var|body))?(?::(\d+))?\})")
_GLOBAL = re.compile(rf"(?<![\w.'#]){WORD.pattern}")
_WRITTEN_AS_SIGNS = {
    *INFIX,
    *logic.QUANTIFIERS,
    *(ar.NEGATE, ar.ABS, ar.INVERSE, ar.CAST, ar.AS, ar.COORDINATE, FIXPOINT, logic.NOT, logic.IF, RECURSION),
}

Declare = Callable[[Declaration, str], tuple[str, str]]
"""Has a declaration printed for use in a namespace, and gives its own namespace and name."""


class Context:
    def __init__(self, namespace: str, terms: Iterable[Term], declare: Declare) -> None:
        terms = list(terms)
        self.namespace, self.declare = namespace, declare
        self.imports: set[str] = set()
        self.opens: set[str] = set()
        self.uses: dict[str, None] = {}
        self.is_classical = self.has_complex_order = False
        self.bound: dict[str, str] = {}
        notions = {notion for term in terms for notion in notions_in(term)}
        self.mentioned = {word for notion in notions for word in _globals_in(notion)}
        """Names that notations use. A variable must not hide one, and a hypothesis may have to supply it."""
        ours = (d for d in declarations_in(*terms) if not isinstance(d, LibraryDefinition))
        self._shadowing = {d.name for d in ours if d.namespace in (None, namespace)}

    @contextmanager
    def scope(self) -> Iterator[None]:
        outer = dict(self.bound)
        yield
        self.bound = outer

    def bind(self, variable: Var, *, is_used: bool = True, key: str = "") -> str:
        """Its name from here to the end of the scope, primed if it would hide another."""
        self.imports.update(mathlib.modules_for_type(variable))
        key, name = key or variable.name, ("" if is_used else "_") + (variable.lean or variable.name)
        taken = {shown for other, shown in self.bound.items() if other != key}
        while identifier(name) in taken or name in self.mentioned:
            name += "'"
        self.bound[key] = identifier(name)
        return self.bound[key]

    def class_text(self, text: str) -> str:
        """A class such as `Module K` names other type variables."""
        name, *types = text.split()
        return " ".join([self.library_text(name), *(self.bound.get(word, word) for word in types)])

    def bind_proof(self, name: str) -> str:
        while identifier(name) in self.bound.values():
            name += "'"
        self.bound[f"proof {name}"] = identifier(name)
        return identifier(name)

    def reference(self, declaration: Declaration) -> str:
        """The shortest way to it that needs no further namespace of the same paper to be opened."""
        namespace, name = self.declare(declaration, self.namespace)
        self.uses[f"{namespace}.{name}".lstrip(".")] = None
        here, there = self.namespace.split("."), namespace.split(".")
        if here[0] != there[0] and len(there) == 1 and name not in self._shadowing:
            self.opens.update([qualified(namespace)] if namespace else [])
            return qualified(name)
        while here and there and here[0] == there[0]:
            here, there = here[1:], there[1:]
        return qualified(".".join([*there, name]))

    def library_text(self, text: str) -> str:
        """Text that names Mathlib's declarations, without the namespaces that the file opens."""
        text = _GLOBAL.sub(lambda word: "_root_." * (word[0] in self._shadowing) + word[0], text)
        return mathlib.PREFIX.sub(self._opened, text)

    def _opened(self, prefix: re.Match[str]) -> str:
        following = WORD.match(prefix.string, prefix.end())
        if following and following[0] in self._shadowing:
            return prefix[0]
        self.opens.add(prefix[1])
        return ""


def _globals_in(notion: Notion) -> list[str]:
    if isinstance(notion, Declaration):
        return [notion.name.partition(".")[0], *(notion.namespace or "").split(".")]
    if notion in _WRITTEN_AS_SIGNS or (isinstance(notion, Opaque) and not notion.is_written):
        return []
    text = HOLE.sub("#", notion.lean.template) if notion.lean else notion.name
    return _GLOBAL.findall(mathlib.PREFIX.sub("", text))
