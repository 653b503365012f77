# shellcheck shell=sh disable=SC2154
# What an SSH pool does on a host. SshHost appends the pool's directory, as $pool, and a call of one function.

answer() { printf '\nberth-answer: %s\n' "$*"; }

# JAR REMOVE_OTHERS
prepare() {
  (umask 077 && mkdir -p "$pool") && cd "$pool" || exit
  if [ -z "$(find . -prune -user "$(id -u)")" ]; then
    echo "$pool belongs to another account, which could replace Berth's jar there" >&2
    exit 1
  fi
  if [ "$2" = true ]; then
    for copy in berth-*.jar*; do [ "$copy" = "$1" ] || rm -f "$copy"; done
  fi
  if [ -f "$1" ]; then answer present; else answer missing; fi
}

# NAME. A pid may have gone to another process since, but only the pilot's arguments name its directory.
has_pid() {
  if [ -d /proc/self ]; then tr '\0' ' ' <"/proc/$pid/cmdline"; else ps -ww -o args= -p "$pid"; fi 2>/dev/null |
    grep -qF "/$1/"
}

# NAME. Sets $pid. A process has no arguments for a moment while it changes programs.
runs() {
  pid=$(cat "$pool/$1/pid" 2>/dev/null) && kill -0 "$pid" 2>/dev/null && { has_pid "$1" || { sleep 1 && has_pid "$1"; }; }
}

# NAME
look() {
  if runs "$1"; then answer running "$pid"; else answer ended; fi
}

# NAME. The caller defines `ticket` and `script`, which print them.
start() {
  own=$pool/$1
  if ! (umask 077 && mkdir -p "$own" && ticket >"$own/ticket" && script >"$own/pilot.sh" && chmod 700 "$own/pilot.sh"); then
    answer ended
    echo "its files cannot be written in $own"
    rm -rf "$own"
    return
  fi
  detach=$(command -v setsid || echo nohup)
  "$detach" "$own/pilot.sh" >>"$own/pilot.log" 2>&1 &
  echo $! >"$own/pid" || kill $!
  # Long enough to find that the host has no Java, while another host can still be tried.
  sleep 1
  if runs "$1"; then answer running "$pid"; else bury "$1"; fi
}

# NAME. KILL is for a pilot that has not heeded TERM for two minutes.
cancel() {
  if runs "$1"; then
    asked=$pool/$1/cancelled
    if [ -n "$(find "$asked" -mmin +2 2>/dev/null)" ]; then kill -KILL "$pid"; else kill "$pid"; fi
    [ -e "$asked" ] || touch "$asked"
  fi
  answer cancelled
}

# NAME
bury() {
  answer ended
  tail -c 4096 "$pool/$1/pilot.log" 2>/dev/null
  rm -rf "${pool:?}/${1:?}"
}
