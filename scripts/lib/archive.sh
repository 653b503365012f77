# shellcheck shell=bash
# Makes a class-data archive for each jar, which roughly halves the time that a node or a command takes to start.
# An archive fits one jar and one JDK build, and Java ignores it otherwise. Source checkout.sh and launch.sh first.

# Usage: _berth_trace JAR HOME
# Sets the caller's array `berth` to a command that runs that jar and lists, beside HOME, the classes that it loads.
_berth_trace() {
  berth=(env -i "BERTH_HOME=$2" BERTH_GPUS=0 BERTH_TLS_ENABLED=true BERTH_PORTS_{GOSSIP,BUS,GRPC,METRICS}"=0"
    "${_berth_java:?}" -XX:TieredStopAtLevel=1 "-XX:DumpLoadedClassList=${2%/*}/%p.$1" -jar "${_berth_build:?}/$1.jar")
}

_berth_rehearse_local_commands() {
  local berth
  _berth_trace command "$1/node"
  "${berth[@]}" submit --require 'ad.cpu_cores > 0' /bin/echo hello
  "${berth[@]}" submit --hold --array 0-1 /bin/echo hello
  "${berth[@]}" why 2
  "${berth[@]}" jobs
  "${berth[@]}" cancel 2
  # On a node that can start nothing, `run` would wait for ever.
  "${berth[@]}" wait --timeout 20s 1 && "${berth[@]}" run --walltime 1m /bin/echo hello
  "${berth[@]}" status 1
  "${berth[@]}" logs 1
}

_berth_rehearse_remote_commands() {
  local berth token
  _berth_trace command "$1/node"
  token=$("${berth[@]}" token create ada) || return
  _berth_trace command "$1/laptop"
  "${berth[@]}" login "127.0.0.1:$(sed -n 's/^grpc_port=//p' "$1/node/endpoint")" <<<"$token" || return
  "${berth[@]}" jobs --json --state queued,completed
  "${berth[@]}" nodes
  "${berth[@]}" gpus
  "${berth[@]}" --help
}

# Runs a throw-away node on free loopback ports, and the common commands against it.
_berth_rehearse() {
  local berth node remote tries
  _berth_trace berth "$1/node"
  "${berth[@]}" start &
  node=$!
  for ((tries = 0; tries < 600; tries++)); do
    if [[ -f $1/node/endpoint ]] || ! kill -0 "$node"; then
      break
    fi
    sleep 0.1
  done
  _berth_rehearse_remote_commands "$1" &
  remote=$!
  _berth_rehearse_local_commands "$1"
  wait "$remote"
  _berth_trace command "$1/node"
  "${berth[@]}" stop --now --kill || kill "$node"
  wait "$node"
}

# Usage: _berth_merge_lists JAR FOLDER_OF_LISTS
# The list is kept, since an installed Berth makes its archives from it.
_berth_merge_lists() {
  # Newer JDKs number the classes, and the numbers of several lists would clash.
  sed 's/ id: .*//' "$2"/*."$1" | awk '!seen[$0]++' >"$_berth_build/$1.classes"
}

_berth_make_archives() {
  local folder
  folder=$(mktemp -d) || return
  _berth_rehearse "$folder" && _berth_merge_lists command "$folder" && _berth_merge_lists berth "$folder" &&
    _berth_dump "$_berth_build" "$_berth_build"
  rm -rf "$folder"
}
