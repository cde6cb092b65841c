"""No Docker engine is at hand, so the Dockerfile is linted, and its steps and the script's commands are replayed."""

import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import urllib.request

import pytest

from grader.results import ClassResults
from tests.conftest import program
from tests.environments import environment_without_the_grader
from tests.notebooks import CORRECT, ROOT, write
from tests.processes import succeed

SCRIPT = ROOT / "scripts/grader-in-docker"
STEPS = re.findall(r"^([A-Z]+) (.*)", (ROOT / "Dockerfile").read_text().replace("\\\n", ""), re.M)
RECORDING_DOCKER = f"#!{sys.executable}\nimport json, sys\nif sys.argv[1] == 'run': print(json.dumps(sys.argv[2:]))"


def test_the_dockerfile_and_the_scripts_are_linted():
    assert succeed(program("dockerfile-utils"), "lint", ROOT / "Dockerfile").strip() == ""
    scripts = [path for path in (ROOT / "scripts").iterdir() if path.is_file() and path.suffix != ".py"]
    assert succeed(program("shellcheck"), *scripts, ROOT / ".ci/run") == ""


def test_debian_has_the_packages_that_it_installs():
    if "release" not in succeed(program("apt-cache"), "policy").replace("release a=now", ""):
        pytest.skip("apt has no package lists yet")
    packages = re.search(r"--no-install-recommends ([^&]+)", " ".join(text for _, text in STEPS))[1].split()
    assert succeed("apt-cache", "policy", *packages).count("Candidate:") == len(packages) > 0


@pytest.fixture
def docker_run(tmp_path):
    """What the script gives to `docker run`: its options, and the arguments after the image."""
    (tmp_path / "docker").write_text(RECORDING_DOCKER)
    (tmp_path / "docker").chmod(0o755)
    (tmp_path / "第 11 週").mkdir()

    def run(*arguments, **variables):
        variables["PATH"] = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
        words = json.loads(succeed(SCRIPT, *arguments, cwd=tmp_path / "第 11 週", env=os.environ | variables))
        image = words.index("grader:local")
        return words[:image], words[image + 1 :]

    return run


def test_only_the_pages_have_a_network_and_only_on_the_hosts_loopback(docker_run, tmp_path):
    def network(options):
        return [option for option in options if option.startswith(("--network", "--publish"))]

    options, arguments = docker_run("grade", "a b.zip")
    assert (network(options), arguments) == (["--network=none"], ["grade", "a b.zip"])
    assert [option for option in options if "volume" in option] == [f"--volume={tmp_path}/第 11 週:{tmp_path}/第 11 週"]
    for command in ("open", "review"):
        assert network(docker_run(command)[0]) == ["--publish=127.0.0.1:8765:8765"]


def replay_the_build(image):
    """Into a virtual environment. Debian's packages and the `colab` extra are left out."""
    programs = environment_without_the_grader(image / "python")
    succeed(sys.executable, "-m", "uv", "pip", "install", "--python", image / "python", "pip")
    context = re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.M)
    variables = {"PATH": f"{programs}:{os.defpath}"}
    for instruction, text in STEPS:
        text = text.replace("/opt/source", str(image / "source"))
        if instruction == "COPY":
            os.mkdir(target := shlex.split(text)[1])
            succeed("cp", "-r", *context, target, cwd=ROOT)
        elif instruction == "RUN" and "apt-get" not in text:
            succeed(
                "sh",
                "-c",
                re.sub(r"--mount=\S+|\[colab\]", "", text),
                env=os.environ | variables | {"PIP_COMPILE": "false"},
            )
        elif instruction == "ENV":
            variables["HOME"] = str(image) + text.removeprefix("HOME=")
        elif instruction == "ENTRYPOINT":
            entry_point = json.loads(text)
    return [shutil.which(entry_point[0], path=variables["PATH"]), *entry_point[1:]], variables


@pytest.mark.installs
def test_the_replayed_image_grades_and_serves_the_course(docker_run, tmp_path):
    entry_point, variables = replay_the_build(tmp_path / "image")
    folder = write(tmp_path / "第 11 週/class/a1.ipynb", CORRECT).parents[1]
    succeed(*entry_point, *docker_run("grade", "class")[1], cwd=folder, env=variables)
    assert ClassResults.load(folder / "grading")["a1"].score == 100

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [*entry_point, *docker_run("open", GRADER_PORT=str(port))[1]]
    with subprocess.Popen(command, cwd=folder, env=variables, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip()
            # Docker forwards to another address than 127.0.0.1, and leaves the browser's Host header as it is.
            forwarded = urllib.request.Request(url.replace(".1:", ".2:"), headers={"Host": f"127.0.0.1:{port}"})
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(forwarded) as page:
                assert url.startswith(f"http://127.0.0.1:{port}/")
                assert "/assignments/grading/" in page.read().decode()
        finally:
            server.terminate()
