"""Evaluation, instance families, search and verdicts, and the models behind them."""

from lemmalab.witnesses.symbolic import RECORD_MODULES

# Named and not imported, so that a command that computes nothing does not wait for numpy and FLINT.
RECORD_MODULES.extend(f"{__name__}.library.{name}" for name in ("functions", "factorials"))
