"""Lean's judgement of which of a user's definitions are those of a reference."""

from leans import needs_lean

from lemmalab.lean_bridge.reading.exporting import Exporter, Unit
from lemmalab.running.cache_root import cache_root

pytestmark = needs_lean

REFERENCE = """def step (h n : Nat) : Nat := n * h
def walk (h : Nat) : Nat → Nat
  | 0 => 1
  | n + 1 => walk h n + step h n
def twice {α : Type} (f : α → α) (a : α) : α := f (f a)
structure Range where
  (low high : Nat)
  ordered : step 1 low ≤ high
def width (r : Range) : Nat := r.high - r.low
"""
OWN = """def step (h n : Nat) : Nat := h * n
def stride (h n : Nat) : Nat := let product := Nat.mul n h; product + 0
def walk (h : Nat) : Nat → Nat
  | 0 => 1
  | n + 1 => walk h n + step h n
def stroll (h : Nat) : Nat → Nat
  | 0 => 1
  | k + 1 => stroll h k + k * h
def again {α : Type u} (f : α → α) : α → α := f ∘ f
structure Range where
  (low high : Nat)
  ordered : low < high
structure Span where
  (low high : Nat)
  ordered : low * 1 ≤ high
def width (r : Range) : Nat := r.high - r.low
def length (s : Span) : Nat := s.2 - s.1
theorem all (r s) : again (step 1) (stride 1 1) + walk 1 1 + stroll 1 1 + width r = length s := sorry
"""


def test_definitions_are_equal_by_what_they_say_and_not_by_name_or_spelling():
    unit = Unit("Own.lean", OWN, REFERENCE)
    equal = Exporter(cache_root() / "lean").export([unit])[unit]["equal"]
    assert {own: names for own, names in equal.items() if names} == {
        "stride": ["step"],
        "stroll": ["walk"],
        "again": ["twice"],
        "Span": ["Range"],
        "length": ["width"],
    }
