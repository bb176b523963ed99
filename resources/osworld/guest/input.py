"""Input through XTEST. PyAutoGUI drops what is not ASCII, and types ">" for "<". Follows prelude.py."""

import select

from Xlib import X, Xatom, display
from Xlib.ext.xtest import fake_input
from Xlib.protocol import event

screen = display.Display()
root = screen.screen().root
atom = screen.get_atom
SHIFT, CONTROL = 0xFFE1, 0xFFE3
OTHER_GROUP = 0x6000
TEXT_TARGETS = [atom(name) for name in ("UTF8_STRING", "text/plain;charset=utf-8", "TEXT", "text/plain")]
CHUNK = 100_000


def keys_for(keysym):
    """The keys to hold for it, or None when the layout lacks it."""
    for code, level in screen.keysym_to_keycodes(keysym):
        # Keycode 94 is the key beside the left Shift, which not every keyboard's table agrees on.
        if level < 2 and code != 94:
            return [screen.keysym_to_keycode(SHIFT)] * level + [code]
    return None


def send(kind, detail=0, **place):
    fake_input(screen, kind, detail, **place)
    screen.sync()


def strike(codes):
    for code in codes:
        send(X.KeyPress, code)
    for code in reversed(codes):
        send(X.KeyRelease, code)


def press(keysyms):
    keys = [keys_for(keysym) for keysym in keysyms]
    if all(keys):
        strike(list(dict.fromkeys(sum(keys, []))))
    return all(keys)


def point(steps, holding):
    codes = [screen.keysym_to_keycode(keysym) for keysym in holding]
    for code in codes:
        send(X.KeyPress, code)
    for step, *numbers in steps:
        if step == "move":
            send(X.MotionNotify, x=numbers[0], y=numbers[1])
        elif step == "wait":
            time.sleep(numbers[0] / 1000)
        else:
            send(X.ButtonPress if step == "down" else X.ButtonRelease, numbers[0])
    for code in reversed(codes):
        send(X.KeyRelease, code)
    return True


def release():
    down, mask = screen.query_keymap(), root.query_pointer().mask
    for code in range(8, 256):
        if down[code // 8] >> code % 8 & 1:
            send(X.KeyRelease, code)
    for button in (1, 2, 3):
        if mask & X.Button1Mask << button - 1:
            send(X.ButtonRelease, button)
    return True


class Clipboard:
    def __init__(self):
        self.screen = display.Display()
        self.window = self.screen.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)

    def next_event(self, seconds):
        deadline = None if seconds is None else time.monotonic() + seconds
        while not self.screen.pending_events():
            left = None if deadline is None else deadline - time.monotonic()
            if left is not None and left <= 0:
                return None
            select.select([self.screen], [], [], left)
        return self.screen.next_event()

    def read(self):
        self.window.convert_selection(atom("CLIPBOARD"), TEXT_TARGETS[0], Xatom.SECONDARY, X.CurrentTime)
        found = self.next_event(1) and self.window.get_full_property(Xatom.SECONDARY, X.AnyPropertyType)
        return bytes(found.value) if found and found.format == 8 else None

    def own(self, data):
        self.data = data
        self.window.set_selection_owner(atom("CLIPBOARD"), X.CurrentTime)
        self.screen.sync()

    def serve(self, seconds, once=False):
        """Answers until nobody has asked for that long. Tells whether the text was taken."""
        is_taken = False
        while not (once and is_taken):
            asked = self.next_event(seconds)
            if not asked or asked.type == X.SelectionClear:
                break
            if asked.type == X.SelectionRequest:
                is_taken = self.answer(asked) or is_taken
        return is_taken

    def answer(self, asked):
        place, is_text = asked.property or asked.target, asked.target in TEXT_TARGETS
        if asked.target == atom("TARGETS"):
            asked.requestor.change_property(place, Xatom.ATOM, 32, [asked.target, *TEXT_TARGETS])
        elif is_text:
            kind = TEXT_TARGETS[0] if asked.target == atom("TEXT") else asked.target
            for at in range(0, len(self.data) or 1, CHUNK):
                mode = X.PropModeAppend if at else X.PropModeReplace
                asked.requestor.change_property(place, kind, 8, self.data[at : at + CHUNK], mode)
        else:
            place = X.NONE
        same = {name: getattr(asked, name) for name in ("time", "requestor", "selection", "target")}
        asked.requestor.send_event(event.SelectionNotify(property=place, **same))
        self.screen.flush()
        return is_text


def paste(text, is_terminal):
    clipboard = Clipboard()
    earlier = clipboard.read()
    clipboard.own(text.encode())
    clipboard.serve(0.15)  # A clipboard manager takes its copy at once.
    press([CONTROL, *[SHIFT] * is_terminal, ord("v")])
    is_taken = clipboard.serve(5, once=True)
    clipboard.serve(0.25)
    if earlier is not None:
        give_back(earlier)
    return is_taken


def give_back(data):
    """A clipboard lasts only as long as its owner, so a child keeps it until something else is copied."""
    owned, tell = os.pipe()
    if os.fork() == 0:
        try:
            leave_pipes()
            keeper = Clipboard()
            keeper.own(data)
            os.close(tell)
            keeper.serve(None)
        finally:
            os._exit(0)
    os.close(tell)
    os.read(owned, 1)


def write(text, may_key, is_terminal):
    keys = [keys_for(ord(character)) for character in text] if may_key else [None]
    if not all(keys) or root.query_pointer().mask & (X.LockMask | OTHER_GROUP):
        return paste(text, is_terminal)
    for codes in keys:
        strike(codes)
        time.sleep(0.004)
    return True


serve(press, point, write, release)
