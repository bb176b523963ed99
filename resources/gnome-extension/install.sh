#!/bin/sh
# Installs OSCAR's GNOME Shell extension for this user, and switches it on. It needs no root.
set -eu
uuid=oscar@oscar.local
source=$(dirname "$0")
target=${XDG_DATA_HOME:-$HOME/.local/share}/gnome-shell/extensions/$uuid

major=$(gnome-shell --version 2>/dev/null | sed -n 's/^GNOME Shell \([0-9]*\).*/\1/p')
if [ "${major:-0}" -lt 42 ]; then
  echo "The extension needs GNOME Shell 42 or later, which is not installed here." >&2
  exit 2
fi

mkdir -p "$target"
cp "$source"/*.js "$source/metadata.json" "$target"
if [ "$major" -lt 45 ]; then cp "$source/extension-42.js" "$target/extension.js"; fi
rm "$target/extension-42.js"

# `gnome-extensions enable` refuses an extension that the running shell has not seen yet.
others() { gsettings get org.gnome.shell "$1" | sed "s/^@as //; s/'$uuid', //; s/, '$uuid'//; s/'$uuid'//"; }
gsettings set org.gnome.shell disabled-extensions "$(others disabled-extensions)"
gsettings set org.gnome.shell enabled-extensions "$(others enabled-extensions | sed "s/']\$/', ]/; s/]\$/'$uuid']/")"

echo "The extension is in $target."
if [ "$(gsettings get org.gnome.shell disable-user-extensions)" = true ]; then
  echo "All extensions are switched off. To switch them on: gsettings set org.gnome.shell disable-user-extensions false"
fi
echo "Log out and in again, so that GNOME loads it."
