"""Evaluation, instance families, search and verdicts, and the models behind them."""
