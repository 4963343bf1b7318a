"""Self-contained HTML pages."""

from pathlib import Path
from typing import Any

import jinja2

from dialogue_pipeline.files.outputs import write_bytes

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__), autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined
)


def write_page(path: Path, template: str, **values: Any) -> None:
    write_bytes(path, _TEMPLATES.get_template(template).render(values).encode())
