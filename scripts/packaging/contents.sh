# shellcheck shell=bash disable=SC2154 # scripts/package sets the rest.
# Gathers under $work what the formats share, and sets $version.

gather_contents() {
  local program
  mkdir "$work"/{lib,legal,doc,man,completion}
  for program in berth command; do
    cp "$_berth_build/$program.jar" "$work/lib"
    [[ -s $_berth_build/$program.classes ]] ||
      fail "the build could not rehearse a node; target/berth/build.log says why. Then run scripts/build --force."
    # These lines fit only the JDK that wrote them, and Java 17 refuses them.
    grep -v '^@cp ' "$_berth_build/$program.classes" >"$work/lib/$program.classes"
  done

  version=$(scripts/berth --version)
  version=${version#berth }
  version=${version%%[[:space:]]*}

  cp LICENSE "$work/legal"
  write_notices >"$work/legal/NOTICES"

  cp -R README.md docs conf "$work/doc"
  scripts/berth completion man --dir "$work/man" 2>"$work/man.log" || fail "$(<"$work/man.log")"
  scripts/berth completion bash >"$work/completion/berth"
  scripts/berth completion zsh >"$work/completion/_berth"
  chmod -R u=rwX,go=rX "$work"/{lib,legal,doc,man,completion}
}

# Usage: launcher FORM [LINE...]
# Prints one script that needs no other file. It is bash because dash would drop the exported functions that jobs inherit.
launcher() {
  local form=$1
  shift
  printf '%s\n' "#!/usr/bin/env bash" "# Berth $version, a job scheduler for people who share GPUs." "$@"
  sed 's/^# shellcheck shell=.*//' scripts/lib/{missing,launch}.sh scripts/packaging/launcher/{java,cache,"$form"}.sh
}

# Usage: place MODE FOLDER FILE...
place() {
  mkdir -p "$2"
  install -m "$1" "${@:3}" "$2"
}

# Usage: lay_out_system ROOT ZSH_FUNCTIONS UNITS
# What the .deb and the .rpm have in common.
lay_out_system() {
  local root=$1 share=$1/usr/share
  mkdir -p "$root"/{usr/bin,etc/berth} "$share/doc/berth"
  launcher system | sed '1s|.*|#!/bin/bash|' >"$root/usr/bin/berth"
  chmod 755 "$root/usr/bin/berth"
  install -m 644 conf/system.yaml "$root/etc/berth/config.yaml"
  place 644 "$root/$3" conf/berth.service
  place 644 "$share/berth" "$work"/lib/*
  place 755 "$share/berth" scripts/packaging/on-change
  ln -s ../../bin/berth "$share/berth/make-archives"
  place 644 "$share/bash-completion/completions" "$work/completion/berth"
  place 644 "$share/zsh/$2" "$work/completion/_berth"
  place 644 "$share/man/man1" "$work"/man/*
  gzip -9n "$share"/man/man1/*
  cp -R "$work"/doc/* "$work"/legal/* "$share/doc/berth"
}
