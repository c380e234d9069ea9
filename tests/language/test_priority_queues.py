"""Random runs of operations on a priority queue, against a list that is sorted anew at each step."""

import random

import pytest

import pseudo

PROGRAM = """
parameter steps
Q ← new {end}-priority queue
served ← []
for each (action, item, key) in steps
    if action = 0 then Insert(Q, item, key)
    if action = 1 then append(served, Extract-{end}(Q))
    if action = 2 then Remove(Q, item)
    {advance}
return served, Q
"""


def steps_and_answers(sign, advances):
    rng, waiting, steps, served = random.Random(1), {}, [], []

    def in_order():
        return sorted(waiting, key=lambda item: (sign * waiting[item], item))

    for number in range(1500):
        action = rng.choice([0, 0, 0, 1, 2, 3 * advances]) if waiting else 0
        item, key = rng.choice(list(waiting)) if action else number, rng.randrange(9)
        if action == 0:
            waiting[item] = key
        elif action == 3:
            waiting[item] = key = waiting[item] - sign * rng.randrange(3)
        else:
            served += in_order()[:1] if action == 1 else []
            del waiting[served[-1] if action == 1 else item]
        steps.append((action, item, key))
    return steps, served, in_order()


@pytest.mark.parametrize("engine", ["python", "native"])
@pytest.mark.parametrize("advances", [False, True])
@pytest.mark.parametrize(("end", "change", "sign"), [("min", "Decrease", 1), ("max", "Increase", -1)])
def test_items_leave_by_key_and_then_by_arrival(tmp_path, engine, advances, end, change, sign):
    steps, served, left = steps_and_answers(sign, advances)
    advance = f"if action = 3 then {change}-Key(Q, item, key)" * advances
    (path := tmp_path / "queue.pseudo").write_text(PROGRAM.format(end=end, advance=advance), "utf-8")
    result = pseudo.run(path, {"steps": steps}, engine=engine)
    assert (result.engine, list(result["served"]), list(result["Q"])) == (engine, served, left)
