//! What Claude Code hands to rtk besides payloads: its shell scripts and its transcript.

mod claude_script;
mod claude_transcript;
