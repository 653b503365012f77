# shellcheck shell=bash
# What the scripts know about the checkout and its prerequisites. Set _berth_scripts before sourcing it.

_berth_root=${_berth_scripts:?}/..
_berth_build=$_berth_root/target/berth

# shellcheck source=scripts/lib/missing.sh
source "$_berth_scripts/lib/missing.sh"

_berth_missing_jdk() {
  _berth_missing "$1; Berth needs a JDK of version 17 or later." openjdk-17-jdk-headless java-17-openjdk-devel \
    openjdk@17
}

_berth_find_java() {
  if [[ -n ${JAVA_HOME-} ]]; then
    _berth_java=$JAVA_HOME/bin/java
    [[ -x $_berth_java ]] || _berth_missing_jdk "JAVA_HOME is $JAVA_HOME, which has no bin/java"
  else
    _berth_java=$(command -v java) || _berth_missing_jdk "there is no java on the PATH"
  fi
}

_berth_require_build_tools() {
  local modules version
  _berth_find_java
  modules=$("$_berth_java" --list-modules 2>/dev/null)
  [[ $modules =~ java\.base@([0-9]+) ]] || _berth_missing_jdk "$_berth_java is too old"
  version=${BASH_REMATCH[1]}
  ((version >= 17)) || _berth_missing_jdk "$_berth_java is version $version"
  [[ $modules == *jdk.compiler@* ]] || _berth_missing_jdk "$_berth_java has no compiler"
  command -v mvn >/dev/null || _berth_missing "there is no mvn on the PATH; building Berth needs Maven 3.8 or later." \
    maven maven maven
}

# ESLint needs a later Node.js than the build does.
_berth_has_node_for_checks() {
  command -v npm >/dev/null && printf 'v20.19\n%s\n' "$(node --version)" | sort --version-sort --check=quiet
}

_berth_is_stale() {
  [[ -f $_berth_build/berth.jar && -f $_berth_build/begun ]] || return 0
  [[ -n $(find "$_berth_root"/{pom.xml,{modules/*,verticles}/{pom.xml,src/main}} \
    "$_berth_root"/web-ui/{pom.xml,package.json,package-lock.json,tsconfig.json,src,tools} \
    \( -path "*/modules/bench/*" -o -path "*/modules/testing/*" \) -prune -o \
    -newer "$_berth_build/begun" -print -quit) ]]
}
