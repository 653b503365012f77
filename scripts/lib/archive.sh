# shellcheck shell=bash
# Makes a class-data archive, which roughly halves the time that a node or a command takes to start.
# It fits one jar and one JDK build, and Java ignores it otherwise. Source checkout.sh first.

# Runs a throw-away node on free loopback ports, and notes the classes that it and a few commands load.
_berth_list_classes() {
  local home=$1 node tries
  local berth=(env -i "BERTH_HOME=$home" BERTH_GPUS=0 BERTH_PORTS_{GOSSIP,BUS,GRPC,METRICS}"=0"
    "${_berth_java:?}" -XX:TieredStopAtLevel=1 "-XX:DumpLoadedClassList=$home/%p.classes" -jar "${_berth_build:?}/berth.jar")
  "${berth[@]}" start &
  node=$!
  for ((tries = 0; tries < 600; tries++)); do
    if [[ -f $home/endpoint ]] || ! kill -0 "$node"; then
      break
    fi
    sleep 0.1
  done
  "${berth[@]}" submit --require 'ad.cpu_cores > 0' /bin/true
  "${berth[@]}" jobs --json
  "${berth[@]}" stop --now --kill || kill "$node"
  wait "$node"
}

_berth_make_archive() {
  local home
  home=$(mktemp -d) || return
  # Newer JDKs number the classes, and the numbers of several lists would clash.
  _berth_list_classes "$home" && sed 's/ id: .*//' "$home"/*.classes | awk '!seen[$0]++' >"$home/all" &&
    "$_berth_java" -Xshare:dump -XX:+UseSerialGC "-XX:SharedClassListFile=$home/all" \
      "-XX:SharedArchiveFile=$_berth_build/draft.jsa" -cp "$_berth_build/berth.jar" &&
    mv -f "$_berth_build/draft.jsa" "$_berth_build/berth.jsa"
  rm -rf "$home"
}
