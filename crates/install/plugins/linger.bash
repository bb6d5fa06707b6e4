# shellcheck shell=bash
# The plugin beside this file names it in BASH_ENV. The installer overwrites it.
#
# The client stops reading when the shell exits, and it falls behind while it moves a long output to a file. The end,
# where the errors are, would be lost. So a shell whose commands wrote that much stays a moment longer.
__rtk_linger() {
  local IFS=' ' field bytes
  while read -r field bytes; do
    if [ "$field" = wchar: ] && [ "$bytes" -gt 50000 ]; then command -p sleep 0.2; fi
  done </proc/$$/io
}
trap '{ __rtk_linger || :; } 2>/dev/null' EXIT
unset BASH_ENV
