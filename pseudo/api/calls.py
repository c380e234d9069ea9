"""One call of a procedure from Python, on whichever engine suits it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from pseudo.api.choosing import BRIEF, Attempts
from pseudo.api.forms import Ending, Form
from pseudo.api.promotion import Promotion
from pseudo.api.snapshots import Snapshot, containers_in, has_rows_held_elsewhere
from pseudo.engines.boundary import types_in
from pseudo.engines.running import Interrupter, Settings

if TYPE_CHECKING:
    from pseudo.engines.native.engine import NativeEngine

Examiner = Callable[[Sequence[Any]], tuple[Form, Sequence[Any]]]


def call(form: Form, values: Sequence[Any], examine: Examiner | None) -> Ending:
    """With `examine`, nobody has yet looked inside the lists, and it gives the form that fits them."""
    session = form.session
    if session.fields.of_arrays:
        session.forget_lost_arrays()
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
        self.before: Snapshot | None = None  # Taken when Python begins to change the arguments.
        self._exact: tuple[Form, Sequence[Any]] | None = None
        written = (each for each, is_written in zip(values, form.is_written, strict=True) if is_written)
        self.holds_rows = (bool(examine) or bool(form.moved_rows)) and any(
            map(has_rows_held_elsewhere, written)
        )
        records = form.session.fields.of_arrays
        self.fields = [vars(records[id(each)][0]).copy() if id(each) in records else {} for each in values]

    def exact(self) -> tuple[Form, Sequence[Any]]:
        if not self._exact:
            values = self.before.as_it_was(list(self.given)) if self.before else self.given
            self._exact = self.examine(values) if self.examine else (self.form, values)
        return self._exact

    @property
    def promotion(self) -> Promotion:
        return self.form.promotion

    def make_engine(self) -> NativeEngine:
        return self.exact()[0].native

    def in_python(self, settings: Settings, interrupter: Interrupter) -> Ending:
        if self.before:
            self._undo()
        else:
            changed = [
                each for each, written in zip(self.given, self.form.is_written, strict=True) if written
            ]
            # A form that has not looked inside the lists changes nothing inside them.
            self.before = Snapshot(changed if self.examine else containers_in(changed))
        return self.form.in_python(self.given, settings, interrupter, self.examine is not None)

    def _undo(self) -> None:
        if self.before:
            self.before.restore()
        records = self.form.session.fields.of_arrays
        for value, old in zip(self.given, self.fields, strict=True):
            if id(value) in records:
                records[id(value)][0].__dict__ = old.copy()

    def native_values(self) -> Sequence[Any]:
        from pseudo.engines.native.layouts import unsupported

        form, values = self.exact()
        deep = {place for place in form.places if not form.is_flat[place]}
        written = (values[place] for place in deep if form.is_written[place])
        if form.session.engine == "auto" and any(map(_mixes_whole_reals, containers_in(written))):
            raise unsupported("2.0 among integers, which it would give back as 2", form.procedure.span)
        # Rows come back by their places, so nothing may tell one from another by more than that.
        if form.moved_rows and (self.holds_rows or any(kind in form.moved_rows for kind in form.kinds)):
            raise unsupported("moving rows that Python also holds elsewhere", form.procedure.span)
        if form.writes_arrays:
            flat = [values[place] for place in set(form.places) - deep]
            addresses = list(map(id, [*flat, *containers_in(values[place] for place in deep)]))
            if len(set(addresses)) < len(addresses):
                raise unsupported(
                    "one row in two places among the arguments from Python", form.procedure.span
                )
        fields = [(name in self.fields[k], self.fields[k].get(name, 0)) for k, name in form.given_fields]
        return [*form.session.inputs.values(), *values, *fields]

    def from_native(self, results: dict[str, Any]) -> Ending:
        form, count = self.exact()[0], len(self.given) + 1
        result, *ended = list(results.values())[:count]
        self._undo()
        for name in list(results)[count:]:
            owner, field = name.split()
            setattr(form.session.fields(self.given[int(owner)]), field, results[name])
        for place, (new, old) in enumerate(zip(ended, self.given, strict=True)):
            if form.is_flat[place] and type(old) is type(new) is list:
                old[:], ended[place] = new, old
            elif not form.is_written[place]:
                ended[place] = old
        return result if form.returned_place is None else ended[form.returned_place], ended


def _mixes_whole_reals(container: list[Any] | dict[Any, Any]) -> bool:
    items = container.values() if isinstance(container, dict) else container
    types = types_in(items)
    return float in types and len(types) > 1 and any(type(x) is float and x.is_integer() for x in items)
