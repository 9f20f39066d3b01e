"""Run the command line as a user does."""

import json
import subprocess
import sys

COMMAND = [sys.executable, "-P", "-m", "lemmalab"]


def lemmalab(*arguments, status=0, **options):
    options.setdefault("timeout", 600)
    finished = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, **options)
    assert "Traceback" not in finished.stderr, finished.stderr
    assert finished.returncode == status, finished.stdout + finished.stderr
    return finished


def as_json(*arguments, **options):
    return json.loads(lemmalab(*arguments, "--json", **options).stdout)
