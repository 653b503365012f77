# shellcheck shell=bash
# Chooses an installed Berth's Java, and finds and makes the class-data archives that halve the time a command takes to start.
# A set of archives is a folder, with a link to the Java and to the jar that it fits, and a file of the same age as each.

_berth_javas=()

_berth_add_callers_javas() {
  local java
  for java in "${JAVA_HOME:+$JAVA_HOME/bin/java}" "$(type -P java)"; do
    [[ $java == /* ]] || java=$PWD/$java
    _berth_javas+=("$java")
  done
}

# Usage: _berth_recorded LINK FILE
_berth_recorded() {
  [[ $1 -ef $2 && -f $1.age && ! $1.age -nt $2 && ! $1.age -ot $2 ]]
}

# Usage: _berth_choose_java JARS [CACHE...]
# Takes the first of _berth_javas that is new enough. One that has archives is known to be, and costs no process.
_berth_choose_java() {
  local jars=$1 cache problem="there is none in JAVA_HOME or on the PATH" version='version "(1\.)?([0-9]+)'
  shift
  for _berth_java in "${_berth_javas[@]}"; do
    [[ -f $_berth_java && -x $_berth_java ]] || continue
    for cache; do
      [[ -n $cache ]] || continue
      for _berth_archives in "$cache"/archives.*; do
        _berth_recorded "$_berth_archives/java" "$_berth_java" &&
          _berth_recorded "$_berth_archives/jar" "$jars/berth.jar" && return
      done
    done
    _berth_archives=
    # This option starts no JVM.
    if [[ $("$_berth_java" -fullversion 2>&1) =~ $version ]]; then
      ((BASH_REMATCH[2] < 17)) || return 0
      problem="$_berth_java is version ${BASH_REMATCH[2]}"
    else
      problem="$_berth_java does not run"
    fi
  done
  _berth_missing "Java 17 or later is needed, but $problem. Set JAVA_HOME to one, or install one:" \
    openjdk-17-jre-headless java-17-openjdk-headless openjdk@17
}

# Usage: _berth_add_archives JARS CACHE
# One process at a time does it. One that fails or is killed leaves its folder, which holds others off for ten minutes.
_berth_add_archives() {
  local draft=$2/making
  find "$draft" -prune -mmin +10 -exec rm -rf {} + 2>/dev/null
  mkdir "$draft" || return
  if ln -s "$_berth_java" "$draft/java" && touch -r "$_berth_java" "$draft/java.age" &&
    ln -s "$1/berth.jar" "$draft/jar" && touch -r "$1/berth.jar" "$draft/jar.age" && _berth_dump "$1" "$draft"; then
    mv "$draft" "$2/archives.$$.$RANDOM"
  else
    rm -f "$draft"/*
    return 1
  fi
}
