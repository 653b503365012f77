# shellcheck shell=bash
# The account's own cache, for what an installed Berth unpacks and makes. Berth also runs without one.

_berth_caches=~/.cache
[[ ${XDG_CACHE_HOME-} != /* ]] || _berth_caches=$XDG_CACHE_HOME

# Code is run from it, so a folder that another account owns is left alone: under sudo, HOME may be the caller's.
_berth_find_cache() {
  _berth_cache=$_berth_caches/berth
  [[ -O $_berth_caches && -O $_berth_cache && -d $_berth_cache && ! -L $_berth_cache ]] || _berth_cache=
}

_berth_make_cache() {
  [[ -O ${_berth_caches%/*} ]] && mkdir -m 700 "$_berth_caches"
  [[ -O $_berth_caches ]] && mkdir -m 700 "$_berth_caches/berth"
  _berth_find_cache
  [[ -n $_berth_cache ]]
}

# Usage: _berth_prune KIND
# Keeps the newest three, and any that a process names: a node starts its supervisors from its own jar.
_berth_prune() (
  cd "$_berth_cache" || exit
  named=$(ps -Aww -o args= || tr '\0' ' ' < <(cat /proc/[0-9]*/cmdline))
  [[ -n $named ]] || exit
  # shellcheck disable=SC2012 # The names are Berth's own.
  ls -dt "$1".* | tail -n +4 | while read -r name; do
    [[ $named == *"/$name/"* ]] || rm -rf "$name"
  done
)

# Usage: _berth_cache_archives JARS
_berth_cache_archives() {
  _berth_make_cache && _berth_add_archives "$1" "$_berth_cache" && _berth_prune archives
}

# Usage: _berth_may_prepare [ARGUMENT...]
# Not in a job, which would be charged for it and wait for it; nor beside a node, which needs its cgroup to itself.
_berth_may_prepare() {
  [[ -z ${BERTH_JOB_ID-}${SLURM_JOB_ID-}${PBS_JOBID-} && " $* " != *" start "* ]]
}

# Usage: _berth_in_background COMMAND...
# It is no child of Java's, and holds none of the caller's pipes or locks.
_berth_in_background() (
  {
    trap '' HUP
    for descriptor in /dev/fd/*; do
      descriptor=${descriptor##*/}
      ((descriptor < 3)) || eval "exec $descriptor>&-"
    done
    cd / && umask 077
    "$@"
  } </dev/null &>/dev/null &
)
