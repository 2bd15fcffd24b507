"""`mazed solve` and the files that a map names."""

import pathlib
import re
import subprocess

from launcher import MAX_WAIT, environment, mazed_binary
from levels import as_tmx, as_tsx, layer, level, png_with_alpha, ros_yaml, tileset


def run(command, folder):
    command = re.sub("^mazed", f"'{pathlib.Path(mazed_binary()).resolve()}'", command)
    return subprocess.run(command, shell=True, cwd=folder, env=environment(None), text=True,
                          capture_output=True, timeout=MAX_WAIT)


def test_the_command_looks_beside_a_map_that_was_moved(tmp_path):
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps/a.tmx").write_text(as_tmx(level(
        (1, 2), layer("a", [[1, 1]]), tilesets=[{"firstgid": 1, "source": "C:\\art\\set.tsx"}])))
    assert "beside the map" in run("mazed solve maps/a.tmx", tmp_path).stderr
    (tmp_path / "maps/set.tsx").write_text(as_tsx(tileset({0: {"collides": False, "cost": 3}})))
    assert "cost 3" in run("mazed solve maps/a.tmx", tmp_path).stdout


def test_the_command_does_not_draw_over_the_image_of_a_map(tmp_path):
    image = png_with_alpha([[(255, 255)] * 2])
    (tmp_path / "map.png").write_bytes(image)
    (tmp_path / "map.yaml").write_text(ros_yaml(image="map.png"))
    assert run("mazed solve map.yaml -o map.png", tmp_path).returncode == 2
    assert (tmp_path / "map.png").read_bytes() == image
