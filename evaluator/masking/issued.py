"""Credentials whose issuer gave them a shape of their own.

Each pattern starts with a literal, which lets the regular expression engine skip ahead to it.
"""

import re

_PATTERNS = {
    "AWS access key": r"A[KS]IA[A-Z0-9]{16}\b",
    "GitHub token": r"g(?:h[pousr]_[A-Za-z0-9]{30,}|ithub_pat_\w{50,})",
    "GitLab token": r"glpat-[\w-]{20,}",
    "Anthropic key": r"sk-ant-[\w-]{24,}",
    "API key": r"sk-(?:(?:proj|svcacct|admin|or-v1|live|prod)-[\w-]{20,}|[A-Za-z0-9]{32,})",
    "Stripe key": r"sk_(?:live|prod)_[A-Za-z0-9]{16,}",
    "Stripe restricted key": r"rk_live_[A-Za-z0-9]{16,}",
    "webhook secret": r"whsec_[A-Za-z0-9+/]{24,}=*",
    "Slack token": r"x(?:ox[abeprs]|app)-\d[\w-]{18,}",
    "Slack webhook": r"hooks\.slack\.com/services/T\w+/B\w+/(?P<value>\w{20,})",
    "Discord webhook": r"discord(?:app)?\.com/api/webhooks/\d+/(?P<value>[\w-]{50,})",
    "Google API key": r"AIza[\w-]{35}",
    "Google client secret": r"GOCSPX-[\w-]{24,}",
    "Google access token": r"ya29\.[\w-]{40,}",
    "SendGrid key": r"SG\.[\w-]{16,}\.[\w-]{24,}",
    "npm token": r"npm_[A-Za-z0-9]{36}\b",
    "PyPI token": r"pypi-AgE[\w-]{50,}",
    "Hugging Face token": r"hf_[A-Za-z0-9]{34}\b",
    "Groq key": r"gsk_[A-Za-z0-9]{48,}",
    "xAI key": r"xai-[A-Za-z0-9]{60,}",
    "Supabase key": r"sb(?:p_[a-f0-9]{40}|_secret_[\w-]{24,})",
    "Shopify token": r"shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32}",
    "DigitalOcean token": r"do[opr]_v1_[a-f0-9]{64}",
    "Azure storage key": r"AccountKey=(?P<value>[A-Za-z0-9+/]{80,}=*)",
    "JSON Web Token": r"eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}",
}
ISSUED = {kind: re.compile(pattern, re.ASCII) for kind, pattern in _PATTERNS.items()}

PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?P<body>(?:[^-]|-(?!----)){60,14000}?)(?:-?-----END|\Z)"
)
"""A diff that removes the key puts a sixth dash before its last line."""
KEY_EDGE = re.compile(r"-----(?P<edge>BEGIN|END) [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----")
BARE_KEY_LINES = re.compile(
    r"(?m)^(?:(?:[^\n]{0,80}[\s:→|\"'])?[+-]?[A-Za-z0-9+/]{64}(?:[A-Za-z0-9+/]{6})?\W{0,4}(?:\n|\Z)){2,}"
)
"""Lines as wide as those of a key in PEM's or OpenSSH's format, each perhaps behind a line number or a diff's sign."""
KEY_LINE = re.compile(r"[A-Za-z0-9/][A-Za-z0-9+/]{15,}=*")
"""A plus at its start is left out, since it may be a diff's."""
