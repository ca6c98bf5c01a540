import json

import pytest

from evaluator.sandbox.docker.versions import official_images
from tests.cli.command import write


def engines(wanted):
    return json.dumps({"engines": {"node": wanted}})


def requires(wanted):
    return {"pyproject.toml": f'[project]\nrequires-python = "{wanted}"'}


@pytest.mark.parametrize(
    ("files", "node"),
    [
        ({}, "22"),
        ({".nvmrc": "# for CI\r\nv20.11.1\r\n"}, "20"),
        ({".nvmrc": "\ufefflts/hydrogen"}, "18"),
        ({".nvmrc": "lts/*", "package.json": engines("24.x")}, "24"),
        ({".node-version": "24", "package.json": engines(">=18")}, "24"),
        ({".tool-versions": "python 3.10.4\nnodejs 18.1.0"}, "18"),
        ({"package.json": '{"volta": {"node": "20.1.0"}}'}, "20"),
        ({"package.json": engines(">= 18.0.0")}, "22"),
        ({"package.json": engines("^18.17 || ^20")}, "20"),
        ({"package.json": engines("20.11.1")}, "20"),
        ({"package.json": engines(">=18 <22.0.0")}, "20"),
        ({"package.json": engines(">=20"), "apps/web/package.json": engines(">=23.6")}, "24"),
        ({"package.json": engines("latest")}, "22"),
        ({"package.json": engines(20)}, "22"),
        ({"package.json": "[", ".nvmrc": "evil/image:1"}, "22"),
    ],
)
def test_node(app, files, node):
    write(app, files)
    assert official_images(app)[0] == f"node:{node}-slim"


def test_a_pin_as_powershell_writes_it(app):
    (app / ".nvmrc").write_text("v20.11.1\r\n", encoding="utf-16")
    assert official_images(app)[0] == "node:20-slim"


@pytest.mark.parametrize(
    ("files", "python"),
    [
        ({}, "3.12"),
        ({".python-version": "3.10.14\n", **requires(">=3.9")}, "3.10"),
        ({".python-version": "my-environment"}, "3.12"),
        ({"api/runtime.txt": "python-3.9.18", "api/requirements.txt": ""}, "3.9"),
        ({"Pipfile": '[requires]\npython_version = "3.11"'}, "3.11"),
        (requires(">=3.9"), "3.12"),
        (requires(">=3.14"), "3.14"),
        (requires(">=3.9,<3.12"), "3.11"),
        (requires("==3.10.4"), "3.10"),
        (requires("three"), "3.12"),
        ({"pyproject.toml": '[tool.poetry.dependencies]\npython = "^3.13"'}, "3.13"),
        ({"pyproject.toml": '[tool.poetry.dependencies]\npython = "~3.10"'}, "3.10"),
        ({"pyproject.toml": "project = ["}, "3.12"),
    ],
)
def test_python(app, files, python):
    write(app, files)
    assert official_images(app)[1] == f"python:{python}"
