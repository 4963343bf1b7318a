"""The `serve` and `collect` commands."""

import hashlib
import json
import os
from pathlib import Path

from dialogue_pipeline.core import InputError
from dialogue_pipeline.corpora.sources import load_domain
from dialogue_pipeline.language.normalise import printable
from dialogue_pipeline.web.collection import Collection
from dialogue_pipeline.web.study import Study

try:
    from fastapi import FastAPI

    from dialogue_pipeline.web.server import free_address, run
except ImportError:
    raise InputError("This command needs the extra web: pip install 'dialogue-pipeline[web]'.") from None

_SETTINGS = "DIALOGUE_PIPELINE_SERVING"


def serve(
    model: str,
    rival: str | None,
    study: str | None,
    database: str | None,
    trust: bool,
    workers: int,
    host: str,
    port: int,
    allow: list[str],
) -> None:
    if (rival is None) != (study is None):
        raise InputError("A study takes two models and --study FILE. To serve one model, leave out both.")
    settings = {"models": [model, rival] if rival else [model], "study": study, "database": database, "trust": trust}
    os.environ[_SETTINGS] = json.dumps(settings | {"allow": [host, *allow]})
    address = free_address(host, port)
    app = worker_app()  # with several workers too, so that a mistake shows before they start
    query = f"?token={Study(Path(study)).settings['token']}" if study else ""
    target = app if workers == 1 else f"{__name__}:worker_app"
    # A worker that is still importing torch on a busy machine has not hung.
    run(
        target,
        host,
        port,
        f"Open {address}/{query}",
        workers=workers,
        factory=workers > 1,
        timeout_worker_healthcheck=60,
    )


def worker_app() -> FastAPI:
    """The application that `serve` has described in the environment."""
    import torch

    from dialogue_pipeline.assistant.agent import load
    from dialogue_pipeline.models.base.checkpoint import find_checkpoint
    from dialogue_pipeline.web.chat import chat_app
    from dialogue_pipeline.web.rate import study_app

    torch.set_num_threads(1)  # one turn is too small to share out
    given = json.loads(os.environ[_SETTINGS])
    models = given["models"]
    agents = [load(model, given["database"], given["trust"]) for model in models]
    if given["study"] is None:
        return chat_app(agents[0], given["allow"])
    if len({frozenset(agent.domain.database.search({})) for agent in agents}) > 1:
        raise InputError(f"{' and '.join(models)} have different tables, so no task suits both. Pass one --database.")
    digests = [hashlib.sha256(find_checkpoint(model).read_bytes()).hexdigest() for model in models]
    return study_app(Study.start(Path(given["study"]), models, digests), agents, given["allow"])


def collect(data: str | None, out: str, lease: int, host: str, port: int, allow: list[str]) -> None:
    from dialogue_pipeline.web.collect import collect_app

    path, address = Path(out).expanduser(), free_address(host, port)
    if data is None and path.exists():
        collection = Collection(path)
    else:
        collection = Collection.start(path, load_domain(data or "demo"))
    token = collection.settings["token"]
    links = f"Users:   {address}/user?token={token}\nWizards: {address}/wizard?token={token}"
    advice = printable(f"Dialogues go to {path}. To train on them: dialogue-pipeline export {path}")
    run(collect_app(collection, [host, *allow], lease), host, port, f"{links}\n{advice}")
