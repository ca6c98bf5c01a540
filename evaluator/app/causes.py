"""Tells a failure that the environment caused from a fault of the app.

A failure is excused only on positive evidence in its output, and never when that output also shows a fault which no
environment would mend.
"""

import re
from collections.abc import Mapping, Sequence

from evaluator.app.services import SERVICES

_APP_FAULT = re.compile(
    r"""error\ TS\d+|Type\ error:|\b(?:Reference|Indentation|Name|ModuleNotFound)Error\b|EJSONPARSE|EADDRINUSE
    |\bSyntaxError\b(?!:\ The\ requested\ module\ 'node:)|TypeError:\ (?!crypto\.).*\ is\ not\ a\ (?:function|constr)
    |Cannot\ find\ (?:module|package)\ '(?!node:|\S*\.prisma|\S*\.node')|Can't\ resolve\ '(?!@vercel/turbopack)
    |[Ff]ailed\ to\ resolve\ import|Could\ not\ resolve\ "|is\ not\ exported\ by|\bE404\b|\bETARGET\b
    |ERR_PNPM_FETCH_404|ERR_PNPM_NO_MATCHING_VERSION""",
    re.X,
)
_NO_CONNECTION = re.compile(
    r"""ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|[Cc]onnection\ refused|Connect\ call\ failed
    |Can't\ reach\ database|failure\ in\ name\ resolution|Name\ or\ service\ not\ known
    |[Cc]ould\ not\ (?:resolve|translate)\ host|Network\ is\ unreachable|NameResolutionError""",
    re.X,
)
_TUNNEL_REFUSED = re.compile(r"403:? (?:Forbidden|Host not allowed)|\bE403\b|[Tt]unnel|ProxyError|from Google Fonts")
_DOWNLOAD_FAILED = re.compile(r"\b403\b|fetch failed|(?:[Ff]ailed|[Uu]nable) to (?:fetch|download|access)|ECONNRESET")
_HOST = re.compile(
    r"""(?:ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ENETUNREACH|Failed\ to\ resolve|resolve\ host(?:name)?:?|host\ name)
    \ ["']?((?:[\w-]+\.)+[a-z]{2,}|db|database|postgres(?:ql)?)\b""",
    re.X,
)
_NO_DNS = re.compile(r"failure in name resolution|Name or service not known")
_OLD_NODE = re.compile(
    r"""^.*(?:You\ are\ using\ Node\.js\ [\d.]+\..*requi|Node\.js\ v?[\d.]+\ is\ not\ supported
    |requires\ (?:at\ least\ )?Node(?:\.js)?\ (?:version\ )?[>=v\ ]*\d|engine\ "node"\ is\ incompatible
    |ERR_PNPM_UNSUPPORTED_ENGINE|error\ code\ EBADENGINE|only\ supports\ Node\.js
    |No\ such\ built-in\ module:\ node:sqlite|Cannot\ find\ module\ 'node:sqlite'
    |bad\ option:\ --(?:experimental-(?:strip-types|sqlite|transform-types)|env-file)).*""",
    re.X | re.M,
)
_ENGINE_WARNING = re.compile(r"EBADENGINE +package: '(\S+)',\n.*required: \{[^}]*node: '([^']+)'")
_OLD_PYTHON = re.compile(r"^.*requires a different Python.*", re.M)
_NO_PROGRAM = re.compile(
    r"""\b(node|npm|python3?|git|make|g\+\+|gcc|cargo|go|ruby|php|java|deno|docker|docker-compose|psql)
    '?:\ (?:command\ )?not\ found
    |not\ found:\ (make|g\+\+)|spawn\ (git)\ ENOENT|(pg_config)\ executable\ not\ found
    |command\ '\S*(gcc)'\ failed:\ No\ such|Can\ not\ find\ valid\ (pkg-config)""",
    re.X,
)
_FAILING = re.compile(r"fail|error|unable|could not", re.I)
_DATABASE = re.compile(r"(?=.*connect).*(?:mongo|postgres|mysql|redis|database|\bdb\b)", re.I)
_OF_A_SERVICE = re.compile(
    rf"""{_NO_CONNECTION.pattern}|(?i:connect|time[ d]*out|unreachable|not\ reach|unavailable|database|redis|mongo)
    |"\ does\ not\ exist|extension\ "|Failed\ query|fetch\ failed""",
    re.X,
)
_REJECTED = re.compile(r"invalid|not valid|incorrect|malformed|unauthori[sz]ed|failed to parse|must (?:be|start)", re.I)
_CREDENTIAL = re.compile(r"(?:api|publishable|private|secret)[ _-]?key|credential|service account|accountSid", re.I)
_OTHER_RUNTIME = "Put one first on PATH, or under Docker set `image`."
_BY_URL = "run the app yourself and give its URL"


def unreachable(text: str) -> list[str]:
    """The database servers and outside hosts that the output says could not be reached."""
    failed = bool(_NO_CONNECTION.search(text))
    services = [
        service.name
        for service in SERVICES
        if re.search(service.refusal, text)
        or (failed and re.search(rf"(?::|port:? |', ){service.port}\b|{re.escape(service.host)}", text))
    ]
    ours = {service.host for service in SERVICES}
    hosts = [host for host in _HOST.findall(text) if host not in ours and not host.startswith("_mongodb")]
    return list(dict.fromkeys(services + hosts)) or (["an outside host"] if _NO_DNS.search(text) else [])


def lack(text: str, refused: Sequence[str], placeholders: Mapping[str, str], services: Sequence[str]) -> str | None:
    """What the environment lacked and the remedy, or None if the app is at fault.

    `refused` are the hosts that the sandbox has turned away or not reached so far; `services` those that the app
    has drivers for.
    """
    if _APP_FAULT.search(text):
        return None
    if too_old := _old_runtime(text):
        return too_old
    if program := _NO_PROGRAM.search(text):
        return _lacks_program(next(filter(None, program.groups())))
    missing = unreachable(text) or _blocked(text, refused)
    if not missing and services and any(_DATABASE.match(line) for line in filter(_FAILING.search, text.splitlines())):
        missing = [services[0]]
    return _needs(missing) if missing else _rejected_placeholder(text, placeholders)


def may_lack_service(text: str) -> bool:
    """Whether a service that is known to be missing may explain a failure: its output shows no other cause."""
    return tells_of_service(text) or not (_APP_FAULT.search(text) or _FAILING.search(text))


def tells_of_service(text: str) -> bool:
    return bool(_OF_A_SERVICE.search(text)) and not _APP_FAULT.search(text)


def missing_program(text: str) -> str | None:
    """For a command of the recipe's, which may name any program."""
    named = re.search(r"\bsh: (?:(?:line )?\d+: )?(?:exec: )?([\w./+-]+): (?:command )?not found", text)
    return _lacks_program(named[1]) if named else None


def unsupported_engine(install_output: str, failure: str) -> str | None:
    """The same, for a crash inside a package of which npm warned that it needs another Node."""
    crash = re.search(r"^\w*Error\b.*\n\s+at .*node_modules/((?:@[\w.-]+/)?[\w.-]+)/", failure, re.M)
    for package, wanted in _ENGINE_WARNING.findall(install_output):
        if crash and package.rpartition("@")[0] == crash[1] and re.match("(?:Type|Reference|Syntax)Error", crash[0]):
            return f"It crashed in {package}, which needs Node {wanted}. {_OTHER_RUNTIME}"
    return None


def _lacks_program(name: str) -> str:
    return f"The sandbox has no `{name}`. Install it under /usr, or under Docker choose an image that has it."


def _old_runtime(text: str) -> str | None:
    for runtime, said in (("Node", _OLD_NODE.search(text)), ("Python", _OLD_PYTHON.search(text))):
        if said:
            return f'The app needs a newer {runtime} ("{said[0].strip()[:200]}"). {_OTHER_RUNTIME}'
    if 'Unknown file extension ".ts"' in text and re.search(r"^[>$] .*(?<![\w-])node \S+\.ts$", text, re.M):
        return f"The app runs TypeScript directly, which needs Node 22.18 or newer. {_OTHER_RUNTIME}"
    wanted = re.search(r"No matching distribution found for (\S+?)[=>~]=(\d[\w.]*)", text)
    ignored = re.search(r"versions that require a different python version: (.*)", text)
    if wanted and ignored and re.search(rf"(?:^|; ){re.escape(wanted[2])}(?:\.0)* Requires-Python", ignored[1]):
        return f"{wanted[1]} {wanted[2]} needs another version of Python. {_OTHER_RUNTIME}"
    return None


def _blocked(text: str, refused: Sequence[str]) -> list[str]:
    """A refused host counts only if the failure is a download's: tools also call home, and carry on if they cannot."""
    hosts = list(dict.fromkeys(refused))
    named = [host for host in hosts if host in text]
    if _TUNNEL_REFUSED.search(text):
        return named or hosts[-3:]
    return named if _DOWNLOAD_FAILED.search(text) else []


def _needs(missing: list[str]) -> str:
    things = ", ".join(missing)
    if any(service.name in missing for service in SERVICES):
        return (
            f"It needs {things}, which the sandbox does not have. "
            f"Declare it under `services` in evaluator.yaml, or {_BY_URL}."
        )
    if any("placeholder" in host for host in missing):
        return f"It needs the service for which {things} stands in. With real settings, {_BY_URL}."
    return (
        f"It needs {things}, which the sandbox does not reach. "
        f"Add the host to `allowed_hosts` in evaluator.yaml, or {_BY_URL}."
    )


def _rejected_placeholder(text: str, placeholders: Mapping[str, str]) -> str | None:
    secrets = [name for name in placeholders if re.search(r"KEY|SECRET|TOKEN|SID|CREDENTIAL|ACCOUNT", name)]
    for line in text.splitlines():
        named = [name for name, value in placeholders.items() if name in line or (len(value) > 12 and value in line)]
        suspects = named or (secrets if _CREDENTIAL.search(line) else [])
        if suspects and _REJECTED.search(line.replace(".invalid", "")):
            names = ", ".join(suspects)
            return f"The placeholder for {names} was rejected. Give a real value under `env` in evaluator.yaml."
    return None
