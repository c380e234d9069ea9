"""One call of a procedure from Python, on whichever engine suits it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import is_not
from typing import TYPE_CHECKING, Any

from pseudo.api.choosing import BRIEF, Attempts
from pseudo.api.forms import Ending, Form
from pseudo.api.identities import Reunion
from pseudo.api.promotion import Promotion
from pseudo.api.settling import Settler
from pseudo.api.snapshots import Snapshot, containers_in, has_rows_held_elsewhere
from pseudo.engines.boundary import SCALARS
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
        return _Call(form, values, settings, examine).run("native")
    if session.engine == "python" or form.obstacle or not form.may_be_long:
        return _in_python(form, values, settings, None, examine is not None)
    size = sum(
        len(value)
        for value, written in zip(values, form.is_written, strict=True)
        if written and isinstance(value, list | dict)
    )
    if 1000 < size <= 2 * form.brief_size and not form.depends_on_engine:
        # A restart needs a copy of the arrays, which would cost more than calls like this one do.
        return _in_python(form, values, settings, None, examine is not None)
    ending = _Call(form, values, settings, examine).run("auto")
    form.brief_size = size if form.promotion.last_run < BRIEF * (1 + size / 20_000) else -1
    return ending


def _in_python(
    form: Form, values: Sequence[Any], settings: Settings, stopper: Interrupter | None, as_given: bool
) -> Ending:
    outline = form.outlines[0]
    if not outline or (
        as_given and form.takes_containers
    ):  # Entries that nobody has looked at keep their types.
        return form.in_python(values, settings, stopper, as_given)
    settler = Settler([outline], [*form.session.inputs.values(), *values], keeps_counts=True)
    result, ended = form.in_python(values, settings, stopper, as_given)
    if type(result) not in SCALARS:
        settler.leave(each for each, is_sent in zip(ended, form.is_sent_back, strict=True) if is_sent)
    return settler.settled(result, outline, is_native=False), ended


class _Call(Attempts[Ending]):
    def __init__(
        self, form: Form, values: Sequence[Any], settings: Settings, examine: Examiner | None
    ) -> None:
        super().__init__(settings, form.depends_on_engine)
        self.form = form
        self.given = values
        self.examine = examine
        self.before: Snapshot | None = None  # Taken when Python begins to change the arguments.
        self._exact: tuple[Form, Sequence[Any]] | None = None
        self._has_foreign_entries = False  # Such as fractions, which cross only as something else.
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
            self._has_foreign_entries = any(map(is_not, values, self._exact[1]))
        return self._exact

    @property
    def promotion(self) -> Promotion:
        return self.form.promotion

    @property
    def is_repeatable(self) -> bool:
        """A form has only one Python engine, so there is nothing to gain."""
        return False

    def make_engine(self) -> NativeEngine:
        return self.exact()[0].native

    def in_python(self, settings: Settings, interrupter: Interrupter) -> Ending:
        if self.before:
            self.undo()
        else:
            changed = [
                each for each, written in zip(self.given, self.form.is_written, strict=True) if written
            ]
            # A form that has not looked inside the lists changes nothing inside them.
            self.before = Snapshot(changed if self.examine else containers_in(changed))
        return _in_python(self.form, self.given, settings, interrupter, self.examine is not None)

    def undo(self) -> None:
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
        if self._has_foreign_entries:
            raise unsupported("native.foreign-entries", form.procedure.span)
        # Rows that may have moved come back as new lists, so nothing else may hold the old ones.
        if form.moved_rows and self.holds_rows:
            raise unsupported("native.held-rows", form.procedure.span)
        if form.writes_arrays:
            flat = [values[place] for place in set(form.places) - deep]
            addresses = list(map(id, [*flat, *containers_in(values[place] for place in deep)]))
            if len(set(addresses)) < len(addresses):
                raise unsupported("native.row-in-two-places", form.procedure.span)
        fields = [(name in self.fields[k], self.fields[k].get(name, 0)) for k, name in form.given_fields]
        return [*form.session.inputs.values(), *values, *fields]

    def from_native(self, results: dict[str, Any]) -> Ending:
        form, count = self.exact()[0], len(self.given) + 1
        result, *copies = list(results.values())[:count]
        self.undo()
        sent = [place for place, is_sent in enumerate(form.is_sent_back) if is_sent]
        written = [place for place in sent if form.is_written[place]]

        outlines = [form.outlines[0], *(form.outlines[1 + place] for place in written)]
        settler = Settler(outlines, [*form.session.inputs.values(), *self.given], keeps_counts=True)
        for place in written:
            outline = form.outlines[1 + place]
            copies[place] = settler.settled(copies[place], outline, is_native=True, as_python=True)
        if type(result) not in SCALARS:
            settler.leave(copies)
        is_unexamined = bool(self.examine) and form.takes_containers
        result = settler.settled(result, form.outlines[0], is_native=True, as_python=is_unexamined)

        for name in list(results)[count:]:
            owner, field = name.split()
            setattr(form.session.fields(self.given[int(owner)]), field, results[name])
        originals = self.given if self.examine or not sent else form.stored(self.given)
        reunion = Reunion(form.changed_stores)
        for place in sent:
            reunion.pair(copies[place], originals[place], form.kinds[place], form.is_written[place])
        ended = list(self.given)
        for place in sent:
            ended[place] = reunion.restored(copies[place], form.kinds[place])
        return reunion.restored(result, form.result_kind), ended
