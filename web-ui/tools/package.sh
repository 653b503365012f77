#!/bin/sh
# Maven's step: bundles the dashboard into the folder $1. Berth works without a dashboard, so a machine that lacks
# the tools for it gets a note in place of the bundle. A fault in the sources does fail the build.
set -eu

folder=$1
rm -rf "$folder"
mkdir -p "$folder"

leave_out() {
  echo "$1" >"$folder/left-out.txt"
  echo "The dashboard is left out, because $1."
  exit 0
}

command -v npm >/dev/null || leave_out "there was no npm on the PATH"
node -e 'process.exit(parseInt(process.versions.node) >= 18 ? 0 : 1)' || leave_out "Node.js was older than version 18"
node tools/install.js --omit=dev || leave_out "npm could not install its packages"
npm run --silent build -- "$folder"
