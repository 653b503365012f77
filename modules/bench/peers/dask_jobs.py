"""Usage: dask_jobs.py SLOTS JOBS. Prints the seconds that a warm Dask on loopback takes to run /bin/true JOBS times."""

import subprocess
import sys
import time

from distributed import Client, LocalCluster


def run(_index: int) -> int:
    return subprocess.check_call(["/bin/true"])


def main(slots: int, jobs: int) -> None:
    with (
        LocalCluster(n_workers=2, threads_per_worker=slots // 2, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster,
        Client(cluster) as client,
    ):
        client.gather(client.map(run, range(10 * slots), pure=False))
        began = time.perf_counter()
        client.gather(client.map(run, range(jobs), pure=False))
        print(time.perf_counter() - began)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
