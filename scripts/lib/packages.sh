# shellcheck shell=bash
# Installs what is missing from Debian's packages, as root.

_berth_packages=()

# Usage: _berth_need PROGRAM PACKAGE
_berth_need() {
  command -v "$1" >/dev/null || _berth_packages+=("$2")
}

_berth_need_slurm() {
  _berth_need slurmctld slurmctld
  _berth_need slurmd slurmd
  _berth_need sbatch slurm-client
  _berth_need munged munge
  _berth_need ip iproute2
}

# Tests and benchmarks start their own servers, on loopback, so the packages must not start theirs.
_berth_install_needed() (
  ((${#_berth_packages[@]} > 0)) || exit 0
  if [[ ! -e /usr/sbin/policy-rc.d ]]; then
    trap 'rm -f /usr/sbin/policy-rc.d' EXIT
    printf '#!/bin/sh\nexit 101\n' >/usr/sbin/policy-rc.d
    chmod +x /usr/sbin/policy-rc.d
  fi
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${_berth_packages[@]}"
)
