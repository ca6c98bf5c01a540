"""A scripted model on loopback. It has its commands run one by one, through whichever API and shell tool it meets."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

INPUT_TOKENS, OUTPUT_TOKENS = 100, 10
_SHELL_TOOLS = {
    "Bash": lambda command: {"command": command},
    "bash": lambda command: {"command": command, "description": "The next step"},
    "run_commands": lambda command: {"commands": [command]},
    "exec_command": lambda command: {"cmd": command, "yield_time_ms": 30_000},
    "run_shell_command": lambda command: {"command": command},
}


def _anthropic(turn, call, text):
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    message = {"id": f"msg_{turn}", "type": "message", "role": "assistant", "model": "scripted", "content": []}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{turn}", "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": text}
    return [
        {"type": "message_start", "message": {**message, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def _openai(turn, call, text):
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}
    if call:
        item = {"type": "function_call", "call_id": f"call_{turn}", "name": call[0], "arguments": json.dumps(call[1])}
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS, "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS}
    output = {"output_index": 0, "item": {"id": f"item_{turn}", "status": "completed", **item}}
    return [
        {"type": "response.created", "response": {"id": f"resp_{turn}", "created_at": 0, "model": "scripted"}},
        {"type": "response.output_item.added", **output},
        *([] if call else [{"type": "response.output_text.delta", "item_id": f"item_{turn}", "delta": text}]),
        {"type": "response.output_item.done", **output},
        {"type": "response.completed", "response": {"id": f"resp_{turn}", "usage": usage}},
    ]


def _google(_turn, call, text):
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": text}
    usage = {"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return [{"candidates": [candidate], "usageMetadata": usage}]


_APIS = {
    "/messages": (_anthropic, '"type": "tool_result"'),
    "/responses": (_openai, '"type": "function_call_output"'),
    ":streamGenerateContent": (_google, '"functionResponse":'),
}
"""By the end of the path: the events of an answer, and what marks a tool's result in a request."""


class _Model(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        api = next((api for end, api in _APIS.items() if self.path.partition("?")[0].endswith(end)), None)
        if not api:
            return self.send_error(404)
        (events, result_mark), request, server = api, json.dumps(json.loads(body)), self.server
        server.requests.append(f"{self.headers}{request}")
        turn, call = request.count(result_mark), None
        tool = next((name for name in _SHELL_TOOLS if f'"name": "{name}"' in request), None)
        if tool and turn < len(server.commands):
            call = tool, _SHELL_TOOLS[tool](server.commands[turn])
        elif server.submits and '"name": "submit_and_exit"' in request:  # Cline asks again until it gets this.
            call = "submit_and_exit", {"summary": server.says, "verified": True}
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events(turn, call, server.says):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        return None

    def log_message(self, *_):
        pass


@contextmanager
def model_server(commands, says, submits=True):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Model) as server:
        server.commands, server.says, server.submits, server.requests = commands, says, submits, []
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
