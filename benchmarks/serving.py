"""Load on `serve` over loopback: 32 clients, each checking that its conversation stays its own. Linux only.

python benchmarks/serving.py MODEL [--turns N] [--workers N]
"""

import argparse
import asyncio
import json
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any

import dialogue_pipeline as dp

CLIENTS = 32


@contextmanager
def served(model: str | Path, workers: int) -> Iterator[tuple[int, int]]:
    """The port and the process id of `serve`."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "dialogue_pipeline", "serve", model, f"--port={port}", f"--workers={workers}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            server.stdout.readline()
            time.sleep(12 * (workers > 1))  # the address is printed for the first worker, and all must be up
            yield port, server.pid
        finally:
            server.terminate()


def megabytes(pid: int) -> float:
    """Resident memory of the server and its workers."""
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * 4096 / 1e6 + sum(
        megabytes(int(c)) for c in children
    )


async def load(port: int, pid: int, domain: dp.Domain, turns: int) -> dict[str, Any]:
    """The clients speak plain HTTP on sockets: a client library would take half the machine."""
    times: list[float] = []
    counts, memory = {"errors": 0, "mixed_up": 0}, []
    slot = domain.ontology.searchable[0]
    values = [value for value in domain.database.index(slot) if " " not in value]
    facts = [domain.ontology.label(s) for s in domain.ontology.names if s not in domain.ontology.informable]

    async def client(random: Random) -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while len(times) < turns:
            value, context = random.choice(values), None
            for text in (
                f"I am looking for {value}, {len(times)}",
                "anything else?",
                f"what is the {random.choice(facts)}?",
            ):
                body, start = json.dumps({"text": text, "context": context}).encode(), time.perf_counter()
                head = "POST /v1/turn HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n"
                writer.write(f"{head}content-length: {len(body)}\r\n\r\n".encode() + body)
                header = await reader.readuntil(b"\r\n\r\n")
                reply = json.loads(await reader.readexactly(int(header.split(b"content-length: ")[1].split()[0])))
                times.append(time.perf_counter() - start)
                if len(times) % (turns // 10) == 0:
                    memory.append(round(megabytes(pid)))
                if not header.startswith(b"HTTP/1.1 200"):
                    counts["errors"] += 1
                    break
                counts["mixed_up"] += reply["state"]["goals"].get(slot) != value
                context = reply["context"]
        writer.close()

    start = time.perf_counter()
    await asyncio.gather(*(client(Random(number)) for number in range(CLIENTS)))
    rate, p99 = len(times) / (time.perf_counter() - start), 1000 * statistics.quantiles(times, n=100)[98]
    return {"turns": len(times), "turns_a_second": round(rate), "p99_ms": round(p99, 1), **counts, "megabytes": memory}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--turns", type=int, default=100_000)
    parser.add_argument("--workers", type=int, default=2)
    args = parser.parse_args()
    domain = dp.load(args.model).domain
    with served(args.model, args.workers) as (port, pid):
        print(json.dumps(asyncio.run(load(port, pid, domain, args.turns))))
