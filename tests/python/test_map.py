"""The figure of the map, from a result."""

from pathlib import Path

import modscope
import numpy as np
import pandas as pd
import pytest


def test_a_result_draws_any_of_its_maps(tmp_path: Path) -> None:
    rng = np.random.default_rng(0)
    points = rng.normal(size=(60, 3)) + np.repeat(np.eye(3) * 9, 20, axis=0)
    table = pd.DataFrame(points, columns=["CD3D", "LYZ", "NKG7"])
    result = modscope.cluster(table, method="leiden", resolution=0.3, view="map")
    path = tmp_path / "map.svg"
    result.figure(path)
    assert "from principal components" in path.read_text()
    assert ">2 (20)<" in path.read_text()
    result.figure(path, map_axes="LYZ,CD3D", map_colour="NKG7")
    assert "from the features LYZ and CD3D" in path.read_text()
    assert ">NKG7<" in path.read_text()
    with pytest.raises(ValueError, match="none is called 'CD4'"):
        result.figure(path, map_colour="CD4")
