"""Tells rgt what Hermes has read. The installer overwrites this file."""

from __future__ import annotations

import json
import os
import subprocess
from pathlib import Path
from typing import Any

SETUP: dict[str, Any] = json.loads("__SETUP__")
TIMEOUT_SECONDS = 10


def report(**event: object) -> str:
    """The note for the model. There is none if the program is gone, slow or broken."""
    try:
        payload = json.dumps({**event, "cwd": os.environ.get("TERMINAL_CWD")}).encode()
        command = [SETUP["binary"], *SETUP["args"]]
        done = subprocess.run(command, input=payload, capture_output=True, timeout=TIMEOUT_SECONDS, check=True)
        return str(json.loads(done.stdout)["context"])
    except (OSError, subprocess.SubprocessError, KeyError, TypeError, ValueError):
        return ""


def post_tool_call(tool_name: str, args: object, result: object, session_id: str = "", **_: object) -> None:
    # A remote shell reads another machine's files.
    if os.environ.get("TERMINAL_ENV", "local") == "local":
        report(event="post_tool_call", tool_name=tool_name, args=args, result=result, session_id=session_id)


def pre_llm_call(is_first_turn: bool = False, session_id: str = "", **_: object) -> object:
    rules = Path(SETUP["rules"])
    guidance = rules.read_text(encoding="utf-8") if is_first_turn and rules.is_file() else ""
    text = guidance + report(event="pre_llm_call", session_id=session_id)
    return {"context": text} if text else None


def register(ctx: Any) -> None:  # noqa: ANN401
    for hook in (post_tool_call, pre_llm_call):
        ctx.register_hook(hook.__name__, hook)
