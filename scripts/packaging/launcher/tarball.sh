# shellcheck shell=bash disable=SC2154 # cache.sh and java.sh set the rest.
# bin/berth of the tarball, which runs on the Java beside it and no other.

_berth_self=${BASH_SOURCE[0]}
[[ ! -L $_berth_self ]] || _berth_self=$(readlink -f "$_berth_self")
[[ $_berth_self == /* ]] || _berth_self=$PWD/$_berth_self
_berth_top=${_berth_self%/*}/..

if [[ ! -x $_berth_top/runtime/bin/java ]]; then
  echo "berth: $_berth_self has no runtime beside it. Leave it in its unpacked folder, and link to it." >&2
  exit 1
fi

_berth_javas=("$_berth_top/runtime/bin/java")
_berth_find_cache
_berth_choose_java "$_berth_top/lib" "$_berth_cache"
if [[ -z $_berth_archives ]] && _berth_may_prepare "$@"; then
  _berth_in_background _berth_cache_archives "$_berth_top/lib"
fi
_berth_launch "$_berth_top/lib" "$_berth_archives" "$@"
