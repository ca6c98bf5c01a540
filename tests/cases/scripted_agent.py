"""A scripted agent. It runs the commands in script.json, and logs them as Claude Code's `stream-json` does."""

import json
import os
import subprocess
from pathlib import Path


def log(**record):
    print(json.dumps({"session_id": "s", **record}), flush=True)


script = json.loads(Path(__file__).with_name("script.json").read_text())
log(type="system", subtype="init", cwd=os.fspath(Path.cwd()), model="scripted", tools=["Bash"])
for number, command in enumerate(script["commands"]):
    use = {"type": "tool_use", "id": f"call{number}", "name": "Bash", "input": {"command": command}}
    log(type="assistant", message={"id": f"m{number}", "content": [use]})
    done = subprocess.run(["sh", "-c", command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    output = f"Exit code {done.returncode}\n{done.stdout}" if done.returncode else done.stdout
    result = {"type": "tool_result", "tool_use_id": use["id"], "content": output, "is_error": bool(done.returncode)}
    log(type="user", message={"role": "user", "content": [result]})
log(type="result", result=script["says"], usage={"input_tokens": 9000, "output_tokens": 400})
