"""One call of a procedure from Python, on whichever engine suits it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from pseudo.api.choosing import BRIEF, Attempts
from pseudo.api.forms import Ending, Form
from pseudo.api.promotion import Promotion
from pseudo.engines.boundary import write_back
from pseudo.engines.running import Interrupter, Settings
from pseudo.runtime.containers import copied

if TYPE_CHECKING:
    from pseudo.engines.native.engine import NativeEngine

Examiner = Callable[[Sequence[Any]], tuple[Form, Sequence[Any]]]


def call(form: Form, values: Sequence[Any], examine: Examiner | None) -> Ending:
    """With `examine`, nobody has yet looked inside the lists, and it gives the form that fits them."""
    session = form.session
    if form.array_fields and not form.fits_fields_of(values):
        form, values = examine(values) if examine else (form, values)
        form, examine = form.opened, None
    settings = (
        session.settings._replace(seed=session.next_seed()) if form.program.is_random else session.settings
    )
    if session.engine == "native":
        return _Call(form, values, settings, None).run("native")
    if session.engine == "python" or form.is_open or not form.may_be_long:
        return form.in_python(values, settings, None, examine is not None)
    size = sum(
        len(value)
        for value, written in zip(values, form.is_written, strict=True)
        if written and isinstance(value, list | dict)
    )
    if 1000 < size <= 2 * form.brief_size:
        # A restart needs a copy of the arrays, which would cost more than calls like this one do.
        return form.in_python(values, settings, None, examine is not None)
    ending = _Call(form, values, settings, examine).run("auto")
    form.brief_size = size if form.promotion.last_run < BRIEF * (1 + size / 20_000) else -1
    return ending


class _Call(Attempts[Ending]):
    def __init__(
        self, form: Form, values: Sequence[Any], settings: Settings, examine: Examiner | None
    ) -> None:
        super().__init__(settings)
        self.form = form
        self.given = values
        self.examine = examine
        self.before: Sequence[Any] | None = None  # The arguments, if Python has since begun to change them.
        self.fields_before: list[dict[str, Any]] = []
        self._exact: tuple[Form, Sequence[Any]] | None = None

    def exact(self) -> tuple[Form, Sequence[Any]]:
        values = self.before or self.given
        self._exact = self._exact or (self.examine(values) if self.examine else (self.form, values))
        return self._exact

    @property
    def promotion(self) -> Promotion:
        return self.form.promotion

    def make_engine(self) -> NativeEngine:
        return self.exact()[0].native

    def in_python(self, settings: Settings, interrupter: Interrupter) -> Ending:
        changed = [value for value, written in zip(self.given, self.form.is_written, strict=True) if written]
        if self.before is None:
            keep = list.copy if self.examine else copied
            self.before = [
                keep(v) if isinstance(v, list | dict) and any(v is c for c in changed) else v
                for v in self.given
            ]
            self.fields_before = [record.copy() for record in self._records()]
        else:
            for value, old in zip(self.given, self.before, strict=True):
                write_back(value, old if value is old or self.examine else copied(old))
            self._restore_fields()
        return self.form.in_python(self.given, settings, interrupter, self.examine is not None)

    def _records(self) -> list[dict[str, Any]]:
        fields = self.form.session.fields
        return [
            vars(fields(value)) for value in self.given if self.form.array_fields and isinstance(value, list)
        ]

    def _restore_fields(self) -> None:
        for record, old in zip(self._records(), self.fields_before, strict=False):
            record.clear()
            record.update(old)

    def native_values(self) -> Sequence[Any]:
        from pseudo.engines.native.layouts import unsupported

        arrays = [value for value in self.given if isinstance(value, list | dict)]
        rows = (
            row
            for each in arrays
            if isinstance(each, list) and each and isinstance(each[0], list)
            for row in each
        )
        if any(self.form.is_written) and len({*map(id, arrays := [*arrays, *rows])}) < len(arrays):
            raise unsupported(
                "one array in two places among the arguments from Python", self.form.procedure.span
            )
        return [*self.form.session.inputs.values(), *self.exact()[1]]

    def from_native(self, results: dict[str, Any]) -> Ending:
        form, count = self.form, len(self.given) + 1
        result, *ended = list(results.values())[:count]
        self._restore_fields()
        for name in list(results)[count:]:
            place, field = name.split()
            setattr(form.session.fields(self.given[int(place)]), field, results[name])
        return result, [
            new if written else old
            for new, old, written in zip(ended, self.given, form.is_written, strict=True)
        ]
