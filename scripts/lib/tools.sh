# shellcheck shell=bash
# Builds and runs modules/bench, which is not part of the product. Source checkout.sh first.

_berth_tools=${_berth_root:?}/modules/bench/target/tools

_berth_tools_are_stale() {
  [[ -f $_berth_tools/classpath && -f $_berth_tools/begun ]] || return 0
  [[ -n $(find "$_berth_root"/{pom.xml,modules/{api,config,scheduling,bench}/{pom.xml,src/main}} \
    -newer "$_berth_tools/begun" -print -quit) ]]
}

_berth_compile_tools() (
  _berth_require_build_tools
  cd "$_berth_root" && mkdir -p "$_berth_tools" || exit 1

  # Of several commands that find the build stale, one builds and the others wait.
  if command -v flock >/dev/null; then
    exec 9>"$_berth_tools/lock"
    flock --wait 1800 9 || exit 1
  fi
  _berth_tools_are_stale || exit 0

  echo "${0##*/}: building" >&2
  touch "$_berth_tools/beginning"
  if ! mvn --batch-mode --no-transfer-progress --activate-profiles tools --projects modules/bench --also-make \
    compile >"$_berth_tools/build.log" 2>&1 9>&-; then
    grep -m 20 '^\[ERROR\]' "$_berth_tools/build.log" >&2 || tail -n 20 "$_berth_tools/build.log" >&2
    echo "${0##*/}: the build failed; all of its output is in modules/bench/target/tools/build.log" >&2
    exit 1
  fi
  mv "$_berth_tools/beginning" "$_berth_tools/begun"
)

# Usage: _berth_run_tool [JAVA_OPTION...] CLASS [ARGUMENT...]
_berth_run_tool() {
  _berth_find_java
  if _berth_tools_are_stale; then
    _berth_compile_tools </dev/null || exit 1
  fi
  exec "${_berth_java:?}" -Dsun.misc.unsafe.memory.access=allow \
    -cp "$_berth_tools/classes:$(<"$_berth_tools/classpath")" "$@"
}
