"""Prints every node of the desktop's accessibility tree as JSON, to the depth and width that OSWorld's server reads."""

import itertools
import json

import pyatspi
from gi.repository import GLib

DEPTH, WIDTH = 50, 1024


def walk(node, app, depth):
    try:
        role = node.getRoleName()
        text = node.queryText().getText(0, -1) if role == "entry" else ""
        yield {"app": app, "role": role, "name": node.name or "", "text": text}
        for child in itertools.islice(node, WIDTH if depth < DEPTH else 0):
            if child is not None:
                yield from walk(child, app, depth + 1)
    except (GLib.Error, NotImplementedError):
        pass  # It went away while it was read.


print(json.dumps([node for app in pyatspi.Registry.getDesktop(0) if app for node in walk(app, app.name or "", 1)]))
