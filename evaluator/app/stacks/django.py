"""Django: migrated, then run by its own server, which also serves the static files."""

import re
import shlex
from dataclasses import replace

from evaluator.app.env_files import example_values, own_values
from evaluator.app.plan import Part
from evaluator.app.routes.servers import django_routes
from evaluator.app.source import Source
from evaluator.app.stacks.python import PythonProject


def recognise(source: Source) -> Part | None:
    project = PythonProject(source)
    modules = project.modules
    file = next((name for name in modules if re.fullmatch(r"(?:[^/]+/)?manage\.py", name)), None)
    if file is None or "django" not in modules[file]:
        return None
    manage = f"python {shlex.quote(file)}"
    settings = "\n".join(code for name, code in modules.items() if "settings" in name)
    build = [f"{manage} migrate --noinput --run-syncdb"]
    has_static = "django.contrib.staticfiles" in settings
    if has_static and re.search(r"^STATIC_ROOT\b", settings, re.M):
        build.append(f"{manage} collectstatic --noinput")
    # --insecure serves the static files even where DEBUG is off.
    insecure = " --insecure" if has_static and "whitenoise.runserver_nostatic" not in settings else ""
    part = project.part("Django", f'{manage} runserver --noreload{insecure} "$PORT"', build=tuple(build))
    return replace(part, offered_port=8000, routes=tuple(django_routes(modules)), env=_for_localhost(source, settings))


def _for_localhost(source: Source, settings: str) -> dict[str, str]:
    """Settings that come from variables tend to default to production, where Django turns `localhost` away."""
    read = set(re.findall(r"""["'](\w*(?:ALLOWED_HOSTS|DEBUG))["']""", settings)) - own_values(source).keys()
    examples = example_values(source)
    values = {name: examples.get(name) if name.endswith("DEBUG") else "localhost" for name in sorted(read)}
    return {name: value for name, value in values.items() if value and value.isalnum()}
