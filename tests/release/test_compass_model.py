"""OpenSCAD renders each part of the Wind Compass."""

import re
import subprocess

import numpy as np
import pytest

from tests.support.programs import PROJECT, need


def render(part, folder):
    program, out = need(["openscad"], "sudo apt install openscad"), folder / f"{part}.stl"
    line = [program, "--hardwarnings", "-D", f'part="{part}"', "-o", out, PROJECT / "hardware/compass.scad"]
    done = subprocess.run(line, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert re.search(r"Simple:\s+yes|Status:\s+NoError", done.stderr), "it must be one printable solid"
    return np.array(re.findall(r"vertex (\S+) (\S+) (\S+)", out.read_text()), dtype=float).reshape(-1, 3, 3)


@pytest.mark.parametrize(("part", "width"), [("base", 150), ("arrow", 18), ("cap", 14), ("peg", 36)])
def test_each_part_renders_at_its_size_and_lies_on_the_bed(part, width, tmp_path):
    corners = render(part, tmp_path).reshape(-1, 3)
    assert (np.ptp(corners[:, 0]), corners[:, 2].min()) == pytest.approx((width, 0), abs=0.1)


def test_the_arrow_balances_on_its_pivot(tmp_path):
    triangles = render("arrow", tmp_path)
    centre_of_mass = np.average(triangles.sum(axis=1) / 4, axis=0, weights=np.linalg.det(triangles))
    assert centre_of_mass[:2] == pytest.approx((0, 0), abs=0.02)
