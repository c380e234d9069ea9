"""What a procedure that nothing calls probably takes, judging by what it does with each parameter."""

from pseudo.analysis import fields
from pseudo.analysis.modules import Module
from pseudo.analysis.scopes import Binding, Scope
from pseudo.core.kinds import ANY, INTEGER, OBJECT, Container, Kind, Shape, Store
from pseudo.syntax import nodes
from pseudo.syntax.names import fold

# From weakest to strongest; above these, a number of dimensions.
_UNKNOWN, _INDEX, _OBJECT = -2, -1, 0


class Guesses:
    def __init__(self, module: Module) -> None:
        self.module = module
        self.evidence: dict[Binding, int] = {}
        self.flows: list[tuple[Binding, Binding, bool]] = []  # From an argument or operand to where it goes.
        self.has_vector_signs = False
        for procedure, scope in module.scopes.items():
            for parameter in procedure.parameters:
                if parameter.bounds:
                    self._note(scope, parameter.name, len(parameter.bounds))
            for node in procedure.walk():
                self._observe(scope, node)
        for _ in range(4):
            for source, target, whole in reversed(self.flows):
                strength = self.evidence.get(target, _UNKNOWN)
                if (whole or strength == _INDEX) and strength > self.evidence.get(source, _UNKNOWN):
                    self.evidence[source] = strength

    def parameters(self, procedure: nodes.Procedure) -> list[Kind]:
        bindings = self.module.scopes[procedure].bindings
        return [_kind(self.evidence.get(bindings[each.name], _UNKNOWN)) for each in procedure.parameters]

    def _note(self, scope: Scope, node: nodes.Node, strength: int) -> None:
        if isinstance(node, nodes.Name) and (binding := scope.bindings.get(node)):
            self.evidence[binding] = max(strength, self.evidence.get(binding, _UNKNOWN))

    def _observe(self, scope: Scope, node: nodes.Node) -> None:
        match node:
            case nodes.Apply():
                self._observe_brackets(scope, node)
            case nodes.Field():
                self._note(scope, node.owner, 1 if fold(node.name.text) == "length" else _OBJECT)
            case nodes.For() | nodes.Range():
                for name in _terms(node.first) + _terms(node.last):
                    self._note(scope, name, _INDEX)
            case nodes.Binary(operator="·" | "⊙") | nodes.Unary(operator="ᵀ" | "‖"):
                self.has_vector_signs = True
            case nodes.Assign(targets=(nodes.Name() as name,)):
                self._flow(scope, node.value, scope.bindings[name])

    def _observe_brackets(self, scope: Scope, node: nodes.Apply) -> None:
        root, indices = node.head, list(node.arguments)
        while isinstance(root, nodes.Apply):
            indices, root = [*root.arguments, *indices], root.head
        if not isinstance(root, nodes.Name):
            return
        key, binding = fold(root.text), scope.bindings.get(root)
        if node.bracket == "[" and binding and binding.has_own_value:
            self._note(scope, root, len(indices))
            for name in (name for index in indices for name in _terms(index)):
                self._note(scope, name, _INDEX)
        elif key in fields.SIZES[:2] and indices:
            self._note(scope, indices[0], 1)
        elif node.bracket == "[" and not binding and indices:
            self._note(scope, indices[0], _OBJECT)
        elif callee := self.module.procedures.get(key):
            for argument, parameter in zip(node.arguments, callee.parameters, strict=False):
                self._flow(scope, argument, self.module.scopes[callee].bindings[parameter.name])

    def _flow(self, scope: Scope, value: nodes.Expression, target: Binding) -> None:
        for name in _terms(value):
            if source := scope.bindings.get(name):
                self.flows.append((source, target, name is value))


def _terms(node: nodes.Expression) -> list[nodes.Name]:
    """The names that are added or subtracted to make `node`."""
    if isinstance(node, nodes.Binary) and node.operator in ("+", "-", "div"):
        return _terms(node.left) + _terms(node.right)
    if isinstance(node, nodes.Group):
        return _terms(node.inner)
    return [node] if isinstance(node, nodes.Name) else []


def _kind(strength: int) -> Kind:
    kind: Kind = {_INDEX: INTEGER, _OBJECT: OBJECT}.get(strength, ANY)
    for _ in range(strength):
        store = Store(Shape.ARRAY)
        store.element, kind = kind, Container(store)
    return kind
