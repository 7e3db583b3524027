"""Makes the connectome and the cells of modscope-tutorial(7): python3 data/examples/generate.py"""

import gzip
from pathlib import Path
from typing import Any

import numpy as np

FOLDER = Path(__file__).parent

# Each network's regions in a hemisphere, its family, and its centre in the right one, in mm.
NETWORKS = {
    "Visual": (8, "sensory", (22, -82, 5)),
    "Motor": (8, "sensory", (42, -18, 48)),
    "Attention": (7, "task", (32, -56, 52)),
    "Salience": (6, "task", (46, 12, 6)),
    "Control": (7, "thought", (38, 36, 28)),
    "Default": (11, "thought", (12, 50, 14)),
    "Limbic": (3, "thought", (30, 2, -30)),
}
TIME_POINTS, SCATTER_MM = 600, 9

# Each type's cells, and the genes that mark it.
TYPES = {
    "CD4 T": (170, ["CD3E", "CD3D", "IL7R", "LTB", "CCR7", "LDHB"]),
    "CD8 T": (80, ["CD3E", "CD3D", "CD8A", "CD8B", "CCL5", "GZMK"]),
    "NK": (50, ["NKG7", "GNLY", "GZMB", "PRF1", "KLRD1", "CCL5"]),
    "B": (80, ["CD79A", "MS4A1", "CD79B", "TCL1A", "CD74", "HLA-DRA"]),
    "Monocyte": (100, ["LYZ", "CD14", "S100A8", "S100A9", "FCN1", "HLA-DRA"]),
    "Platelet": (20, ["PPBP", "PF4", "GNG11", "TUBB1"]),
}
OTHER_GENES, MARKER_COUNT, AMBIENT_COUNT, TYPE_SPREAD, DEPTH_SPREAD = 170, 9, 0.1, 0.8, 0.3


def write(name: str, lines: list[str]) -> None:
    text = "".join(f"{line}\n" for line in lines).encode()
    (FOLDER / name).write_bytes(gzip.compress(text, mtime=0) if name.endswith(".gz") else text)


def make_connectome(random: np.random.Generator) -> None:
    """A region follows its network, that network's family, and a little of one other network."""
    signals: dict[str, Any] = {
        name: random.normal(size=TIME_POINTS)
        for name in [*NETWORKS, *sorted({family for _, family, _ in NETWORKS.values()})]
    }
    names, series, rows = [], [], ["region,network,hemisphere,x,y,z"]
    for hemisphere, side in (("LH", -1), ("RH", 1)):
        for network, (size, family, centre) in NETWORKS.items():
            for number in range(1, size + 1):
                names.append(f"{hemisphere}_{network}_{number}")
                series.append(
                    random.uniform(0.5, 1) * signals[network]
                    + 0.5 * signals[family]
                    + random.uniform(0, 0.5) * signals[str(random.choice(list(NETWORKS)))]
                    + random.normal(size=TIME_POINTS)
                )
                x, y, z = np.rint(random.normal(centre, SCATTER_MM)).astype(int)
                rows.append(f"{names[-1]},{network},{hemisphere},{side * abs(x)},{y},{z}")
    correlations = np.atleast_2d(np.corrcoef(series))
    matrix = [",".join(f"{value:.2f}" for value in row) for row in correlations]
    named = [f"{name},{row}" for name, row in zip(names, matrix, strict=True)]
    write("connectome.csv", [",".join(["", *names]), *named])
    write("regions.csv", rows)


def make_cells(random: np.random.Generator) -> None:
    """Poisson counts, as Cell Ranger writes them."""
    markers = list(dict.fromkeys(gene for _, genes in TYPES.values() for gene in genes))
    genes = markers + [f"GENE{number + 1}" for number in range(OTHER_GENES)]
    usual = random.lognormal(-0.7, 1, OTHER_GENES)
    means = {
        name: np.r_[
            [MARKER_COUNT if gene in own else AMBIENT_COUNT for gene in markers],
            usual * random.lognormal(0, TYPE_SPREAD, OTHER_GENES),
        ]
        for name, (_, own) in TYPES.items()
    }
    types = random.permutation([name for name, (size, _) in TYPES.items() for _ in range(size)])
    counts = np.array([random.poisson(means[t] * random.lognormal(0, DEPTH_SPREAD)) for t in types])
    barcodes = ["".join(random.choice(list("ACGT"), 16)) + "-1" for _ in types]
    entries = [f"{gene + 1} {cell + 1} {counts[cell, gene]}" for cell, gene in np.argwhere(counts)]
    banner = "%%MatrixMarket matrix coordinate integer general"
    (FOLDER / "blood").mkdir(exist_ok=True)
    write("blood/matrix.mtx.gz", [banner, f"{len(genes)} {len(types)} {len(entries)}", *entries])
    write("blood/features.tsv.gz", [f"{gene}\t{gene}\tGene Expression" for gene in genes])
    write("blood/barcodes.tsv.gz", barcodes)
    donors = random.choice(["A", "B"], len(types))
    rows = [",".join(row) for row in zip(barcodes, types, donors, strict=True)]
    write("blood_cells.csv", ["barcode,sorted,donor", *rows])


if __name__ == "__main__":
    make_connectome(np.random.default_rng(0))
    make_cells(np.random.default_rng(0))
