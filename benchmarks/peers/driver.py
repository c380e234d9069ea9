"""Runs in a peer's environment: `driver.py PEER FILE ROUNDS`, with the arguments as JSON on standard input.

Prints the least CPU time for a call, and the answer.
"""

import json
import sys
import time
from pathlib import Path


def translate(peer, source):
    """Python source, and what makes one of the peer's arrays from a list."""
    if peer == "i18n":
        from pseudocode_i18n import transpile

        return transpile(source, language="en", config={"index_base": 1}), list
    from ipa_pseudocode import translate
    from ipa_pseudocode.core.array import Array

    return translate(source), Array.from_literal


def main(peer, path, rounds):
    source, array = translate(peer, Path(path).read_text(encoding="utf-8"))
    namespace, given, timings = {}, json.load(sys.stdin), []
    exec(source, namespace)
    for _ in range(int(rounds)):
        arguments = [array(value) if isinstance(value, list) else value for value in given]
        began = time.process_time()
        answer = namespace[Path(path).stem](*arguments)
        timings.append(time.process_time() - began)
    print(json.dumps([min(timings), answer], default=list))


if __name__ == "__main__":
    main(*sys.argv[1:])
