# Keeps a private X desktop (Xvfb, Openbox, and a D-Bus with AT-SPI) until its standard input closes, which also
# happens when whoever started it is killed. Prints the variables that lead to the desktop, then an empty line.
#
#   bash desktop.sh WIDTHxHEIGHT SECONDS_FOR_APPLICATIONS_TO_QUIT [FOLDER_TO_LOCK]
set -euo pipefail
screen=$1 patience=$2
if [[ ${3:-} ]]; then
  exec 9<"$3"
  flock -w 30 9 || { echo 'The last one has not ended yet.' >&2; exit 2; }
fi

unset DISPLAY XAUTHORITY WAYLAND_DISPLAY WAYLAND_SOCKET AT_SPI_BUS_ADDRESS SESSION_MANAGER
# A socket's path must be short, and a D-Bus address plain.
[[ ${XDG_RUNTIME_DIR:-} =~ ^[[:alnum:]/._-]{1,60}$ && -w $XDG_RUNTIME_DIR ]] && parent=$XDG_RUNTIME_DIR || parent=/tmp
run=$(mktemp -d -p "$parent" oscar.XXXXXX)
vars=(XDG_RUNTIME_DIR="$run" XAUTHORITY="$run/xauth" DBUS_SESSION_BUS_ADDRESS="unix:path=$run/bus"
  XDG_SESSION_TYPE=x11 ACCESSIBILITY_ENABLED=1 SAL_USE_VCLPLUGIN=gtk3)
# Some applications find their running instance there.
[[ ${TMPDIR:-} ]] || { mkdir "$run/t" && vars+=(TMPDIR="$run/t"); }

having() { grep -lszxF "$1" /proc/[0-9]*/environ | cut -d/ -f3; }

# However a process detached itself, it has inherited the runtime folder, or descends from one that has. Prints
# "PID RANK KIND", where the rank is `first` unless its parent is listed too.
members() {
  cat /proc/[0-9]*/stat 2>/dev/null |
    awk -v marked="$(having "XDG_RUNTIME_DIR=$run" | xargs) $1" -v services="$(having "DESKTOP_SERVICE=$run" | xargs)" '
      { pid = $1; sub(/.*\) /, ""); if ($1 != "Z") { parent[pid] = $2; session[pid] = $4 } }
      function gather(list, set,   pids, each, grew) {
        split(list, pids, " ")
        for (each in pids) if (pids[each] in parent) set[pids[each]]
        do {
          grew = 0
          for (each in parent)
            if (!(each in set) && (parent[each] in set || session[each] in set)) { set[each]; grew = 1 }
        } while (grew)
      }
      END {
        gather(marked, all); gather(services, service)
        for (pid in all) print pid, (parent[pid] in all ? "child" : "first"), (pid in service ? "service" : "application")
      }'
}

# Signals each process of a kind once, parents first: a browser needs its helpers to save its cookies.
known=
dismiss() {
  local signal=$1 wanted=$2 deadline=$((SECONDS + $3)) told=' ' left pid rank kind
  while :; do
    left=$(members "$known")
    known=$(cut -d' ' -f1 <<<"$left" | xargs)
    left=$(grep -E "$wanted" <<<"$left") && ((SECONDS <= deadline)) || return 0
    while read -r pid rank kind; do
      [[ $signal == KILL || ($rank == first && $told != *" $pid "*) ]] || continue
      kill "-$signal" "$pid" 2>/dev/null
      told+="$pid "
    done <<<"$left"
    sleep 0.05
  done
}

finish() {
  set +e
  trap '' INT TERM HUP PIPE
  # An application that loses its display or its bus ends without saving.
  dismiss TERM application "$patience"
  dismiss TERM . 2
  dismiss KILL . 5
  rm -rf --one-file-system "$run" 2>/dev/null
}
trap finish EXIT
trap exit INT TERM HUP PIPE

service() { setsid -f env "${vars[@]}" DESKTOP_SERVICE="$run" "$@" </dev/null >/dev/null 2>&1 9<&-; }
await() {
  for _ in {1..600}; do "${@:2}" && return; sleep 0.05; done
  echo "$1 did not start." >&2
  exit 2
}
has_window_manager() { env "${vars[@]}" xprop -root _NET_SUPPORTING_WM_CHECK 2>/dev/null | grep -q 'window id'; }

# Xvfb picks a free display number, so the cookie is listed under a placeholder first.
cookie=$(mcookie)
xauth -q -f "$run/xauth" <<<"add :0 . $cookie" 2>/dev/null
service Xvfb -displayfd 3 -auth "$run/xauth" -screen 0 "${screen}x24" -nolisten tcp -noreset 3>"$run/display"
await Xvfb test -s "$run/display"
display=:$(<"$run/display")
xauth -q -f "$run/xauth" <<<"add $display . $cookie"
vars+=(DISPLAY="$display")

service dbus-daemon --session --nofork --address="unix:path=$run/bus"
await D-Bus test -S "$run/bus"
# Where it is elsewhere, the bus starts it on first use.
service /usr/libexec/at-spi-bus-launcher --launch-immediately
service openbox
await Openbox has_window_manager

printf '%s\n' "${vars[@]}" ''
while read -r _; do :; done
