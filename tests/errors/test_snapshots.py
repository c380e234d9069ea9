"""Each mistake beside the message that it gets. `PSEUDO_UPDATE=1 pytest tests/errors` rewrites them."""

import os
import re
from pathlib import Path

import pytest

import pseudo


def message(program):
    """Every fault that `check` finds, or else the one that stops the run."""
    source = pseudo.Source(program, "mistake.pseudo")
    if faults := [each for each in pseudo.check(source) if each.severity == "error"]:
        return "\n\n".join(map(str, faults))
    with pytest.raises(pseudo.PseudoError) as caught:
        pseudo.run(source, engine="python", seed=0, output=len)
    return str(caught.value)


@pytest.mark.parametrize("path", sorted(Path(__file__).parent.glob("*.txt")), ids=lambda path: path.stem)
def test_the_messages_are_as_recorded(path):
    recorded = path.read_text(encoding="utf-8")
    mistakes = re.findall(r"^(=== .*?\n)(.*?)^--- message\n", recorded, flags=re.M | re.S)
    current = "\n".join(f"{name}{program}--- message\n{message(program)}\n" for name, program in mistakes)
    if os.environ.get("PSEUDO_UPDATE"):
        path.write_text(current, encoding="utf-8", newline="\n")
    else:
        assert current == recorded
