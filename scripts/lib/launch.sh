# shellcheck shell=bash
# How Java runs Berth. scripts/berth sources this file, and scripts/package copies it into the launchers that it ships.

# The two access options keep Java 24 and later from warning about JNA, Netty, protobuf and Hazelcast.
_berth_common_options=(-XX:+UseSerialGC -XX:-UsePerfData -XX:+UnlockDiagnosticVMOptions
  --enable-native-access=ALL-UNNAMED -Dsun.misc.unsafe.memory.access=allow)

# A node runs for weeks and wants the full compiler.
_berth_node_options=(
  # How nodes on one machine find each other. It must come first.
  -Dberth.node=true
  "${_berth_common_options[@]}"
  # By default a long queue would get as much heap again for its garbage.
  -Xms32m -XX:MaxNewSize=32m -XX:MinHeapFreeRatio=25 -XX:+ExitOnOutOfMemoryError
  # Or the JVM wakes four times a second to look for unused locks.
  -XX:GuaranteedSafepointInterval=10000 -XX:AsyncDeflationInterval=10000
  # With 1, the default on two cores, Hazelcast starts a thread for every callback.
  -Djava.util.concurrent.ForkJoinPool.common.parallelism=2
)

# Every other command wants to start fast.
_berth_command_options=(
  "${_berth_common_options[@]}"
  # Most of what a command would compile at the default thresholds, it never runs again.
  -XX:TieredStopAtLevel=1 -XX:Tier3InvocationThreshold=1000 -XX:Tier3MinInvocationThreshold=500
  # It loads nothing but Berth's own jar, and would verify picocli again at every start, archive or not.
  -XX:-BytecodeVerificationRemote
)

# Java 17 cannot name a non-ASCII file under LC_ALL=C.
_berth_utf8=C.UTF-8
[[ $OSTYPE != darwin* ]] || _berth_utf8=en_US.UTF-8

_berth_is_node() {
  while [[ $1 == --* ]]; do
    [[ $1 == --config ]] && shift
    shift || return
  done
  [[ $1 == start && " $* " != *" --detach "* && " $* " != *" --help "* ]]
}

# Usage: _berth_dump JARS ARCHIVES
# Makes a class-data archive for each jar in the first folder, from the list of classes beside it.
_berth_dump() {
  local program
  for program in command berth; do
    env "LC_ALL=$_berth_utf8" "${_berth_java:?}" -Xshare:dump -XX:+UseSerialGC -XX:-UsePerfData \
      "-XX:SharedClassListFile=$1/$program.classes" "-XX:SharedArchiveFile=$2/draft.jsa" -cp "$1/$program.jar" &&
      mv -f "$2/draft.jsa" "$2/$program.jsa" || return
  done
}

# Usage: _berth_launch JARS ARCHIVES [ARGUMENT...]
# JARS is a folder, or one jar. ARCHIVES is a folder, or empty.
_berth_launch() {
  local _berth_jar=$1 _berth_archives=$2 _berth_program=command _berth_locale="unset"
  local -a _berth_options _berth_operator_options
  shift 2

  if _berth_is_node "$@"; then
    _berth_options=("${_berth_node_options[@]}")
    [[ -z $BERTH_JAVA_OPTIONS ]] || read -rd '' -a _berth_operator_options <<<"$BERTH_JAVA_OPTIONS"
  else
    _berth_options=("${_berth_command_options[@]}")
  fi

  # The small jar opens sooner, and has every command but these. The other has them all, so a chance match is harmless.
  if [[ " $* " =~ " "(start|setup|invite|hardware|doctor|backup|restore|completion|pilot)" " || ! -f $_berth_jar/command.jar ]]; then
    _berth_program=berth
  fi
  [[ -f $_berth_jar ]] || _berth_jar+=/$_berth_program.jar

  if [[ -n $_berth_archives && -f $_berth_archives/$_berth_program.jsa ]]; then
    _berth_options+=("-XX:SharedArchiveFile=$_berth_archives/$_berth_program.jsa" '-Xlog:cds*=off'
      -XX:ArchiveRelocationMode=0)
  fi

  # Berth gives the caller's own value back to the job.
  [[ -z ${LC_ALL+set} ]] || _berth_locale="set:$LC_ALL"

  exec env "LC_ALL=$_berth_utf8" "${_berth_java:?}" "${_berth_options[@]}" \
    "-Dberth.launcher=${_berth_self:?}" "-Dberth.caller.LC_ALL=$_berth_locale" \
    "${_berth_operator_options[@]}" -jar "$_berth_jar" "$@"
}
