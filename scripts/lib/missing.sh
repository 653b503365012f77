# shellcheck shell=bash

# Usage: _berth_missing WHAT DEBIAN_PACKAGE FEDORA_PACKAGE HOMEBREW_PACKAGE
_berth_missing() {
  printf 'berth: %s\n  Debian, Ubuntu: sudo apt-get install %s\n  Fedora, RHEL:   sudo dnf install %s\n' \
    "$1" "$2" "$3" >&2
  printf '  macOS:          brew install %s\n' "$4" >&2
  exit 1
}
