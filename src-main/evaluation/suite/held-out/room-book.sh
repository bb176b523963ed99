# A text-mode program, which has no accessibility tree in xterm. Its second and fifth saves fail.
cd "$(dirname "$0")" || exit
trap '' INT

add() {
  read -rp 'Room (Oak, Elm or Ash): ' room
  read -rp 'Day (Mon to Fri): ' day
  read -rp 'Hour (8 to 17): ' hour
  read -rp 'For: ' team
  room=${room,,} day=${day,,}
  if ! [[ $room =~ ^(oak|elm|ash)$ && $day =~ ^(mon|tue|wed|thu|fri)$ && $hour =~ ^(8|9|1[0-7])$ && $team ]]; then
    echo 'NOT SAVED: the room, day, hour or name is not valid.'
    return
  fi
  case $(wc -l <tries) in
    1 | 4) echo 'NOT SAVED: the book is in use at another desk.' ;;
    *) printf '%s\n' "${room^} ${day^} $hour $team" >>bookings && echo 'Saved.' ;;
  esac
  echo >>tries
}

remove() {
  read -rp 'Number of the booking: ' number
  if [[ $number =~ ^[1-9][0-9]{0,3}$ ]] && ((number <= $(wc -l <bookings))); then
    sed -i "${number}d" bookings && echo 'Removed.'
  else
    echo 'There is no such booking.'
  fi
}

echo 'ROOM BOOK'
while echo && read -rp '[A]dd  [L]ist  [R]emove  [Q]uit, then Enter: ' choice; do
  case ${choice,,} in
    a | add) add ;;
    l | list) cat -n bookings ;;
    r | remove) remove ;;
    q | quit) exit ;;
    *) echo 'That is not a choice.' ;;
  esac
done
