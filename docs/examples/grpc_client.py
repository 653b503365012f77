"""Submits a command over gRPC, follows its log, and exits as the job did.

    protoc -I modules/api/src/main/protobuf --python_out=. --pyi_out=. berth/v1/berth.proto
    BERTH_TOKEN=$(cat ~/.berth/token) PYTHONPATH=. python3 grpc_client.py 127.0.0.1:50051 echo hello
"""

import os
import sys
import time
import uuid
from collections.abc import Callable
from typing import TypeVar

import grpc
from berth.v1 import berth_pb2 as api

T = TypeVar("T")
SERVICE = "/berth.v1.Berth/"
TRIES = 30


def through_outages(call: Callable[[], T]) -> T:
    """Repeats a call while the node restarts or the cluster elects a leader."""
    for _ in range(TRIES - 1):
        try:
            return call()
        except grpc.RpcError as error:
            if error.code() != grpc.StatusCode.UNAVAILABLE:
                raise
            time.sleep(1)
    return call()


def run(channel: grpc.Channel, argv: list[str]) -> int:
    token = (("authorization", "Bearer " + os.environ["BERTH_TOKEN"]),)
    submit = channel.unary_unary(
        SERVICE + "Submit", api.SubmitRequest.SerializeToString, api.SubmitResponse.FromString
    )
    stream_logs = channel.unary_stream(
        SERVICE + "StreamLogs", api.StreamLogsRequest.SerializeToString, api.LogChunk.FromString
    )
    wait = channel.unary_unary(SERVICE + "WaitJob", api.WaitJobRequest.SerializeToString, api.Job.FromString)

    # With a key, a submission that is repeated makes no second job.
    submission = api.SubmitRequest(argv=argv, retries=0, key=str(uuid.uuid4()))
    job_id = through_outages(lambda: submit(submission, metadata=token)).id
    logs = api.StreamLogsRequest(id=job_id, follow=True)

    def follow() -> None:
        for chunk in stream_logs(logs, metadata=token):
            output = sys.stderr if chunk.stream == api.STDERR else sys.stdout
            output.buffer.write(chunk.data)
            output.flush()
            if chunk.HasField("next"):
                logs.resume.CopyFrom(chunk.next)

    through_outages(follow)
    job = through_outages(lambda: wait(api.WaitJobRequest(id=job_id), metadata=token))
    return int(job.exit_code) if job.HasField("exit_code") else 1


if __name__ == "__main__":
    with grpc.insecure_channel(sys.argv[1]) as node:
        try:
            sys.exit(run(node, sys.argv[2:]))
        except grpc.RpcError as refusal:
            sys.exit(refusal.details())
