#!/bin/sh
# Finds the API by reflection, with no proto file, then submits a job and follows its log. It needs grpcurl and jq.
# Usage: BERTH_TOKEN=$(cat ~/.berth/token) sh grpcurl.sh 127.0.0.1:50051
# shellcheck disable=SC2016 # The variables in single quotes are for grpcurl and the job to expand.
set -eu
address=$1

# grpcurl reads the token from the environment, since every account can read a command line.
berth() {
  grpcurl -plaintext -expand-headers -H 'authorization: Bearer ${BERTH_TOKEN}' "$@"
}

berth "$address" list
berth "$address" grpc.health.v1.Health/Check

id=$(berth -d '{"command": "echo hello from $BERTH_NODE", "name": "by-grpcurl"}' "$address" berth.v1.Berth/Submit |
  jq --exit-status --raw-output .id)
berth -d "{\"id\": \"$id\", \"follow\": true}" "$address" berth.v1.Berth/StreamLogs |
  jq --join-output '.data // "" | @base64d'
