"""Which variables get placeholders, and what these look like."""

import pytest

from tests.app.apps import PAGE, package, plan

URL = "https://evaluator-placeholder.invalid"
KEY = "evaluator-placeholder-0000000000"


def placeholders(tmp_path, code, files=None, **recipe):
    app = {"package.json": package(start="node server.js"), "server.js": code} | (files or {})
    return plan(tmp_path, app, **recipe).parts[-1].placeholders


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("connect(process.env.SHOP_URL, process.env['SHOP_KEY'])", {"SHOP_URL": URL, "SHOP_KEY": KEY}),
        ("const { JWT_SECRET, SHOP_URL = 'x' } = process.env", {"JWT_SECRET": KEY}),
        ("const url = process.env.SHOP_URL\nif (!url) {\n  throw new Error('unset')\n}", {"SHOP_URL": URL}),
        ("const url = process.env.SHOP_URL\nif (!url) {\n  console.warn('unset')\n}\nuse(url)", {"SHOP_URL": URL}),
        ("createClient(process.env.SUPABASE_URL || '')", {"SUPABASE_URL": URL}),
        ("if (!process.env.REGION) throw new Error('unset')", {"REGION": "evaluator-placeholder"}),
        ("connect(process.env.SHOP_URL ?? 'http://localhost')", {}),
        ("fetch((process.env.API_URL || '') + '/items')", {}),
        ("if (process.env.REDIS_URL) useRedis(process.env.REDIS_URL)", {}),
        ("const key = process.env.AI_KEY\nconst ai = key ? client(key) : null", {}),
        ("const key = process.env.AI_KEY\nif (!key) return demo()", {}),
        ("run(process.env.ENABLE_TOKEN, process.env.VERBOSE, process.env.NODE_ENV, process.env.PORT)", {}),
        ("// process.env.OLD_KEY", {}),
    ],
)
def test_only_what_is_needed_gets_a_value(tmp_path, code, expected):
    assert placeholders(tmp_path, code) == expected


def test_own_values_and_the_recipe_come_first_then_usable_examples(tmp_path):
    code = "use(process.env.A_URL, process.env.B_URL, process.env.C_URL, process.env.D_URL, process.env.TITLE)"
    files = {
        ".env": "A_URL=https://a.test\nC_URL= # later\nD_URL=<url>",
        ".env.example": 'TITLE="My shop"\nD_URL=your-url-here',
    }
    assert placeholders(tmp_path, code, files, env={"B_URL": "b"}) == {"C_URL": URL, "D_URL": URL, "TITLE": "My shop"}


def test_a_database_address_fits_the_driver(tmp_path):
    files = {"package.json": package("mongoose", start="node server.js")}
    found = placeholders(tmp_path, "connect(process.env.DATABASE_URL)", files)
    assert found["DATABASE_URL"].startswith("mongodb://placeholder:placeholder@mongodb.invalid")


def test_python_settings(tmp_path):
    code = (
        "app = Flask('x')\na = os.environ['DATABASE_URL']\nb = os.getenv('B_KEY', 'dev')\n"
        "class Settings(BaseSettings):\n    jwt_secret: str\n    other_key: str = 'x'\n"
    )
    found = plan(tmp_path, {"app.py": code}).parts[0].placeholders
    assert found == {"DATABASE_URL": "sqlite:///evaluator-placeholder.db", "JWT_SECRET": KEY}


def test_a_front_end_and_its_back_end_are_pointed_at_each_other(tmp_path):
    files = {
        "client/package.json": package("vite", build="vite build"),
        "client/index.html": PAGE,
        "client/api.js": "fetch(`${import.meta.env.VITE_API_URL}/items`)",
        "server/index.js": "require('x').use(cors(process.env.CLIENT_URL)).get('/api/items').listen(4000)",
    }
    back, front = plan(tmp_path, files).parts
    assert back.placeholders == {"CLIENT_URL": "http://localhost:5173"}
    assert front.placeholders == {"VITE_API_URL": "http://localhost:4000/api"}


def test_a_hosting_companys_variable_is_set_only_if_the_app_stops_without_it(tmp_path):
    code = "if (!process.env.REPLIT_DOMAINS) throw new Error('unset');\nconst site = process.env.VERCEL_URL;"
    [part] = plan(tmp_path, {"package.json": package(start="node server.js"), "server.js": code}).parts
    assert list(part.placeholders) == ["REPLIT_DOMAINS"]
