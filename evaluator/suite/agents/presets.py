"""The headless modes of known agents. Their own prompts and sandboxes are off, since they run in ours."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field

from evaluator.model.agent import PresetName

TASK = '"$(cat "$EVALUATOR_TASK_FILE")"'


@dataclass(frozen=True, kw_only=True)
class Preset:
    program: str
    flags: str
    last: str = ""
    """What follows the caller's own arguments. Without it, the program reads the task from its standard input."""
    key: str
    """The variable that holds its credential."""
    hosts: tuple[str, ...]
    env: Mapping[str, str] = field(default_factory=dict)
    home: Mapping[str, str] = field(default_factory=dict)
    """Files of its home folder. With `env` they switch telemetry and updates off."""
    log: str | None = None
    is_verified: bool = True
    """Whether its flags were held against the program itself."""


PRESETS: dict[PresetName, Preset] = {
    "claude-code": Preset(
        program="claude",
        flags="--print --output-format stream-json --verbose --dangerously-skip-permissions",
        key="ANTHROPIC_API_KEY",
        hosts=("api.anthropic.com",),
        env={"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1", "DISABLE_TELEMETRY": "1"},
    ),
    "codex": Preset(
        program="codex",
        flags="exec --json --skip-git-repo-check --dangerously-bypass-approvals-and-sandbox",
        key="CODEX_API_KEY",
        hosts=("api.openai.com",),
        home={".codex/config.toml": "check_for_update_on_startup = false\n[analytics]\nenabled = false\n"},
    ),
    "gemini-cli": Preset(
        program="gemini",
        flags="--output-format stream-json --approval-mode yolo --skip-trust",
        key="GEMINI_API_KEY",
        hosts=("generativelanguage.googleapis.com",),
        home={
            ".gemini/settings.json": json.dumps(
                {
                    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
                    "privacy": {"usageStatisticsEnabled": False},
                    "security": {"auth": {"selectedType": "gemini-api-key"}},
                }
            )
        },
        log=".gemini/tmp/*/chats/session-*",  # Its output lacks the exit codes.
    ),
    "cursor": Preset(
        program="cursor-agent",
        flags="--print --output-format stream-json --force --trust",
        last=f"-- {TASK} </dev/null",
        key="CURSOR_API_KEY",
        hosts=("*.cursor.sh",),
        is_verified=False,
    ),
    "copilot": Preset(
        program="copilot",
        flags="--output-format json --allow-all --no-ask-user --no-auto-update --disable-builtin-mcps "
        "--disable-client-telemetry",
        last=f"--prompt={TASK} </dev/null",
        key="COPILOT_GITHUB_TOKEN",
        hosts=("api.github.com", "*.githubcopilot.com"),
        log=".copilot/session-state/*/events.jsonl",  # Its output lacks the input tokens.
    ),
    "cline": Preset(
        program="cline",
        flags="--yolo --json",
        last=f"-- {TASK} </dev/null",
        key="CLINE_API_KEY",
        hosts=("api.cline.bot",),
        env={"CLINE_NO_AUTO_UPDATE": "1", "CLINE_TELEMETRY_DISABLED": "1"},
        log=".cline/data/sessions/*/*.messages.json",
    ),
}
