"""Time the segmentation of a whole image beside `OneClassSVM` with the same s and ν.

python benchmarks/textures.py

The peer is given the patches a few lines at a time, so that its memory is bounded too. Agreement is the share
of pixels with the same verdict. Memory is the peak of our arrays, the result included, beyond the image.
"""

import tracemalloc
from functools import partial

import numpy as np
from harness import Table, best_time, duration, ratio
from sklearn.svm import OneClassSVM

from svddlib.datasets import texture
from svddlib.experiments.texture_images import cross, cross_image
from svddlib.experiments.texture_maps import decision_map, over_patches, patches, training_pixels
from svddlib.experiments.textures import by_hand, by_volume


def main() -> None:
    small = cross_image("brick", "gravel")
    large = np.tile(np.hstack([texture("brick"), texture("gravel")]), (3, 2))
    X = patches(small, training_pixels(cross()))
    loose, middle, tight = by_volume(X).best_estimator_, by_hand(X, 0.1, 0.1), by_hand(X, 0.2, 0.25)
    table = Table("Image", "Support vectors", "`OneClassSVM`", "Ours", "Faster", "Agreement", "Our memory")
    for image, model in [(small, loose), (small, middle), (small, tight), (large, loose), (large, middle)]:
        peer = OneClassSVM(gamma=model.s_**-2, nu=max(model.nu_, 1 / len(X)), tol=1e-6).fit(X)
        decision_map(model, small)  # loads the compiled loops
        ours, found = best_time(partial(decision_map, model, image))
        theirs, expected = best_time(partial(over_patches, peer.decision_function, image))
        tracemalloc.start()
        decision_map(model, image)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        table.row(
            f"{image.shape[1]} × {image.shape[0]}",
            len(model.support_),
            duration(theirs),
            duration(ours),
            ratio(theirs, ours),
            f"{np.mean((found >= 0) == (expected >= 0)):.2%}",
            f"{peak / 1e6:.0f} MB",
        )


if __name__ == "__main__":
    main()
