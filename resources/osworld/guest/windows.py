"""The windows of an X display. Follows prelude.py."""

import zlib

from Xlib import X, display, error
from Xlib.protocol import event

screen = display.Display()
root = screen.screen().root
atom = screen.get_atom
ALL_DESKTOPS = 0xFFFFFFFF
FROM_PAGER = 2


def values(window, name):
    found = window.get_full_property(atom(name), X.AnyPropertyType)
    return found.value if found else []


def text(window, name):
    value = values(window, name)
    return value if isinstance(value, str) else bytes(value).decode("utf-8", "replace")


def box(window, margins=(), sign=1):
    size, origin = window.get_geometry(), root.translate_coords(window, 0, 0)
    left, right, top, bottom = [sign * margin for margin in margins or (0, 0, 0, 0)]
    return dict(x=origin.x + left, y=origin.y + top, width=size.width - left - right, height=size.height - top - bottom)


def toplevel(window):
    parent = window.query_tree().parent
    return window if not parent or parent.id == root.id else toplevel(parent)


def describe(window, is_managed):
    attributes = window.get_attributes()
    is_shown = attributes.map_state == X.IsViewable
    if not is_managed and not (is_shown and attributes.override_redirect and attributes.win_class == X.InputOutput):
        return None
    types, states = values(window, "_NET_WM_WINDOW_TYPE"), values(window, "_NET_WM_STATE")
    has_type = lambda *names: any(atom("_NET_WM_WINDOW_TYPE_" + name) in types for name in names)
    owner, pid = values(window, "WM_TRANSIENT_FOR"), values(window, "_NET_WM_PID")
    desktops = {*values(window, "_NET_WM_DESKTOP"), *values(root, "_NET_CURRENT_DESKTOP")} - {ALL_DESKTOPS}
    shadow, trim = values(window, "_GTK_FRAME_EXTENTS"), values(window, "_NET_FRAME_EXTENTS")
    if has_type("DESKTOP", "DOCK"):
        kind = "shell"
    elif not is_managed or has_type("SPLASH"):
        kind = "popup"
    else:
        kind = "dialog" if owner or has_type("DIALOG") else "normal"
    return dict(
        id=str(window.id),
        title=text(window, "_NET_WM_NAME") or text(window, "WM_NAME"),
        wmClass=text(window, "WM_CLASS"),
        pid=pid[0] if pid else None,
        kind=kind,
        bounds=box(window, shadow),
        frame=box(window, shadow) if any(shadow) else box(window, trim, -1),
        isHidden=not is_shown or atom("_NET_WM_STATE_HIDDEN") in states or len(desktops) > 1,
        owner=str(owner[0]) if owner else None,
        modal=atom("_NET_WM_STATE_MODAL") in states,
        toplevel=toplevel(window).id,
    )


def layout():
    stack = [window.id for window in root.query_tree().children]
    managed = list(values(root, "_NET_CLIENT_LIST"))
    found = []
    for id in dict.fromkeys(managed + stack):
        try:
            found.append(describe(screen.create_resource_object("window", id), id in managed))
        except error.XError:
            pass  # It has closed meanwhile.
    found = sorted((one for one in found if one and one["toplevel"] in stack), key=lambda one: -stack.index(one["toplevel"]))
    active, area = values(root, "_NET_ACTIVE_WINDOW"), values(root, "_NET_WORKAREA")
    manager = [screen.create_resource_object("window", id) for id in values(root, "_NET_SUPPORTING_WM_CHECK")]
    return dict(
        windows=found,
        active=str(active[0]) if active else None,
        manager=text(manager[0], "_NET_WM_NAME") if manager else "",
        workArea=dict(zip(("x", "y", "width", "height"), area)) if area else box(root),
    )


def ask_manager(id, message, first, second):
    data = (32, [first, second, 0, 0, 0])
    request = event.ClientMessage(window=int(id), client_type=atom(message), data=data)
    root.send_event(request, event_mask=X.SubstructureRedirectMask | X.SubstructureNotifyMask)
    screen.sync()


def activate(id):
    ask_manager(id, "_NET_ACTIVE_WINDOW", FROM_PAGER, X.CurrentTime)


def close(id):
    ask_manager(id, "_NET_CLOSE_WINDOW", X.CurrentTime, FROM_PAGER)


def rest(quiet, limit):
    """Waits until a sample of the screen's rows has stayed the same for `quiet` seconds."""
    size = root.get_geometry()
    began = changed = time.monotonic()
    last = None
    while time.monotonic() < min(changed + quiet, began + limit):
        rows = (root.get_image(0, y, size.width, 1, X.ZPixmap, 0xFFFFFF).data for y in range(0, size.height, 12))
        now = [zlib.crc32(row if isinstance(row, bytes) else row.encode()) for row in rows]
        if now != last:
            last, changed = now, time.monotonic()
        time.sleep(0.04)


serve(layout, activate, close, rest)
