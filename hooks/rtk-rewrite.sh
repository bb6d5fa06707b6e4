#!/bin/sh
# A hook to register by hand: it answers an agent's payload on stdin with the command rewritten for rtk.
#
#   rtk-rewrite.sh [AGENT]                        AGENT is named as for `rtk init`; the default is claude-code
#   RTK_REWRITE_CMD='git status' rtk-rewrite.sh   prints what the line becomes, and runs nothing
#
# RTK_BIN names rtk where the agent's PATH lacks it. docs/clients.md has the rest.
rtk=${RTK_BIN:-rtk}
agent=${1:-claude-code}

if [ -n "${RTK_REWRITE_CMD-}" ]; then
  "$rtk" rewrite -- "$RTK_REWRITE_CMD"
  status=$?
  case $status in
  0 | 3) exit 0 ;;
  1) printf '%s\n' "$RTK_REWRITE_CMD" && exit 0 ;;
  *) exit "$status" ;;
  esac
fi

if command -v "$rtk" >/dev/null 2>&1; then
  # Only Windsurf takes a refusal from the status. To the others, a hook that fails may mean "block".
  [ "$agent" != windsurf ] || exec "$rtk" hook windsurf
  if reply=$("$rtk" hook "$agent" --rewrite); then
    [ -z "$reply" ] || printf '%s\n' "$reply"
    exit 0
  fi
fi

case $agent in
antigravity) echo '{"decision":"ask"}' ;;
cline | roo-code | cursor) echo '{}' ;;
esac
