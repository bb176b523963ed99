"""Observes as OSWorld does: a recursive pyatspi walk of one application, and a PNG screenshot. Prints JSON."""
import json
import sys
import time

import gi

gi.require_version('Gdk', '3.0')
import pyatspi
from gi.repository import Gdk

walked = 0


def supported(query):
    try:
        return query()
    except NotImplementedError:
        return None


def describe(node):
    global walked
    walked += 1
    states = node.getState()
    facts = [node.name, node.getRoleName(), states.getStates(), node.getAttributes()]
    showing = states.contains(pyatspi.STATE_VISIBLE) and states.contains(pyatspi.STATE_SHOWING)
    if showing and (component := supported(node.queryComponent)):
        facts.append(component.getExtents(pyatspi.XY_SCREEN))
    if text := supported(node.queryText):
        facts.append(text.getText(0, text.characterCount))
    if value := supported(node.queryValue):
        facts.append(value.currentValue)
    if action := supported(node.queryAction):
        facts += [(action.getName(i), action.getDescription(i), action.getKeyBinding(i)) for i in range(action.nActions)]
    return showing


def walk(node):
    describe(node)
    if node.childCount > 100_000:
        return walk_sheet(node.queryTable())
    for child in node:
        if child:
            walk(child)


def walk_sheet(table):
    for row in range(table.nRows):
        column = 0
        while describe(table.getAccessibleAt(row, column)):
            column += 1
        if column == 0:
            return


began = time.perf_counter()
walk(next(app for app in pyatspi.Registry.getDesktop(0) if app and app.name == sys.argv[1]))
root = Gdk.get_default_root_window()
Gdk.pixbuf_get_from_window(root, 0, 0, root.get_width(), root.get_height()).save_to_bufferv('png', [], [])
print(json.dumps({'ms': (time.perf_counter() - began) * 1000, 'walked': walked}))
