# shellcheck shell=bash disable=SC2154 # scripts/package sets the rest.
# The tarball's Java.

# Too slow to find at each run: jdeps --multi-release 17 --ignore-missing-deps --print-module-deps target/berth/berth.jar
runtime_modules=java.base,java.compiler,java.desktop,java.net.http,java.scripting,java.sql
runtime_modules+=,jdk.jfr,jdk.management,jdk.net,jdk.security.auth,jdk.unsupported
# What is loaded by name, which jdeps cannot see: elliptic curves, other encodings, and zip files as file systems.
runtime_modules+=,jdk.crypto.ec,jdk.charsets,jdk.zipfs

# Usage: borrowed_libraries JAVA_HOME
# Those besides glibc's that the JVM takes from the system. A distribution's own JDK has some.
borrowed_libraries() {
  ldd "$1"/bin/java "$1"/lib/{server/libjvm,libzip}.so 2>/dev/null |
    awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread|jli|jvm|java)\.so/ && !seen[$1]++ { printf " %s", $1 }' || true
}

# Unless one was named: the first of the machine's that borrows nothing, or else the one that builds Berth.
choose_jdk() {
  local usual candidate
  [[ -z $jdk ]] || return 0
  usual=$("$_berth_java" -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java.home = //p')
  for candidate in "$usual" /usr/lib/jvm/*; do
    if is_new_jdk "$candidate" && [[ -z $(borrowed_libraries "$candidate") ]]; then
      jdk=$candidate
      return
    fi
  done
  jdk=$usual
}

is_new_jdk() {
  [[ -x $1/bin/jlink && $("$1/bin/jlink" --version) =~ ^[0-9]+ ]] && ((BASH_REMATCH[0] >= 17))
}

# Usage: trim_runtime FOLDER
trim_runtime() {
  local borrowed
  is_new_jdk "$jdk" || fail "$jdk is older than Java 17. Name another JDK with --jdk."
  say "the tarball's runtime is trimmed from $jdk"
  "$jdk/bin/jlink" --add-modules "$runtime_modules" --no-header-files --no-man-pages --strip-java-debug-attributes \
    --output "$1" >&2 || fail "jlink failed. Name another JDK with --jdk."
  # The JDK's own class-data archive, with which supervisors start.
  "$1/bin/java" -Xshare:dump >/dev/null
  chmod -R u+w,go=u-w "$1"

  borrowed=$(borrowed_libraries "$1")
  [[ -z $borrowed ]] || say "warning: the tarball needs$borrowed. For one that needs only glibc, name a JDK such as Temurin with --jdk."
  [[ ! -L $jdk/lib/security/cacerts ]] ||
    say "warning: the tarball trusts the certificate authorities that this machine does, since that JDK links to its list."
}
