"""Applications and files. Follows prelude.py."""

import stat

from gi.repository import Gio


def home():
    return os.path.expanduser("~")


def applications():
    return [
        dict(
            id=app.get_id()[: -len(".desktop")],
            name=app.get_name(),
            genericName=app.get_generic_name(),
            keywords=app.get_keywords() or [],
            command=(app.get_commandline() or "").split(),
            windowClass=app.get_startup_wm_class(),
            categories=[one for one in (app.get_categories() or "").split(";") if one],
            inMenu=app.should_show(),
        )
        for app in Gio.AppInfo.get_all()
        if not app.get_boolean("Terminal")
    ]


def handler(target):
    if target.startswith("/"):
        info = Gio.File.new_for_path(target).query_info("standard::content-type", Gio.FileQueryInfoFlags.NONE, None)
        app = Gio.AppInfo.get_default_for_type(info.get_content_type(), False)
    else:
        app = Gio.AppInfo.get_default_for_uri_scheme(target.split(":")[0])
    return app and app.get_id()[: -len(".desktop")]


def launch(id, target=None):
    os.environ.update(ACCESSIBILITY_ENABLED="1", GNOME_ACCESSIBILITY="1", QT_LINUX_ACCESSIBILITY_ALWAYS_ON="1")
    uris = [Gio.File.new_for_path(target).get_uri() if target.startswith("/") else target] if target else []
    sys.stdout = os.fdopen(os.dup(1), "w")
    leave_pipes()
    os.setsid()
    os.chdir(home())
    try:
        Gio.DesktopAppInfo.new(id + ".desktop").launch_uris(uris, None)
        # An application that is started over D-Bus has only been queued so far.
        Gio.bus_get_sync(Gio.BusType.SESSION).flush_sync()
    except Exception as problem:
        return str(problem)


def inspect(path):
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return dict(real=os.path.realpath(path))
    facts = dict(isFolder=stat.S_ISDIR(found.st_mode), size=found.st_size, modified=found.st_mtime_ns // 10**6)
    return dict(real=os.path.realpath(path), facts=facts)


def entries(path, most):
    try:
        names = os.listdir(path)
    except OSError as problem:
        return dict(reason=problem.strerror)
    return "too-many" if len(names) > most else dict(entries=[[one, inspect(os.path.join(path, one))] for one in names])


def content(path, most):
    """The server's /file would expand a "$" in the name."""
    try:
        if not os.path.isfile(path):
            return dict(reason="it is not an ordinary file")
        if os.path.getsize(path) > most:
            return dict(reason=f"it is larger than {most >> 20} MB")
        with open(path, "rb") as file:
            return dict(data=base64.b64encode(file.read()).decode())
    except OSError as problem:
        return dict(reason=problem.strerror)


serve(home, applications, handler, launch, inspect, entries, content)
