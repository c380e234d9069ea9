"""Gives the word for each kind of operation that a run can count."""

from pseudo.catalogue import words

COUNT_NAMES = {
    "comparisons": words("cost.comparisons"),
    "assignments": words("cost.assignments"),
    "accesses": words("cost.accesses"),
    "calls": words("cost.calls"),
    "operations": words("cost.operations"),
}
