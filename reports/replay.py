"""The shell command that replays a counterexample."""

import json
import shlex

from lemmalab.witnesses.verdicts.results import Counterexample

_LONGEST_ARGUMENT = 100_000
"""Linux takes 128 kB in one argument. A shell's own `printf` has no limit."""
_FILE = "lemmalab-counterexample.json"


def replay_command(target: str, example: Counterexample, arithmetic: str = "real") -> str:
    instance = json.dumps(example.instance)
    is_inline = len(instance) <= _LONGEST_ARGUMENT
    target = f"./{target}" if target.startswith("-") else target
    words = ["lemmalab", "eval", target, instance if is_inline else _FILE, "--clause", example.clause]
    words += [] if arithmetic == "real" else ["--arithmetic", arithmetic]
    return (
        shlex.join(words)
        if is_inline
        else f"printf %s {shlex.quote(instance)} > {_FILE} && {shlex.join(words)}"
    )
