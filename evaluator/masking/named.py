"""Credentials that are known only by their place: the value of a telling name, a header, or a URL's password."""

import re
import string
from collections.abc import Iterator

from evaluator.masking.dummies import is_stand_in, looks_generated

Span = tuple[int, int]
SHORTEST_PASSWORD = 8
SHORTEST_KEY = 16

_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
"""Unlike `str.lower`, it keeps every offset."""
_TELLING_WORD = re.compile(r"secret|token|key|pass(?:word|wd|phrase)?|pwd|credentials?")
_KEY_PREFIX = re.compile(
    r"(?:api|access|secret|private|auth|signing|encryption|master|service|role|license|app|admin|client|hmac|jwt)[_.-]?$"
)
_HARMLESS_PREFIX = re.compile(
    r"(?:public|publishable|anon|page|next|cursor|csrf|xsrf|sync|continuation|by|com)\w{0,5}$"
)
_VALUE = re.compile(
    r"""(?:_?(?:prod|live|value|base|\d))?(?:\\?["'])?\]?(?::[ ]?(?:str|string|Final(?:\[str\])?))?
    (?:
        [ \t]*(?:={1,3}|:=?|=>|,|\)?[ ](?:\|\||\?\?|or))[ \t]*
        b?\\?(?P<quote>["'`])(?P<quoted>[^\s"'`\\]{8,512})\\?(?P=quote)
      | (?:=|:[ ]|[ ]=[ ])(?P<bare>[\w+/@#%^!~.-]{8,512}+=*)(?![^\s"'`&\\])
    )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_CODE = re.compile(r"[A-Za-z_]\w*(?:[.!]+[A-Za-z_]\w*)+!?|[a-z_][a-z]*\d*(?:_[a-z]*\d*)+")
_DEFAULT_OF_VARIABLE = re.compile(r"(?:getenv|environ\.get|env)\(\s*[\"']\w*$")
_LOOKUP_KEY = re.compile(
    r"(?:cache|storage|store|sort|primary|foreign|partition|idempotency|object|site|session|\bid)_$"
)
_SIGNING_NAME = re.compile(r"(?:secret_?key|(?:jwt|session|cookie|signing|token|auth)_?secret)$")
_SIGNING_CALLS = [
    re.compile(rf"{call}\((?:[^()\n]|\([^()\n]*\)){{1,200}}?, ?[\"'](?P<value>[^\s\"']{{8,200}})[\"'](?!:)")
    for call in (r"jwt\.(?:sign|verify|encode|decode)", "createHmac")
] + [re.compile(r"hmac\.(?:new|digest)\(\s*b?[\"'](?P<value>[^\s\"']{8,200})[\"']")]
_CHOSEN_WORDS = re.compile(r"(?=.*(?:\d|super|my|very|top))[\w!@#-]+", re.IGNORECASE | re.ASCII)
_NAMES_A_SETTING = re.compile(r"^[A-Z\d_]+$|(?i:dev|local|insecure|default)")
_LOGIN_WORD = re.compile(r"login|auth|cred(?:ential)?s?|account|btoa")
_LOGIN = re.compile(
    r"""\w{0,12}["']?(?::[ ][\w\[\], .]{1,30})?[ ]?[=:]?[ ]?
    (?:
        [(\[]\s*(?:["'][\w.@+-]{1,64}["']|[\w.]{1,40}),\s*["'](?P<second>[^\s"'`\\]{8,128})["'],?\s*[)\]]
      | \(?["'][\w.@+-]{1,64}:(?P<joined>[^\s"'`\\:/]{8,128})["']
    )""",
    re.VERBOSE | re.ASCII,
)
_NO_LOGIN = re.compile(r"author(?!i[sz])|account_?(?:ids?|numbers?)")
_HEADER = re.compile(r"B(?:earer|asic) (?P<value>[\w.~+/-]{16,}=*)", re.ASCII)
_URL = re.compile(r"://(?P<user>[^\s:/@\"'`]{0,64}):(?P<value>[^\s/@\"'`\\]{4,128})@(?P<host>[\w.-]+)")
_LOCAL_HOST = re.compile(
    r"[\w-]+|127\.[\d.]+|0\.0\.0\.0|(?:.*\.)?example\.\w+|.*\.(?:test|invalid|example|local(?:host)?)"
)
_USUAL_PASSWORD = re.compile(r"(?:my|db|the)?[_-]?(?:pass(?:word|wd)?|pwd|secret|token|admin|root|postgres)\d*", re.I)


def named_values(text: str) -> Iterator[tuple[str, Span]]:
    lower = _lowered(text)
    for word in _TELLING_WORD.finditer(lower):
        if not (match := _VALUE.match(text, word.end())):
            continue
        before = lower[max(0, word.start() - 60) : word.start()]
        is_constant = text[word.start() : word.end()] == "KEY" and not _LOOKUP_KEY.search(before)
        if (word[0] == "key" and not (is_constant or _KEY_PREFIX.search(before))) or _HARMLESS_PREFIX.search(before):
            continue
        group = "quoted" if match["quoted"] else "bare"
        is_list = "," in text[word.end() : match.start(group)] and not _DEFAULT_OF_VARIABLE.search(before)
        if is_list or (group == "bare" and _CODE.fullmatch(match[group])):
            continue
        is_password = word[0].startswith("p")
        if len(match[group]) >= (SHORTEST_PASSWORD if is_password else SHORTEST_KEY) and looks_generated(match[group]):
            yield "password" if is_password else "secret key", match.span(group)
        elif group == "quoted" and _SIGNING_NAME.search(before + word[0]) and _signs(match[group]):
            yield "signing key", match.span(group)


def login_passwords(text: str) -> Iterator[tuple[str, Span]]:
    """The second half of a login, as in `auth=(user, "...")`, `smtp.login(user, "...")` or `"user:..."`."""
    lower = _lowered(text)
    for word in _LOGIN_WORD.finditer(lower):
        if (match := _LOGIN.match(text, word.end())) and not _NO_LOGIN.match(lower, word.start()):
            group = "second" if match["second"] else "joined"
            # Ids, hosts and addresses stand in such places too, and have one case of letters.
            if looks_generated(value := match[group]) and value not in (value.lower(), value.upper()):
                yield "password", match.span(group)


def _lowered(text: str) -> str:
    return text.lower() if text.isascii() else text.translate(_ASCII_LOWER)


def signing_arguments(text: str) -> Iterator[tuple[str, Span]]:
    for call in _SIGNING_CALLS:
        for match in call.finditer(text):
            if _signs(match["value"]):
                yield "signing key", match.span("value")


def _signs(value: str) -> bool:
    """A signing key works however easy it is to guess, so words count too, unless they name a setting."""
    is_chosen = bool(_CHOSEN_WORDS.fullmatch(value)) and not _NAMES_A_SETTING.search(value)
    return looks_generated(value) or (is_chosen and not is_stand_in(value))


def header_values(text: str) -> Iterator[tuple[str, Span]]:
    for match in _HEADER.finditer(text):
        if looks_generated(match["value"]):
            yield "authorization header", match.span("value")


def url_passwords(text: str) -> Iterator[tuple[str, Span]]:
    for match in _URL.finditer(text):
        value = match["value"]
        if _LOCAL_HOST.fullmatch(match["host"]):
            is_real = len(value) >= SHORTEST_PASSWORD and looks_generated(value)
        else:
            is_real = not (is_stand_in(value) or _USUAL_PASSWORD.fullmatch(value) or re.fullmatch("[A-Za-z_-]+", value))
        if is_real:
            yield "password in a URL", match.span("value")
