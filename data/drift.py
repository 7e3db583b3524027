"""Makes the example drift.csv: python3 data/drift.py >data/drift.csv"""

import itertools
import random

LAYERS, SIZES = 24, {"a": 20, "b": 10, "c": 10, "d": 14, "e": 6}
SPLIT, MERGE, DRIFT = 8, 16, range(5, 21, 2)
INNER_DEGREE, OUTER_DEGREE = 7, 0.8


def module_of(family: str, member: int, layer: int) -> str:
    """Half of a splits off, c merges with b, and d loses a node to e every other layer."""
    if family == "a" and member >= SIZES["a"] // 2 and layer >= SPLIT:
        return "split"
    if family == "c" and layer >= MERGE:
        return "b"
    if family == "d" and member < len(DRIFT) and layer >= DRIFT[member]:
        return "e"
    return family


def main() -> None:
    draw = random.Random(1).random
    nodes = [(family, member) for family, size in SIZES.items() for member in range(size)]
    print("source,target,layer")
    for layer in range(LAYERS):
        modules = {f"{f}{member + 1}": module_of(f, member, layer) for f, member in nodes}
        for (one, own), (other, theirs) in itertools.combinations(modules.items(), 2):
            size = list(modules.values()).count(own)
            if draw() < (INNER_DEGREE / size if own == theirs else OUTER_DEGREE / len(nodes)):
                print(one, other, layer, sep=",")


if __name__ == "__main__":
    main()
