import re

import pytest

from lemmalab.inputs.files import read_file
from lemmalab.reports import replay
from lemmalab.witnesses.verdicts.results import Counterexample


def on_windows(monkeypatch, target, instance):
    example = Counterexample(clause="bound", instance=instance, lhs=None, rhs=None, junk_value=False)
    with monkeypatch.context() as patch:
        patch.setattr(replay.sys, "platform", "win32")
        return replay.replay_command(target, example)


@pytest.mark.parametrize("instance", [{"x": "2^3 % 5", "n": 4}, {"x'": ["3!", 'a"$`\\', "|x| < 1 & y"]}])
def test_a_windows_command_has_nothing_that_its_shells_act_on(monkeypatch, instance):
    command = on_windows(monkeypatch, r"C:\My papers\a.py:m", instance)
    words = re.fullmatch(r'lemmalab eval "C:\\My papers\\a.py:m" "([^"%!$`]*)" --clause bound', command)
    assert read_file(words[1]) == instance


def test_a_long_instance_goes_through_a_file_on_windows(monkeypatch):
    command = on_windows(monkeypatch, "m", {"x'": [1] * 5000})
    assert command.startswith("Set-Content lemmalab-counterexample.json '{\"x''\": [1, ")
    assert command.endswith("; lemmalab eval m lemmalab-counterexample.json --clause bound")
