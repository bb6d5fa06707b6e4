"""Passes Hermes's tool calls to the hook. The installer overwrites this file."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Protocol

SETUP: dict[str, Any] = json.loads("__SETUP__")
TIMEOUT_SECONDS = 10
MAX_TURNS = 32


class Turn:
    """One agent's work on one prompt, for as long as its requests hold all of `results`."""

    def __init__(self) -> None:
        self.context = uuid.uuid4().hex
        self.results: list[str] = []
        # Where each running command started, by its call's id.
        self.folders: dict[str, str | None] = {}


TURNS: dict[str, Turn] = {}


class Context(Protocol):
    def register_hook(self, hook_name: str, callback: Callable[..., object]) -> None: ...


def ask(payload: dict[str, object], **variables: str) -> dict[str, Any]:
    """The hook's reply. It is empty if the program is gone, slow or broken, so that the work goes on."""
    try:
        done = subprocess.run(
            [SETUP["binary"], *SETUP["args"]],
            input=json.dumps({"cwd": os.environ.get("TERMINAL_CWD"), **payload}).encode(),
            env={**os.environ, **variables},
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            check=True,
        )
        return dict(json.loads(done.stdout))
    except (OSError, subprocess.SubprocessError, TypeError, ValueError):
        return {}


def denied_patterns() -> object:
    try:
        from hermes_cli.config import load_config

        return load_config()["approvals"]["deny"]
    except Exception:  # Whatever went wrong, the guardrails must still be asked.
        return None


def hidden_danger(typed: str, hidden: list[str]) -> str | None:
    """Hermes's built-in checks look for a command at the start of a line, and miss one behind a typed launcher."""
    from tools import approval

    for command in hidden:
        is_forbidden, why = approval.detect_hardline_command(command)
        if is_forbidden:
            return f"Hermes forbids this ({why}), with or without {SETUP['program']}."
        is_dangerous, _, why = approval.detect_dangerous_command(command)
        if is_dangerous and not (approval.is_approval_bypass_active() or approval.detect_dangerous_command(typed)[0]):
            return f"Hermes asks about this ({why}). Run it without {SETUP['program']}, so that the user is asked."
    return None


def pre_tool_call(
    tool_name: str,
    args: dict[str, Any],
    session_id: str = "",
    task_id: str = "",
    turn_id: str = "",
    tool_call_id: str = "",
    **_: object,
) -> object:
    if tool_name not in SETUP["tools"]:
        return None
    if tool_name == "terminal" and (turn := TURNS.get(turn_id)):
        turn.folders[tool_call_id] = folder_of(tool_name, task_id)
    call: dict[str, object] = {"event": "pre_tool_call", "tool_name": tool_name, "args": args, "session_id": session_id}
    reply = ask(call, RTK_AGENT_RULES=json.dumps(denied_patterns(), default=str))
    hidden = reply.get("hidden")
    refusal = reply.get("refusal") or (hidden and hidden_danger(args["command"], hidden))
    if refusal:
        return {"action": "block", "message": refusal}
    # To Hermes, "approve" means that the user must.
    return {"action": "approve", "message": reply["question"]} if "question" in reply else None


def transform_tool_result(
    tool_name: str,
    args: object,
    result: object,
    session_id: str = "",
    task_id: str = "",
    turn_id: str = "",
    tool_call_id: str = "",
    **_: object,
) -> object:
    # A call without an id is a script's, which needs the raw output. What the script prints is redacted in turn.
    # A result that is no string holds a picture.
    if not tool_call_id or not isinstance(result, str):
        return None
    call = {"event": "transform_tool_result", "tool_name": tool_name, "args": args, "session_id": session_id}
    call |= {"result": result, "is_remote": os.environ.get("TERMINAL_ENV", "local") != "local"}
    turn = TURNS.get(turn_id)
    folder = turn.folders.pop(tool_call_id, None) if turn and tool_name == "terminal" else folder_of(tool_name, task_id)
    if not (turn and folder):
        return ask(call).get("output")
    output = ask({**call, "cwd": folder, "context": turn.context}).get("output")
    if tool_name in ("terminal", "read_file"):
        turn.results.append(output or result)
    if tool_name == "read_file" and "same as shown earlier" in (output or ""):
        # A fold says to read again, which Hermes would answer with "unchanged".
        with contextlib.suppress(Exception):
            from tools import file_tools

            file_tools.reset_file_dedup(task_id or "default")
    return output


def folder_of(tool_name: str, task_id: str) -> str | None:
    """What the tool's paths are relative to. A `cd` in one command holds for later calls."""
    try:
        from tools import approval, file_tools, terminal_tool

        if tool_name != "terminal":
            return str(file_tools._resolve_base_dir(task_id or "default"))
        folder = terminal_tool.get_session_cwd(approval.get_current_session_key(default="") or task_id)
        return str(folder or os.environ.get("TERMINAL_CWD") or Path.cwd())
    except Exception:  # Another version of Hermes only loses the folds.
        return None


def texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, (dict, list)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts_in(item)


def pre_api_request(turn_id: str = "", request_messages: object = None, **_: object) -> None:
    """Starts a new context if this request lacks a result, whether a compaction, a cut or another plugin took it."""
    turn, sent = TURNS.pop(turn_id, None), set(texts_in(request_messages))
    if not (turn and all(result in sent or any(result in text for text in sent) for result in turn.results)):
        turn = Turn()
    if turn_id:
        TURNS[turn_id] = turn
    for old in list(TURNS)[:-MAX_TURNS]:
        TURNS.pop(old, None)


def pre_llm_call(is_first_turn: bool = False, session_id: str = "", **_: object) -> object:
    if not (is_first_turn and Path(SETUP["binary"]).exists()):
        return None
    rules = Path(SETUP["rules"])
    opening = ask({"event": "opening", "session_id": session_id}).get("context")
    text = "\n".join(filter(None, [rules.read_text(encoding="utf-8") if rules.is_file() else "", opening]))
    return {"context": text} if text else None


def register(ctx: Context) -> None:
    for hook in (pre_tool_call, transform_tool_result, pre_api_request, pre_llm_call):
        ctx.register_hook(hook.__name__, hook)
