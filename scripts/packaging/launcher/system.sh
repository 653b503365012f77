# shellcheck shell=bash disable=SC2154 # cache.sh and java.sh set the rest.
# /usr/bin/berth of the packages. Their scripts run it as /usr/share/berth/make-archives.

_berth_self=/usr/bin/berth
_berth_jars=/usr/share/berth
_berth_shared_cache=/var/cache/berth

# The system's Java comes first, since the shared archives fit it and a user's conda environment may bring an old one.
_berth_javas=(/usr/bin/java /usr/lib/jvm/*/bin/java)
[[ -x /usr/bin/java && -z ${JAVA_HOME-} ]] || _berth_add_callers_javas

if [[ ${0##*/} == make-archives ]]; then
  umask 022
  _berth_choose_java "$_berth_jars" "$_berth_shared_cache"
  [[ -z $_berth_archives ]] || exit 0
  mkdir -p "$_berth_shared_cache" && rm -rf "$_berth_shared_cache"/{making,archives.*} &&
    _berth_add_archives "$_berth_jars" "$_berth_shared_cache"
  exit
fi

_berth_find_cache
_berth_choose_java "$_berth_jars" "$_berth_shared_cache" "$_berth_cache"
if [[ -z $_berth_archives ]] && _berth_may_prepare "$@"; then
  _berth_in_background _berth_cache_archives "$_berth_jars"
fi
_berth_launch "$_berth_jars" "$_berth_archives" "$@"
