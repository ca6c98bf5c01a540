"""GitHub's issue comments on the loopback, with the paging, the size limit and the errors of its REST API."""

import http.server
import json
import re
import threading
from contextlib import contextmanager
from itertools import count
from urllib.parse import parse_qs, urlsplit

REPOSITORY, NUMBER, TOKEN = "shop/site", 7, "token-of-the-mock"
BOT = {"login": "github-actions[bot]", "type": "Bot"}
_COMMENTS = rf"(/repos/{REPOSITORY}|/repositories/1)/issues/{NUMBER}/comments"
_FORBIDDEN = 403, {"message": "Resource not accessible by integration"}, {}


class Mock(http.server.ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = self.pages_at = f"http://127.0.0.1:{self.server_port}"
        self.comments, self.requests, self._ids = [], [], count(1)
        self.author, self.may_write = BOT, True
        self.before = self.after = lambda _method: None
        """Each may return an answer that takes the place of the real one."""

    @property
    def variables(self):
        return {"GITHUB_API_URL": self.address, "GITHUB_REPOSITORY": REPOSITORY, "GITHUB_TOKEN": TOKEN}

    def add(self, body, user):
        number = next(self._ids)
        self.comments.append({"id": number, "body": body, "user": user, "html_url": f"{self.address}/c/{number}"})
        return self.comments[-1]

    def answer(self, method, path, query, body):
        if (method, path) == ("GET", "/user"):
            return _FORBIDDEN if self.author is BOT else (200, self.author, {})
        if method == "GET" and re.fullmatch(_COMMENTS, path):
            return self._page(min(int(query.get("per_page", [30])[0]), 100), int(query.get("page", [1])[0]))
        if not self.may_write:
            return _FORBIDDEN
        if len(body.get("body", "")) > 65_536:
            error = {"code": "unprocessable", "field": "data", "message": "Body is too long"}
            return 422, {"message": "Validation Failed", "errors": [error]}, {}
        if method == "POST" and re.fullmatch(_COMMENTS, path):
            return 201, self.add(body["body"], self.author), {}
        for comment in self.comments:
            if (method, path) == ("PATCH", f"/repos/{REPOSITORY}/issues/comments/{comment['id']}"):
                comment["body"] = body["body"]
                return 200, comment, {}
        return 404, {"message": "Not Found"}, {}

    def _page(self, size, number):
        last = -(-len(self.comments) // size)
        pages = {"prev": number - 1, "next": number + 1, "last": last}
        url = f"{self.pages_at}/repositories/1/issues/{NUMBER}/comments?per_page={size}"
        links = [f'<{url}&page={page}>; rel="{rel}"' for rel, page in pages.items() if 0 < page <= last]
        return 200, self.comments[(number - 1) * size : number * size], {"Link": ", ".join(links)} if last > 1 else {}


class _Handler(http.server.BaseHTTPRequestHandler):
    def _serve(self):
        mock, url = self.server, urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        mock.requests.append((self.command, url.path))
        if self.headers.get("Authorization") != f"Bearer {TOKEN}":
            answer = 401, {"message": "Bad credentials"}, {}
        elif not (answer := mock.before(self.command)):
            answer = mock.answer(self.command, url.path, parse_qs(url.query), body)
            answer = mock.after(self.command) or answer
        status, content, headers = answer
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content if isinstance(content, bytes) else json.dumps(content).encode())

    do_GET = do_POST = do_PATCH = _serve

    def log_message(self, *_):
        pass


@contextmanager
def serving_github():
    with Mock() as mock:
        threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield mock
        finally:
            mock.shutdown()


def pull_request(head="c0ffee1" + "0" * 33, base="b" * 40, head_repository=REPOSITORY):
    """The event."""
    sides = {"head": (head, head_repository), "base": (base, REPOSITORY)}
    pull = {side: {"sha": sha, "repo": name and {"full_name": name}} for side, (sha, name) in sides.items()}
    return {"pull_request": {"number": NUMBER, **pull}, "repository": {"default_branch": "main"}}
