# shellcheck shell=bash disable=SC2154 # scripts/package sets _berth_payload_line and _berth_payload_sum.
# The single file. A tar archive of the small jar and the class lists follows this script, and then berth.jar, so the
# whole is a jar too. It runs as one until it has been copied to the cache, where replacing it disturbs no node.

_berth_self=${BASH_SOURCE[0]}
[[ $_berth_self == /* ]] || _berth_self=$PWD/$_berth_self
_berth_release=program.${_berth_payload_sum/ /-}

_berth_is_unpacked() {
  [[ -n $_berth_cache && -f $_berth_cache/$_berth_release/berth.jar ]]
}

# The sum catches a file that is cut short, or was replaced just now. Of several that unpack at once, one's rename succeeds.
_berth_unpack() (
  umask 077
  _berth_make_cache || exit
  _berth_is_unpacked && exit
  find "$_berth_cache"/unpacking.* -prune -mmin +10 -exec rm -rf {} +
  draft=$(mktemp -d "$_berth_cache/unpacking.XXXXXX") || exit
  trap 'rm -rf "$draft"' EXIT
  copy=$draft/$_berth_release
  mkdir "$copy" && cat "$_berth_self" >"$copy/berth.jar" &&
    [[ $(tail -n "+$_berth_payload_line" "$copy/berth.jar" | cksum) == "$_berth_payload_sum" ]] &&
    tail -n "+$_berth_payload_line" "$copy/berth.jar" | (cd "$copy" && tar -xof -) &&
    mv "$copy" "$_berth_cache" && _berth_prune program
)

_berth_prepare() {
  _berth_unpack
  _berth_find_cache
  _berth_is_unpacked && _berth_cache_archives "$_berth_cache/$_berth_release"
}

_berth_find_cache
# Java takes a colon or an exclamation mark in a jar's path for a separator.
if ! _berth_is_unpacked && { _berth_is_node "$@" || [[ $_berth_self == *[:!]* ]]; }; then
  _berth_unpack &>/dev/null
  _berth_find_cache
fi
_berth_jars=$_berth_self
! _berth_is_unpacked || _berth_jars=$_berth_cache/$_berth_release

_berth_add_callers_javas
_berth_choose_java "$_berth_jars" "$_berth_cache"
if [[ -z $_berth_archives ]] && _berth_may_prepare "$@"; then
  _berth_in_background _berth_prepare
fi
_berth_launch "$_berth_jars" "$_berth_archives" "$@"
