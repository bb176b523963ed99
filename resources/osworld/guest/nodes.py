"""Single nodes of the accessibility tree, for which the server has no route. Follows prelude.py."""

import pyatspi
from gi.repository import GLib

EMBEDDED = "\ufffc"
MOST_NODES = 5000
INLINE = {"link", "static", "image"}


def offered(node, interface):
    try:
        return getattr(node, "query" + interface)()
    except NotImplementedError:
        return None


def role_of(node):
    return node.getRoleName().strip().replace(" ", "-") or "unknown"


def own_text(node):
    text = offered(node, "Text")
    return text.getText(0, text.characterCount) if text else ""


def find(app, pid, path, role, name=None, cell=None):
    named = [one for one in pyatspi.Registry.getDesktop(0) if one and one.name == app]
    node = next((one for one in named if one.get_process_id() == pid), named[0])
    for index in path:
        node = node[index]
    if role_of(node) != role or name not in (None, node.name):
        return None
    return node.queryTable().getAccessibleAt(*cell) if cell else node


def on_node(act):
    def operation(place, **more):
        try:
            node = find(**place)
            return None if node is None else act(node, **more)
        except (GLib.Error, IndexError, TypeError, AttributeError, NotImplementedError):
            return None  # It has gone, or cannot do that.

    operation.__name__ = act.__name__
    return operation


@on_node
def describe(node):
    """With the names that the server's XML uses."""
    states = [pyatspi.stateToString(state).replace(" ", "_") for state in node.getState().get_states()]
    attributes = {"name": node.name, **{f"st:{state}": "true" for state in states}}
    attributes.update({f"attr:{name}": value for name, value in node.get_attributes().items()})
    component, number = offered(node, "Component"), offered(node, "Value")
    if component and "showing" in states and "visible" in states:
        extents = tuple(component.getExtents(pyatspi.XY_SCREEN))
        attributes.update({"cp:screencoord": str(extents[:2]), "cp:size": str(extents[2:])})
    if number:
        attributes["val:value"] = str(number.currentValue)
    return dict(role=role_of(node), attributes=attributes, text=own_text(node).replace(EMBEDDED, ""))


def whole_text(node, budget):
    text, role = own_text(node), node.getRoleName()
    if role == "password text":
        return "•" * len(text)
    if role in ("table", "table row"):
        text = ""  # A browser runs the cells together.
    is_field = node.getState().contains(pyatspi.STATE_EDITABLE) and offered(node, "Text")
    if EMBEDDED not in text and (text or is_field and node.childCount == 0):
        return text
    children = [child for child, _ in zip(node, budget) if child is not None]
    parts = [whole_text(child, budget) for child in children]
    if text:
        blocks = iter(part + "\n" * (child.getRoleName() not in INLINE) for child, part in zip(children, parts))
        return "".join(next(blocks, "") if one == EMBEDDED else one for one in text).rstrip("\n")
    if not children:
        return node.name
    table = offered(node, "Table")
    if table and table.nColumns > 0 and children[0].getRoleName() != "table row":
        return "\n".join("\t".join(parts[at : at + table.nColumns]) for at in range(0, len(parts), table.nColumns))
    if role == "table row":
        return "\t".join(parts)
    return "\n".join(part for child, part in zip(children, parts) if part or child.getRoleName() == "paragraph")


@on_node
def read(node):
    if node.childCount > MOST_NODES:
        return dict(text="", isWhole=False)
    budget = iter(range(MOST_NODES))
    text = whole_text(node, budget)
    return dict(text=text, isWhole=next(budget, None) is not None)


@on_node
def focus(node):
    return node.queryComponent().grabFocus()


@on_node
def reveal(node):
    return node.queryComponent().scrollTo(pyatspi.SCROLL_ANYWHERE)


@on_node
def set_value(node, value):
    node.queryValue().currentValue = value
    return True


serve(describe, read, focus, reveal, set_value)
