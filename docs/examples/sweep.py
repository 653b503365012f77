"""Submits a sweep over the WebSocket, follows all of its logs at once, and says how each job ended.

BERTH_TOKEN=$(cat ~/.berth/token) python3 sweep.py ws://127.0.0.1:9090/ws 0.1 0.01 0.001
"""

import asyncio
import base64
import itertools
import json
import os
import sys
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable
from typing import Any

import websockets
from websockets.version import version

Json = dict[str, Any]
TRAIN = 'for epoch in 1 2 3; do echo "epoch $epoch at rate $RATE"; sleep 0.1; done'


class Berth:
    """JSON-RPC over one socket, with any number of calls open at once."""

    def __init__(self, socket: Any) -> None:
        self.socket = socket
        self.ids = itertools.count(1)
        self.inboxes: dict[int, asyncio.Queue[Json]] = defaultdict(lambda: asyncio.Queue(maxsize=16))

    async def receive(self) -> None:
        async for text in self.socket:
            message = json.loads(text)
            await self.inboxes[message["id"] if "id" in message else message["params"]["id"]].put(message)
        raise ConnectionError("the node closed the connection")

    async def replies(self, method: str, params: Json) -> AsyncIterator[Json]:
        """The messages of a stream, if it is one, and last the call's result."""
        call_id = next(self.ids)
        await self.socket.send(json.dumps({"jsonrpc": "2.0", "id": call_id, "method": method, "params": params}))
        while "method" in (message := await self.inboxes[call_id].get()):
            yield message["params"]["message"]
        del self.inboxes[call_id]
        yield unless_refused(message)["result"]

    async def call(self, method: str, params: Json) -> Json:
        return [reply async for reply in self.replies(method, params)][-1]


def unless_refused(answer: Json) -> Json:
    if "error" in answer:
        raise RuntimeError(answer["error"]["message"])
    return answer


async def follow(berth: Berth, job_id: str) -> bool:
    def show(lines: Iterable[bytes]) -> None:
        for line in lines:
            print(f"[{job_id}] {line.decode(errors='replace')}")

    unfinished: dict[str, bytes] = defaultdict(bytes)
    async for chunk in berth.replies("StreamLogs", {"id": job_id, "follow": True}):
        if chunk.get("data"):
            stream = chunk["stream"]
            *lines, unfinished[stream] = (unfinished[stream] + base64.b64decode(chunk["data"])).split(b"\n")
            show(lines)
    show(filter(None, unfinished.values()))
    job = await berth.call("WaitJob", {"id": job_id})
    print(f"{job['name']}: {job['state']}")
    return bool(job["state"] == "COMPLETED")


async def sweep(berth: Berth, rates: list[str]) -> bool:
    requests = [{"name": f"rate-{rate}", "command": TRAIN, "env": {"RATE": rate}} for rate in rates]
    batch = await berth.call("SubmitBatch", {"requests": requests})
    job_ids = [unless_refused(result)["response"]["id"] for result in batch["results"]]
    return all(await asyncio.gather(*(follow(berth, job_id) for job_id in job_ids)))


async def main(url: str, rates: list[str]) -> int:
    # The library renamed this option in its version 14.
    option = "additional_headers" if int(version.split(".")[0]) >= 14 else "extra_headers"
    token: Json = {option: {"authorization": "Bearer " + os.environ["BERTH_TOKEN"]}}
    async with websockets.connect(url, max_size=None, **token) as socket:
        berth = Berth(socket)
        tasks = [asyncio.create_task(berth.receive()), asyncio.create_task(sweep(berth, rates))]
        (first, *_), _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in tasks:
            task.cancel()
        return 0 if first.result() else 1


if __name__ == "__main__":
    sys.exit(asyncio.run(main(sys.argv[1], sys.argv[2:])))
