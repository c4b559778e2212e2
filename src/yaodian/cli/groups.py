"""Options that several commands share, declared once as a dataclass."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any


def flatten_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of each dataclass parameter, and hand the command the dataclass."""
    groups: dict[str, Any] = {}
    flat: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(command, eval_str=True).parameters.items():
        if isinstance(parameter.annotation, type) and is_dataclass(parameter.annotation):
            groups[name] = parameter.annotation
            flat += inspect.signature(parameter.annotation, eval_str=True).parameters.values()
        else:
            flat.append(parameter)

    @functools.wraps(command)
    def run(**values: Any) -> None:
        built = {
            name: group(
                **{field.name: values.pop(field.name) for field in fields(group) if field.init}
            )
            for name, group in groups.items()
        }
        command(**built, **values)

    flat = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in flat]
    run.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return run
