"""Tells from a name's uses whether it stands for a collection, or for a field or an object."""

from pseudo.analysis.context import Context
from pseudo.analysis.mentions import Mention, Role
from pseudo.analysis.scopes import Binding
from pseudo.core.kinds import Container, Shape
from pseudo.syntax import nodes
from pseudo.syntax.names import fold

_SHAPES = {
    **dict.fromkeys(("queue", "stack", "list", "deque", "arraylist", "linkedlist"), Shape.ARRAY),
    **dict.fromkeys(("set", "hashset"), Shape.BLANK),
    **dict.fromkeys(("table", "map", "dictionary", "dict", "hashmap", "hashtable", "array"), Shape.TABLE),
}
_ADDING = frozenset({"append", "push", "enqueue", "insert", "add"})


def shape_of_new(cx: Context, node: nodes.Assign) -> Shape | None:
    """`Q ← new queue` makes an object like any other, unless the program uses it as a built-in collection."""
    target = node.targets[0]
    if not isinstance(node.value, nodes.New) or not (shape := _SHAPES.get(node.value.word.lower())):
        return None
    mentions = cx.scope.bindings[target].mentions if isinstance(target, nodes.Name) else []
    if shape is Shape.TABLE:
        is_indexed = any(mention.role in (Role.HEAD, Role.ASSIGN_ENTRY) for mention in mentions)
        return shape if is_indexed or not cx.module.dotted_fields else None
    if any(isinstance(m.parent, nodes.Field) and _is_stored(cx, m.parent.name) for m in mentions):
        return None
    adds = any(not cx.module.defines(key) for key in _ADDING & cx.module.called_names)
    return shape if adds else None


def as_queue(cx: Context, node: nodes.Assign) -> nodes.Expression:
    """The value to assign: `Q ← {s}` starts a queue or a stack, if that is how Q is then used."""
    target, value = node.targets[0], node.value
    if isinstance(target, nodes.Name) and isinstance(value, nodes.Collection) and value.bracket == "{":
        calls = (m.parent for m in cx.scope.bindings[target].mentions if isinstance(m.parent, nodes.Apply))
        if len(value.items) == 1 and any(_queues(cx, call, target) for call in calls):
            return nodes.Collection(value.span, "[", value.items)
    return value


def _queues(cx: Context, call: nodes.Apply, name: nodes.Name) -> bool:
    key, first = fold(call.head.span.text), call.arguments[0] if call.arguments else None
    is_first = isinstance(first, nodes.Name) and cx.scope.bindings.get(first) is cx.scope.bindings[name]
    return is_first and key in ("enqueue", "dequeue", "push", "pop") and not cx.module.defines(key)


def is_keyed_by_objects(cx: Context, binding: Binding | None) -> bool:
    """Whether `f[x]` indexes the variable f even where x is an object."""
    if binding is None:
        return False
    if not binding.has_own_value:
        return binding.starts_as_table and Role.READ in binding.roles  # It is handed on as a whole.
    held = cx.variable(binding).kind
    if not isinstance(held, Container):
        return False
    if held.shape is Shape.BLANK:
        return not any(_is_used_as_members(mention) for mention in binding.mentions)
    return held.shape is Shape.TABLE


def _is_stored(cx: Context, name: nodes.Name) -> bool:
    return fold(name.text) in cx.module.dotted_fields


def _is_used_as_members(mention: Mention) -> bool:
    """As in `children ← ∅`, then `Append(children, c)` or `children[x] ← children`."""
    if mention.role is not Role.READ:
        return False
    match mention.parent:
        case nodes.Apply(head=nodes.Name(text=text)) | nodes.Field(name=nodes.Name(text=text)):
            return fold(text) in _ADDING
        case nodes.Assign(targets=(nodes.Apply(head=nodes.Name(text=text)), *_)):
            return fold(text) == fold(mention.name.text)
    return isinstance(mention.parent, nodes.Binary)
