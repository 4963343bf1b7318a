"""The `chat` command."""

import json
import sys
from collections.abc import Iterator
from contextlib import suppress

from dialogue_pipeline.assistant.agent import Reply, load
from dialogue_pipeline.language.normalise import printable


def chat(model: str, database: str | None, trust: bool, as_json: bool, explain: bool) -> None:
    conversation = load(model, database, trust).start()
    print(printable(conversation.greeting), file=sys.stderr if as_json else sys.stdout, flush=True)
    for line in _lines():
        reply = conversation.say(line)
        shown = [json.dumps(reply.to_plain())] if as_json else [*(_explanation(reply) if explain else ()), reply.text]
        print(*map(printable, shown), sep="\n", flush=True)
        if reply.ended:
            break


def _lines() -> Iterator[str]:
    if not sys.stdin.isatty():
        yield from (line.decode(errors="replace") for line in sys.stdin.buffer)
        return
    with suppress(ImportError):
        import readline  # noqa: F401 - gives input() its line editing
    with suppress(EOFError):
        while True:
            yield input("> ")


def _explanation(reply: Reply) -> list[str]:
    state = reply.state
    wishes = []
    for slot, wish in state.wishes.items():
        belief = state.beliefs.get(slot, {}).get(wish.goal or "")
        wishes.append(f"{slot}={wish}" + (f" ({belief:.2f})" if belief else ""))
    return [
        f"  state: {', '.join([*wishes, *(f'{slot}?' for slot in sorted(state.requests))])}",
        f"  user:  {' '.join(sorted(state.intents))}",
        f"  acts:  {' '.join(map(str, reply.acts))}",
    ]
