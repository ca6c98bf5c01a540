"""A mock of public hosts. Names get made-up addresses, and every connection goes to one server on the loopback."""

import socket
from contextlib import contextmanager
from urllib.parse import urlsplit

from evaluator.outside import Fetcher
from tests.browser.stage import serving

PUBLIC = "1.2.3.4"


class Cdn:
    def __init__(self, port):
        self.names = {"cdn.test": [PUBLIC], "other.test": [PUBLIC], "inside.test": ["10.0.0.7"]}
        self.connections, self.requests = [], []
        self.port = port
        self.fetcher = Fetcher(self.resolve, self.connect)

    def resolve(self, host):
        if host not in self.names:
            raise socket.gaierror(host)
        return self.names[host]

    def connect(self, address, port):
        self.connections.append((address, port))
        return socket.create_connection(("127.0.0.1", self.port))


@contextmanager
def mock_cdn(files):
    def noting(reply):
        def answer(request):
            cdn.requests.append((request.path, dict(request.headers)))
            return reply

        return answer

    with serving({path: noting(reply) for path, reply in files.items()}) as url:
        cdn = Cdn(urlsplit(url).port)
        yield cdn
