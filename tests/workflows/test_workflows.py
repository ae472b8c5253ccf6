"""The workflows, the pre-commit hook, and the manual's recipes for CI. The tools and `clocksolve` must be on the PATH."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
WORKFLOWS = {path.name: path.read_text() for path in (ROOT / ".github/workflows").iterdir()}
PAGES = "".join((ROOT / "docs" / name).read_text() for name in ("ci.md", "design.md"))
RECIPES = re.findall(r"```yaml\n(.*?)```", PAGES, re.DOTALL)
GITHUB = [recipe for recipe in RECIPES if "jobs" in yaml.safe_load(recipe)]
GITLAB = [recipe for recipe in RECIPES if "levels" in yaml.safe_load(recipe)]
(PRE_COMMIT,) = (recipe for recipe in RECIPES if "repos" in yaml.safe_load(recipe))
ALL_GITHUB = WORKFLOWS | {f"recipe {number}": recipe for number, recipe in enumerate(GITHUB, 1)}

# The first major version of each whose action.yml runs on Node 24. That of maturin-action moved within v1.
FIRST_ON_NODE_24 = {
    "actions/cache": 5,
    "actions/checkout": 5,
    "actions/deploy-pages": 5,
    "actions/download-artifact": 7,
    "actions/setup-node": 5,
    "actions/setup-python": 6,
    "actions/upload-artifact": 6,
    "actions/upload-pages-artifact": 5,
    "PyO3/maturin-action": 1,
}
LEVEL = "clocks = 2\nmodulus = 4\nswitches = [[0], [0, 1]]\n[[case]]\nstart = [2, 3]\nexpect = {}\n"


def steps(workflow):
    return [step for job in yaml.safe_load(workflow)["jobs"].values() for step in job["steps"]]


def release_script(name):
    (script,) = (step["run"] for step in steps(WORKFLOWS["release.yml"]) if step.get("name") == name)
    return script


def shell(script, folder, **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    command = ["bash", "-eo", "pipefail", "-c", f"exec 2>&1\n{script}"]
    return subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True, check=False)


def succeeds(script, folder, **variables):
    run = shell(script, folder, **variables)
    assert run.returncode == 0, run.stdout
    return run.stdout


@pytest.mark.parametrize("name", ALL_GITHUB)
def test_actionlint_passes(name, tmp_path):
    (tmp_path / "workflow.yml").write_text(ALL_GITHUB[name])
    succeeds("actionlint workflow.yml", tmp_path)


def test_every_action_runs_on_a_supported_node():
    actions = [use.split("@v") for use in re.findall(r"uses: (\S+)", "".join([*WORKFLOWS.values(), *RECIPES]))]
    assert actions
    for action, major in actions:
        assert int(major) >= FIRST_ON_NODE_24[action], action


@pytest.mark.parametrize("index", range(len(GITLAB)))
def test_gitlab_recipes_fit_its_schema(index, tmp_path):
    (tmp_path / "job.yml").write_text(GITLAB[index])
    succeeds("check-jsonschema --builtin-schema vendor.gitlab-ci job.yml", tmp_path)


def test_a_release_needs_the_tag_of_its_version():
    version = succeeds("clocksolve --version", ROOT).split()[1]
    script = release_script("Compare the tag with the version")
    succeeds(script, ROOT, GITHUB_REF_NAME=f"v{version}")
    assert shell(script, ROOT, GITHUB_REF_NAME=f"v{version}1").returncode == 1
    assert re.search("^## (.*)", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE)[1] == version


@pytest.fixture
def release(tmp_path):
    """A release's files, as the workflow packs them."""
    folder = tmp_path / "release"
    (folder / "installed/bin").mkdir(parents=True)
    shutil.copy(shutil.which("clocksolve"), folder / "installed/bin")
    shutil.copy(ROOT / "LICENSE", folder)
    shutil.copy(ROOT / "CHANGELOG.md", folder)
    succeeds(release_script("Pack the command"), folder, PLATFORM="x86_64-linux")
    (folder / "dist/clocksolve.html").write_text("a file that the recipes don't download")
    succeeds(release_script("Write the checksums and the notes"), folder)
    assert "### " in (folder / "notes.md").read_text()
    return folder / "dist"


@pytest.mark.parametrize("host", ["GitHub", "GitLab"])
def test_a_recipe_checks_levels_with_a_release(host, release, tmp_path):
    if host == "GitHub":
        download, check = (step["run"] for step in steps(GITHUB[0]) if "run" in step)
        script = f'({download})\nPATH=$(cat "$GITHUB_PATH")\n{check}'
    else:
        script = "\n".join(yaml.safe_load(GITLAB[0])["levels"]["script"])
    variables = {"CLOCKSOLVE_RELEASE": release.as_uri(), "RUNNER_TEMP": tmp_path, "GITHUB_PATH": tmp_path / "path"}
    project = tmp_path / "project"
    (project / "levels").mkdir(parents=True)

    def run(expect):
        (tmp_path / "path").write_text("")
        (project / "levels/one.toml").write_text(LEVEL.format(expect))
        return shell(script, project, **variables)

    assert run(2).returncode == 0
    assert run(3).returncode == 1
    with open(release / "clocksolve-x86_64-linux.tar.gz", "ab") as archive:
        archive.write(b"\0")
    damaged = run(2)
    assert damaged.returncode == 1 and "did NOT match" in damaged.stdout


def test_the_hook_checks_levels_and_no_other_toml(tmp_path):
    hooks, project = tmp_path / "hooks", tmp_path / "project"
    hooks.mkdir()
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks)
    commit = "git -c user.name=test -c user.email=test@localhost commit -qm hooks"
    revision = succeeds(f"git init -q; git add .; {commit}; git rev-parse HEAD", hooks).split()[-1]

    # The other hook differs only in building the command, which takes minutes.
    built, installed = yaml.safe_load((hooks / ".pre-commit-hooks.yaml").read_text())
    assert {key for key in built | installed if built[key] != installed[key]} == {"id", "description", "language"}
    config = PRE_COMMIT.replace("CLOCKSOLVE_GIT", str(hooks)).replace("CLOCKSOLVE_REV", revision)
    (project / "game/levels").mkdir(parents=True)
    (project / ".pre-commit-config.yaml").write_text(config.replace("id: clocksolve", "id: clocksolve-installed"))
    (project / "Cargo.toml").write_text("[package]")
    for expect, verdict in (2, "Passed"), (3, "wrong-cost"):
        (project / "game/levels/one.toml").write_text(LEVEL.format(expect))
        run = shell("git init -q; git add .; pre-commit run", project, PRE_COMMIT_HOME=tmp_path / "cache")
        assert verdict in run.stdout and (run.returncode == 0) == (expect == 2), run.stdout
