"""Made-up values for the variables that an app needs and nobody set. They parse, and they reach nothing."""

import base64
import re
from dataclasses import dataclass, replace

from evaluator.app.env_files import example_values, own_values
from evaluator.app.env_usage import Need, needs
from evaluator.app.package import Package
from evaluator.app.plan import Part
from evaluator.app.services import SERVICES
from evaluator.app.source import COMPONENTS, SCRIPTS, Source

_LABEL = "evaluator-placeholder"
_NOT_THE_APP = re.compile(
    r"(^|/)(?:supabase/functions|scripts|migrations|seeds?)/|(?:drizzle|playwright|cypress)\.config"
)
_SET_BY_OTHERS = re.compile(
    r"NODE_\w+|PORT|HOST|HOSTNAME|HOME|PATH|PWD|CI|MODE|DEV|PROD|SSR|BASE_URL|PUBLIC_URL|npm\w*"
)
_SET_BY_HOSTS = re.compile(r"(?:VERCEL|REPL)\w*")
"""With these an app believes that it runs at that hosting company, so they are set only if it stops without them."""
_FLAG = re.compile(
    r"(?:^|_)(?:ENABLED?|DISABLED?|USE|DEBUG|MOCK|FEATURE|SKIP|SHOW|IS|SENTRY|ANALYTICS|GA|GTM|POSTHOG)(?:_|$)"
)
_UNUSABLE = re.compile(r"your|<.*>|\[.*\]|xxx|change.?(?:me|this)|replace|example\.|\.\.\.|\$\{|todo|_here|-here", re.I)
_BLANK_TO_FILL = re.compile(r"your[-_ ]|<.*>$", re.I)
_DATABASE = re.compile(r"(?:DATABASE|DB|POSTGRES\w*|MONGO\w*|MYSQL|REDIS|DIRECT)_(?:URL|URI|CONNECTION\w*)$")
_OWN_SITE = re.compile(r"(?:^|_)(?:NEXTAUTH|AUTH|SITE|APP|CLIENT|FRONTEND|PUBLIC_BASE)_URL$|ORIGINS?$")
_OWN_API = re.compile(
    r"^(?:VITE_|REACT_APP_|NEXT_PUBLIC_|PUBLIC_|NUXT_PUBLIC_)?(?:APP_)?(?:API|BACKEND|SERVER|BASE)(?:_API|_BASE)?(?:_URL)?$"
)
_SHAPES = {
    r"CLERK_PUBLISHABLE_KEY$": "pk_test_" + base64.b64encode(f"{_LABEL}.invalid$".encode()).decode(),
    r"STRIPE\w*_PUBL\w*KEY$": "pk_test_evaluatorplaceholder",
    r"(?:STRIPE|CLERK)\w*_KEY$": "sk_test_evaluatorplaceholder",
    r"ACCOUNT_SID$": "ACevaluatorplaceholder",
    r"(?:URL|URI|ENDPOINT)$": f"https://{_LABEL}.invalid",
    r"(?:HOST|DOMAIN|BUCKET)$": f"{_LABEL}.invalid",
    r"EMAIL$": f"{_LABEL}@mail.invalid",
    r"KEY|SECRET|TOKEN|PASS(?:WORD)?$|SALT$": f"{_LABEL}-".ljust(32, "0"),
    r"_ID$": _LABEL,
}
_READ_BY_LIBRARIES = {
    "@clerk/nextjs": ("NEXT_PUBLIC_CLERK_PUBLISHABLE_KEY", "CLERK_SECRET_KEY"),
    "next-auth": ("NEXTAUTH_SECRET", "NEXTAUTH_URL"),
    "openai": ("OPENAI_API_KEY",),
    "@nuxtjs/supabase": ("SUPABASE_URL", "SUPABASE_KEY"),
}


@dataclass(frozen=True)
class _Setting:
    """What a value may depend on."""

    part: Part
    code: str
    examples: dict[str, str]
    site: str
    api: str | None


def with_placeholders(source: Source, parts: list[Part]) -> list[Part]:
    front = next((part for part in parts if part.entry), parts[-1])
    site = f"http://localhost:{front.port or front.offered_port or 3000}"
    return [replace(part, placeholders=_placeholders(source, part, parts, site)) for part in parts]


def _placeholders(source: Source, part: Part, parts: list[Part], site: str) -> dict[str, str]:
    if part.role == "files" and part.stack == "Static site":
        return {}
    own = source.at(part.folder)
    others = [other.folder for other in parts if other.folder != part.folder]
    files = {
        name: code
        for name, code in own.code(*SCRIPTS, *COMPONENTS, ".py", ".prisma").items()
        if not _NOT_THE_APP.search(name) and not any(own.at(name).folder.startswith(f"{other}/") for other in others)
    }
    package = Package.of(own)
    implied = {
        name: Need.USED for library, names in _READ_BY_LIBRARIES.items() if package.uses(library) for name in names
    }
    code = "\n".join(files.values())
    setting = _Setting(part, code, example_values(own), site, _api_address(source, parts, code))
    given = {*part.env, *(name for name, value in own_values(own).items() if not _BLANK_TO_FILL.match(value))}
    wanted = implied | needs(files)
    if "replit.com/oidc" in code:
        wanted["REPL_ID"] = Need.DEMANDED  # It is the client's id there, and the library refuses an empty one.
    values = {
        name: _value(name, need, setting)
        for name, need in sorted(wanted.items())
        if need in (Need.USED, Need.DEMANDED) and name not in given and not _SET_BY_OTHERS.fullmatch(name)
    }
    return {name: value for name, value in values.items() if value is not None}


def _value(name: str, need: Need, setting: _Setting) -> str | None:
    example = setting.examples.get(name, "")
    is_switch = _FLAG.search(name) or _SET_BY_HOSTS.fullmatch(name) or example.lower() in ("true", "false")
    if is_switch and need is not Need.DEMANDED:
        return None
    if _DATABASE.search(name):
        return example if re.match(r"(?:sqlite|file):", example) else _database(name, example, setting)
    is_secret = re.search(r"KEY|SECRET|TOKEN|PASS", name)
    if example and not is_secret and not _UNUSABLE.search(example) and "\0" not in example:
        return example
    if _OWN_SITE.search(name):
        return setting.site
    if _OWN_API.search(name) and setting.api:
        return setting.api
    shaped = next((value for pattern, value in _SHAPES.items() if re.search(pattern, name)), None)
    return shaped or (_LABEL if need is Need.DEMANDED else None)


def _database(name: str, example: str, setting: _Setting) -> str:
    provider = re.search(r"""datasource\s+\w+\s*\{[^}]*provider\s*=\s*"(\w+)""", setting.code)
    if provider and provider[1] == "sqlite":
        return f"file:./{_LABEL}.db"
    hints = (name.lower(), example, provider[1] if provider else "", " ".join(setting.part.services).lower())
    service = next((each for hint in hints for each in SERVICES if each.scheme[:5] in hint), None)
    if service is None and not setting.part.manager:
        return f"sqlite:///{_LABEL}.db"
    service = service or SERVICES[0]
    scheme = re.match(rf"{service.scheme}\+(?!srv)\w+", example)
    database = "" if service.name == "Redis" else "/placeholder"
    return (
        f"{scheme[0] if scheme else service.scheme}://placeholder:placeholder@{service.host}:{service.port}{database}"
    )


def _api_address(source: Source, parts: list[Part], caller: str) -> str | None:
    """The app's own back end, with `/api` where the server has that prefix and the caller leaves it out."""
    server = next((part for part in parts if part.role == "server"), None)
    if server is None or len(parts) == 1:
        return None
    own = source.at(server.folder)
    code = "\n".join(own.code(*SCRIPTS, ".py").values())
    written = re.search(r"(?:\bport\b[^\n\d]{0,40}|\.listen\()(\d{4,5})\b", code, re.I)
    port = server.port or own_values(own).get("PORT") or server.offered_port or (written and written[1])
    prefix = "/api" if re.search(r"""["']/api\b""", code) and not re.search(r"""["'`}]/api\b""", caller) else ""
    return f"http://localhost:{port}{prefix}" if port else None
