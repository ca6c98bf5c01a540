"""Keys are put together as the tests run, so that this file holds none for a scanner to find."""

import ast
import base64
import json
import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluator.masking import find_secrets, mask


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


def token(**claims):
    parts = [base64.urlsafe_b64encode(json.dumps(part).encode()).decode() for part in ({"alg": "HS256"}, claims)]
    return ".".join([*(part.rstrip("=") for part in parts), noise(43)])


HEX = noise(32, "0123456789abcdef")
PEM = ["-----BEGIN RSA " + "PRIVATE KEY-----", noise(64), noise(65)[1:], "-----END RSA PRIVATE KEY-----"]


@pytest.mark.parametrize(
    ("template", "value", "kind"),
    [
        ("client('{}')", "AKIA" + noise(16, string.ascii_uppercase + "234567"), "AWS access key"),
        ("git clone https://{}@github.com/a/b", "ghp_" + noise(36), "GitHub token"),
        ('API_KEY = "{}"', "sk_live_" + noise(24), "Stripe key"),
        ('{{"text": "one\\n{}"}}', "sk-ant-api03-" + noise(80), "Anthropic key"),
        ("createClient(url, '{}')", token(role="service_role"), "JSON Web Token"),
        ('const apiKey: string = "{}";', HEX, "secret key"),
        ('{{"client_secret": "{}"}}', noise(30), "secret key"),
        ('KEY = os.environ.get("WEATHER_API_KEY", "{}")', HEX, "secret key"),
        ("const key = process.env.API_KEY || '{}'", HEX, "secret key"),
        ("const apiKey = process.env.KEY ?? '{}'", HEX, "secret key"),
        ("jwt.sign({{ id: idOf(user), at: 1 }}, '{}')", noise(15), "signing key"),
        ("hmac.new(b'{}', body, 'sha256')", noise(24), "signing key"),
        ('app.secret_key = "{}"', "super-" + "secret-key-2024", "signing key"),
        ("export AWS_SECRET_ACCESS_KEY={}", noise(40), "secret key"),
        ("curl 'https://api.io/v1?api_key={}&q=1'", HEX, "secret key"),
        ("db:\n  password: {}\n", "Tr0ub4dor" + "x9Q", "password"),
        ("connect(password='{}')", "S3cr3t!" + "Pr0d#77", "password"),
        ('SMTP_LOGIN = ("billing", "{}")', noise(18), "password"),
        ("smtp.login(user, '{}')", noise(18), "password"),
        ("const credentials = [\n  'ops',\n  '{}',\n];", noise(18), "password"),
        ("btoa('ops:{}')", noise(18), "password"),
        ("curl -H 'Authorization: Bearer {}'", noise(40), "authorization header"),
        ("postgres://app:{}@db.acme.io/app", "hunter" + "22", "password in a URL"),
    ],
)
def test_a_secret_is_found_and_masked(template, value, kind):
    text = "first line\n" + template.format(value)
    [found] = find_secrets(text)
    assert (found.kind, text[slice(*found.span)]) == (kind, value)
    assert found.line == text[: text.index(value)].count("\n") + 1
    assert value not in mask(text)
    assert find_secrets(mask(text)) == []


@pytest.mark.parametrize(
    "text",
    [
        "AKIAIOSFODNN7" + "EXAMPLE",
        'key = "ghp_' + "x" * 36 + '"',
        'key = "sk-' + "1234567890abcdef" * 2 + '"',
        'API_KEY = "your-api-key-here-2024"',
        'API_KEY = os.environ["API_KEY"]',
        'token = "test-token-1a2b3c4d5e6f"',
        f'STRIPE_SECRET_KEY = "sk_test_{noise(24)}"',
        f'STRIPE_API_KEY = "pk_live_{noise(24)}"',
        'password = "password123"',
        'password: "Password123!"',
        'password = "correct-horse-battery-9"',
        'password: "Password must have 8 characters"',
        'PASSWORD = "^(?=.*[0-9]).{8,}$"',
        "password: ${DB_PASSWORD_2}",
        "password = hash_sha256_v2",
        "token = self.oauth2_client.token_v1",
        'auth=("user", "password123")',
        'LOGIN = ("billing", os.environ["SMTP_PASSWORD"])',
        f'account = ("main", "{HEX}")',
        f'authors = ["ada", "{noise(18)}"]',
        f'CACHE_KEY = "{HEX}"',
        'SECRET_KEY = "dev-only-secret-1"',
        'JWT_SECRET = "JWT_SECRET_V2"',
        "jwt.encode(claims, key, 'algorithm')",
        f'cache_key = "{HEX}"',
        f'nextPageToken: "{HEX}"',
        f'["token", "{HEX}"]',
        "postgres://postgres:postgres@localhost:5432/app",
        "mysql://user:password@db.acme.io/app",
        "redis://:${REDIS_PASSWORD}@cache.acme.io",
        f"SUPABASE_KEY = '{token(role='anon')}'",
        f'{{apiKey: "AIza{noise(35)}", authDomain: "a.firebaseapp.com"}}',
        "task-" + noise(40),
        f"{PEM[0]}\n...\n{PEM[-1]}",
    ],
)
def test_what_only_looks_like_a_secret_is_left_alone(text):
    assert find_secrets(text) == []
    assert mask(text) == text


@pytest.mark.parametrize("source", ['KEY = """' + "\n".join(PEM) + '"""\n', 'KEY = "' + "\\n".join(PEM) + '"\n'])
def test_masked_source_keeps_its_lines_and_parses(source):
    masked = mask(source)
    assert not any(line in masked for line in PEM[1:-1])
    assert masked.count("\n") == source.count("\n")
    assert ast.literal_eval(ast.parse(masked).body[0].value).count("\n") == 3


@pytest.mark.parametrize("sign", "+- ")
def test_a_private_key_is_masked_on_either_side_of_a_diff(sign):
    masked = mask("".join(f"{sign}{line}\n" for line in PEM))
    assert not any(line in masked for line in PEM[1:-1])


@pytest.mark.parametrize("sign", "+- ")
@pytest.mark.parametrize("shown", [PEM[1:], PEM[:-1]], ids=["end", "start"])
def test_a_hunk_with_one_end_of_a_private_key_is_masked_and_keeps_its_signs(shown, sign):
    hunk = "".join(f"{sign}{line}\n" for line in shown)
    masked = mask(f"@@ -5,3 +5,3 @@\n{hunk}@@ -40 +40 @@\n ----- notes -----\n")
    assert not any(line in masked for line in PEM[1:-1])
    assert masked.count(f"\n{sign}MASKED_") == 2


@pytest.mark.parametrize("start", ["", "+", "    12\t", "keys/id.pem:12:"])
def test_the_middle_of_a_private_key_is_masked(start):
    masked = mask("".join(f"{start}{line}\n" for line in PEM[1:-1]))
    assert not any(line in masked for line in PEM[1:-1])
    assert masked.count(f"{start}MASKED_") == 2


@pytest.mark.parametrize("lines", [["-----BEGIN CERTIFICATE-----", *PEM[1:-1]], [HEX * 2, HEX[::-1] * 2]])
def test_a_certificate_and_a_list_of_digests_are_not_masked(lines):
    assert mask("\n".join(lines)) == "\n".join(lines)


def test_the_end_of_a_certificate_is_not_masked():
    hunk = f" {PEM[1]}\n -----END CERTIFICATE-----\n"
    assert mask(hunk) == hunk


def test_a_value_is_masked_wherever_it_stands_and_secrets_stay_apart():
    first, second, echo = mask(f"API_KEY={HEX}\nAPI_KEY={noise(33)}\n{HEX}").split("\n")
    assert first == f"API_KEY={echo}" != second
    assert HEX not in echo


@given(
    st.lists(st.sampled_from([*PEM, HEX, "token", "password", "=", '"', "\n", "İ", "\\n", "://a:", "@b.io", "\ud800"]))
)
def test_masking_never_changes_the_number_of_lines(parts):
    text = "".join(parts)
    assert mask(text).count("\n") == text.count("\n")
