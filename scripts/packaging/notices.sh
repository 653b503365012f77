# shellcheck shell=bash disable=SC2154 # scripts/package sets the rest.
# The notices of what berth.jar holds: the libraries that Maven resolved, and the dashboard's.

heading() {
  printf '\n%s\n%s\n\n' "================================================================================" "$1"
}

# Usage: texts_in JAR
texts_in() {
  unzip -Z1 "$1" | grep -iE '(licen[cs]e|notice|third-party|copying)[^/]*$' | grep -v '\.class$' |
    while read -r name; do
      printf -- '--- %s\n\n' "$name"
      unzip -p "$1" "$name"
      echo
    done || true
}

write_notices() {
  local kept=scripts/packaging/licenses dashboard=io/berth/dashboard/licenses.txt repository
  local group artifact release licences url texts
  command -v unzip >/dev/null || _berth_missing "there is no unzip on the PATH." unzip unzip unzip
  unzip -p "$work/lib/berth.jar" "$dashboard" >"$work/dashboard.txt" ||
    fail "the build has no dashboard. Run scripts/build --force with Node.js 18 or later and npm."
  mvn --batch-mode --no-transfer-progress --activate-profiles product license:aggregate-add-third-party help:evaluate \
    "-Dlicense.outputDirectory=$work" "-Dlicense.fileTemplate=$PWD/scripts/packaging/libraries.ftl" \
    -Dexpression=settings.localRepository "-Doutput=$work/repository" >"$work/maven.log" 2>&1 ||
    fail "Maven could not list the libraries: $(grep -m 5 '^\[ERROR\]' "$work/maven.log")"
  repository=$(<"$work/repository")

  echo "Berth holds the software below. Where a library offers the Apache License among others, Berth takes that one."
  echo "Its text is at the end."
  while IFS='|' read -r group artifact release licences url; do
    heading "$group:$artifact $release"$'\n'"$licences"$'\n'"$url"
    [[ -f $repository/${group//.//}/$artifact/$release/$artifact-$release.jar ]] ||
      fail "there is no jar of $group:$artifact $release in $repository"
    texts=$(texts_in "$repository/${group//.//}/$artifact/$release/$artifact-$release.jar")
    if [[ -n $texts ]]; then
      echo "$texts"
    elif [[ -f $kept/$group.txt ]]; then
      cat "$kept/$group.txt"
    elif [[ $licences != *Apache* ]]; then
      fail "$group:$artifact is under \"$licences\", and its jar has no text of that. Put it in $kept/$group.txt."
    fi
  done <"$work/THIRD-PARTY.txt"
  heading "The dashboard's libraries and fonts"
  cat "$work/dashboard.txt"
  heading "The Apache License"
  cat "$kept/Apache-2.0.txt"
}
