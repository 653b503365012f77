#!/bin/sh
# Submits a job over HTTP, waits for it, and prints its output. It needs curl and jq.
# Usage: BERTH_TOKEN=$(cat ~/.berth/token) sh curl.sh http://127.0.0.1:9090
# shellcheck disable=SC2016 # The variable in single quotes is for the job to expand.
set -eu
url=$1

# Usage: call METHOD JSON. The token goes by stdin, since every account can read a command line.
call() {
  if answer=$(echo "authorization: Bearer $BERTH_TOKEN" |
    curl --silent --show-error --fail-with-body --header @- --data "$2" "$url/api/v1/$1"); then
    printf '%s\n' "$answer"
  else
    printf '%s\n' "$answer" >&2
    return 1
  fi
}

id=$(call Submit '{"command": "echo hello from $BERTH_NODE", "name": "by-curl"}' | jq --exit-status --raw-output .id)
echo "submitted job $id"

# One call waits for up to 30 s.
state=QUEUED
while [ "$state" = QUEUED ] || [ "$state" = RUNNING ]; do
  state=$(call WaitJob "{\"id\": \"$id\"}" | jq --exit-status --raw-output .state)
done

call GetJob "{\"id\": \"$id\"}" | jq --join-output '.attempts[-1].stdoutTail | @base64d'
echo "$state"
[ "$state" = COMPLETED ]
