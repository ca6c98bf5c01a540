"""Chooses the routes to inspect: never a log-out, and only a sample of those that look alike."""

import re
from collections import Counter
from urllib.parse import parse_qsl, unquote, urlsplit

from evaluator.model.page import page_of

LOG_OUT = re.compile(
    r"(?<![a-z])(log|sign)[\s_-]?(out|off)(?![a-z])|abmelden|ausloggen|d[ée]connex|déconnecter|cerrar[\s_-]sesi|"
    r"uitloggen|^(sair|esci|salir)$|выйти|退出|ログアウト|로그아웃",
    re.IGNORECASE,
)
DESTRUCTIVE = re.compile(
    r"(?<![a-z])(delete|remove|destroy|clear|erase|discard|archive|unsubscribe|deactivate|revoke|trash)(?![a-z])|"
    r"löschen|entfernen|supprimer|eliminar|borrar|excluir|удалить|删除|削除",
    re.IGNORECASE,
)
CALLBACK = re.compile(r"callback|redirect|silent[_-]?(renew|check)|^/google[0-9a-f]{8}", re.IGNORECASE)
"""Pages that other programs open, and that show nothing to a person."""
IDENTIFIER = re.compile(r".*\d.*|.{32,}")
PAGE_ENDINGS = ("", "html", "htm", "php", "asp", "aspx", "jsp")

VIEW_KEYS = ("page", "view", "tab", "section", "screen", "route", "p")
"""Query keys with which apps without a router name their pages."""

PER_TEMPLATE = 2
PER_FOLDER = 6


def is_log_out(*words: str) -> bool:
    return any(LOG_OUT.search(unquote(word)) for word in words)


def may_destroy(route: str) -> bool:
    """`/archive` and `/trash` are places; with an id beside them, they are things done to a record."""
    if not re.search(r"[\d=]", route):
        route = re.sub(r"archive|trash", "", route, flags=re.IGNORECASE)
    return bool(DESTRUCTIVE.search(route))


def is_file(route: str) -> bool:
    ending = re.search(r"\.([a-z][a-z0-9]{1,4})$", urlsplit(route).path, re.IGNORECASE)
    return bool(ending and ending[1].lower() not in PAGE_ENDINGS)


def template_of(route: str) -> str:
    """`/orders/*?tab=items` for `/orders/17?tab=items`. Sorting, filtering and paging all give `/orders/*?`."""
    parts = urlsplit(page_of(route))
    segments = f"{parts.path}#{parts.fragment}".rstrip("#").split("/")
    shape = "/".join("*" if index > 1 and IDENTIFIER.fullmatch(part) else part for index, part in enumerate(segments))
    views = [
        f"{key}={value}"
        for key, value in parse_qsl(parts.query)
        if key in VIEW_KEYS and not IDENTIFIER.fullmatch(value)
    ]
    return shape + ("?" + "&".join(sorted(views)) if parts.query else "")


class RoutePicker:
    """Takes routes in the order in which they are offered, so that the same app gives the same choice."""

    def __init__(self, limit: int) -> None:
        self._room = limit
        self._known: set[str] = set()
        self._taken: Counter[str] = Counter()
        self.skipped: list[str] = []
        """The routes that only the limit kept out."""

    def mark(self, route: str) -> bool:
        """Notes that a page needs no visit. False if it was known already."""
        is_new = page_of(route) not in self._known
        self._known.add(page_of(route))
        return is_new

    def take(self, route: str) -> bool:
        if not self.mark(route):
            return False
        template = template_of(route)
        # Slugs have no digits to give them away, but there are many of them in one folder.
        folder = template.partition("?")[0].rpartition("/")[0].rstrip("#/")
        is_variant = template.endswith("?") and self._taken[template.removesuffix("?")] > 0
        if self._taken[template] >= (1 if is_variant else PER_TEMPLATE) or (
            folder and self._taken[folder + "/"] >= PER_FOLDER
        ):
            return False
        self._taken.update([template, folder + "/"])
        if self._room <= 0:
            self.skipped.append(route)
            return False
        self._room -= 1
        return True

    def give_back(self) -> None:
        """A route that only led to a known page does not count against the limit."""
        self._room += 1

    def reopen(self, routes: list[str], room: int) -> None:
        """Lets routes be taken again, as after a log-in."""
        self._known -= {page_of(route) for route in routes}
        self._taken.clear()
        self._room = room
