"""The test of growth: whether one value of an ∃ constant or threshold can serve every instance.

A course leads away from an instance, by a family's knobs (`knobs.py`) or by the instance's own keys
(`keys.py`). `rays.py` walks it and judges what it saw. `climbs.py`, `ascent.py` and `ridges.py` choose the
courses of a family, and `engine.py` those of a statement that has none.
"""
