"""The few calls of PyAutoGUI that OSWorld's tasks set themselves up with, done by xdotool. Debian lacks the library."""

import subprocess
import time

PAUSE = 0.1
_KEYSYMS = {
    "esc": "Escape", "escape": "Escape", "enter": "Return", "return": "Return", "tab": "Tab", "space": "space",
    "backspace": "BackSpace", "delete": "Delete", "up": "Up", "down": "Down", "left": "Left", "right": "Right",
    "home": "Home", "end": "End", "pageup": "Prior", "pagedown": "Next",
    "ctrl": "ctrl", "alt": "alt", "shift": "shift", "win": "super",
    **{f"f{number}": f"F{number}" for number in range(1, 13)},
}


def _xdotool(*words):
    subprocess.run(["xdotool", *map(str, words)], check=True)
    time.sleep(PAUSE)


def _keysym(key):
    return hex(ord(key)) if len(key) == 1 else _KEYSYMS[key.lower()]


def moveTo(x, y):
    _xdotool("mousemove", x, y)


def click(x, y):
    _xdotool("mousemove", x, y, "click", 1)


def press(key, presses=1, interval=0.0):
    for _ in range(presses):
        _xdotool("key", _keysym(key))
        time.sleep(interval)


def hotkey(*keys):
    keys = keys[0] if isinstance(keys[0], (list, tuple)) else keys
    _xdotool("key", "+".join(map(_keysym, keys)))


def write(text, interval=0.012):
    _xdotool("type", "--delay", round(interval * 1000), "--", text)


typewrite = write
