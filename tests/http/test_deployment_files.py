"""The access settings of the Compose and Kubernetes files, given to a real server."""

import os
import subprocess

import pytest
import yaml

from contract import ROOT

APP = "https://app.example.com"


def from_compose(key_file):
    """(the variables, the key file's path in the container), with KEY_FILE and CORS_ORIGIN set."""
    compose = yaml.safe_load((ROOT / "docker/compose.yaml").read_text())
    given = {"KEY_FILE": str(key_file), "CORS_ORIGIN": APP, "POSTGRES_PASSWORD": "-"}

    def expand(text):
        return subprocess.check_output(["sh", "-c", f'printf %s "{text}"'], text=True,
                                       env=os.environ | given)

    replica = compose["services"]["mazed-1"]
    [secret] = replica["secrets"]
    assert expand(compose["secrets"][secret]["file"]) == str(key_file)
    variables = {name: expand(value) for name, value in replica["environment"].items()}
    return variables, f"/run/secrets/{secret}"


def from_kubernetes(_):
    deployment = next(yaml.safe_load_all((ROOT / "docker/kubernetes.yaml").read_text()))
    pod = deployment["spec"]["template"]["spec"]
    [container], [volume] = pod["containers"], pod["volumes"]
    [mount], [item] = container["volumeMounts"], volume["secret"]["items"]
    assert mount["name"] == volume["name"]
    variables = {each["name"]: each.get("value") for each in container["env"]}
    return variables, f"{mount['mountPath']}/{item['path']}"


@pytest.mark.parametrize("read_settings", [from_compose, from_kubernetes])
def test_keys_and_origins_are_in_force(start_server, tmp_path, read_settings):
    key_file = tmp_path / "keys"
    key_file.write_text("for-pages read\n")
    variables, mounted_at = read_settings(key_file)
    assert variables["MAZED_API_KEY_FILE"] == mounted_at
    server = start_server(env=variables | {"MAZED_API_KEY_FILE": key_file, "MAZED_STORE": "memory"})
    page = {"Origin": APP, "Authorization": "Bearer for-pages"}
    server.get("/v1/maps", headers=page).ok()
    server.delete("/v1/live/hall", headers=page).problem(403, "forbidden")
    server.get("/v1/maps").problem(401, "unauthorized")
