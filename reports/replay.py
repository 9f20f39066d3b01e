"""Commands for the user to paste into a shell, such as the one that replays a counterexample."""

import json
import re
import shlex
import sys
from collections.abc import Sequence

from lemmalab.witnesses.verdicts.results import Counterexample

# Linux takes 128 kB in one argument, and cmd.exe 8,191 characters in a line.
_LONGEST_ARGUMENT, _LONGEST_ON_WINDOWS = 100_000, 7000
_FILE = "lemmalab-counterexample.json"
# Inside double quotes, cmd.exe acts on % and !, and PowerShell on $, the backtick and curly quotes.
_ACTIVE = '%!$`"“”„'


def shell_command(words: Sequence[str]) -> str:
    return " ".join(map(_windows_word, words)) if sys.platform == "win32" else shlex.join(words)


def _windows_word(word: str) -> str:
    """For cmd.exe and PowerShell alike where that can be done, and otherwise for PowerShell."""
    if re.fullmatch(r"--[\w-]+|[\w./\\][\w./\\:-]*", word):
        return word
    if set(word).isdisjoint(_ACTIVE) and not word.endswith("\\"):
        return f'"{word}"'
    return _powershell_text(word)


def _powershell_text(text: str) -> str:
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", text) + "'"


def _single_quoted(text: str) -> str:
    """JSON as `eval` also takes it. The two Windows shells agree on no way to pass a double quote."""
    escaped = re.sub(r"\\.|['%!$`]", lambda found: _escape(found[0]), text)
    return escaped.replace('"', "'")


def _escape(sign: str) -> str:
    return sign if len(sign) == 2 and sign != '\\"' else f"\\u{ord(sign[-1]):04x}"


def replay_command(target: str, example: Counterexample, arithmetic: str = "real", witness: str = "") -> str:
    def command(instance: str) -> str:
        words = ["lemmalab", "eval", f"./{target}" if target.startswith("-") else target, instance]
        words += ["--clause", example.clause, *([] if arithmetic == "real" else ["--arithmetic", arithmetic])]
        return shell_command([*words, *(["--witness", witness] if witness else [])])

    text = json.dumps(example.instance)
    if sys.platform == "win32":
        if len(inline := command(_single_quoted(text))) <= _LONGEST_ON_WINDOWS:
            return inline
        return f"Set-Content {_FILE} {_powershell_text(text)}; {command(_FILE)}"
    if len(text) <= _LONGEST_ARGUMENT:
        return command(text)
    return f"printf %s {shlex.quote(text)} > {_FILE} && {command(_FILE)}"
