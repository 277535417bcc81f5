import io
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy.spatial.distance import cdist
from scipy.special import logsumexp
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import OneClassSVM

from svddlib import SVDD
from svddlib.datasets import texture
from svddlib.exercises import lesson08 as check
from svddlib.experiments import textures
from svddlib.experiments.texture_images import cross, cross_image, marked_region, read_image
from svddlib.experiments.texture_maps import decision_map, patches, training_pixels

IMAGE = cross_image("brick", "gravel")
X = patches(IMAGE, training_pixels(cross()))
CORNER = IMAGE[70:110, 5:75]


def every_patch(image):
    """Cut out one by one, with the mirrored indices worked out apart from np.pad."""

    def around(centre, size):
        return size - 1 - np.abs(size - 1 - np.abs(np.arange(centre - 8, centre + 8)))

    height, width = image.shape
    return np.array(
        [image[around(y, height)][:, around(x, width)].ravel() for y, x in np.ndindex(image.shape)]
    )


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def test_training_patches_are_distinct_and_come_from_the_whole_cross():
    pixels = training_pixels(cross())
    assert len(np.unique(pixels, axis=0)) == 400 and cross()[tuple(pixels.T)].all()
    assert 0.1 < np.mean(patches(cross(), pixels).min(axis=1) == 0) < 0.3
    assert np.array_equal(patches(CORNER, list(np.ndindex(CORNER.shape))), every_patch(CORNER))


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(16, 70), st.integers(16, 70), st.sampled_from([0.05, 3, 300]), st.sampled_from([0, 1e4]))
def test_the_fast_map_is_the_kernel_sum_at_any_size_width_and_brightness(height, width, s, brightness):
    image = IMAGE[:height, 60 : 60 + width] + brightness
    model = SVDD(s=s, nu=0.2).fit(X[:70] + brightness)
    exponents = -cdist(every_patch(image), model.support_vectors_, "sqeuclidean") / s**2
    expected = logsumexp(exponents, b=model.dual_coef_, axis=1) - model.offset_
    np.testing.assert_allclose(decision_map(model, image).ravel(), expected, rtol=0, atol=1e-9 / s**2)


def test_the_map_agrees_with_libsvm_and_accepts_the_boundary_rows():
    model = SVDD(s=2.0, nu=0.1).fit(X)
    peer = OneClassSVM(gamma=1 / 4, nu=0.1, tol=1e-8).fit(X)
    accepted = decision_map(model, CORNER).ravel() >= 0
    assert 0.1 < accepted.mean() < 0.9
    assert np.mean(accepted != (peer.predict(every_patch(CORNER)) == 1)) < 0.003
    assert (decision_map(model, IMAGE)[tuple(training_pixels(cross())[model.boundary_].T)] >= 0).all()


@pytest.mark.parametrize(
    "make",
    [
        lambda: SVDD(kernel="laplacian").fit(X),
        lambda: SVDD(s=30).fit(X, known_outlier=np.arange(400) < 20),
        lambda: textures.by_volume(X[:60], n_outliers=100),
        lambda: make_pipeline(textures.principal_components(X, 0.75), SVDD()).fit(X),
    ],
    ids=["laplacian", "known outliers", "tuned", "pipeline"],
)
def test_any_detector_gets_its_own_decisions(make):
    detector = make()
    expected = detector.decision_function(every_patch(CORNER))
    np.testing.assert_allclose(decision_map(detector, CORNER).ravel(), expected, atol=1e-10)


@pytest.mark.parametrize("kernel", ["gaussian", "linear"])
def test_a_map_never_holds_all_the_patches(kernel):
    model, image = SVDD(kernel=kernel).fit(X[:50]), texture("grass")
    decision_map(model, CORNER)
    tracemalloc.start()
    decision_map(model, image)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 256 * image.nbytes / 10


def test_errors_leave_out_the_training_pixels_and_count_ties_half():
    region, pixels = cross(), training_pixels(cross())
    decision = np.round(np.random.default_rng(0).standard_normal(region.shape) + region)
    decision[tuple(pixels.T)] = -99
    kept = decision > -99
    assert textures.errors(decision, region, pixels) == pytest.approx(
        (
            np.mean(decision[kept & region] < 0),
            np.mean(decision[~region] >= 0),
            roc_auc_score(region[kept], decision[kept]),
        )
    )


def test_the_mixture_rejects_the_rate_asked_of_new_rows():
    train, fresh = np.split(np.random.default_rng(0).standard_normal((5000, 10)), [1000])
    assert np.mean(textures.Mixture().fit(train).predict(fresh) == -1) == pytest.approx(0.1, abs=0.035)


def test_the_protocol_has_every_setting_and_the_same_numbers_for_any_workers():
    options = {"images": [("brick", "gravel")], "n_train": 100, "n_outliers": 200, "progress": False}
    both = textures.compare(seeds=[0, 1], n_jobs=2, **options)
    one = textures.compare(seeds=[0], n_jobs=1, **options)
    assert len(one) == 2 * 11 and both[: len(one)].equals(one)
    assert not np.array_equal(both["auc"][len(one) :], one["auc"])
    manual = one.query("method == 'manual'")
    assert (abs(manual["boundary"] - manual["share"]) <= 0.021).all()

    line = manual.query("features == 'raw' and nu == 0.1 and share == 0.1").iloc[0]
    pixels = training_pixels(cross(), 100, 0)
    peer = OneClassSVM(gamma=line["s"] ** -2, nu=0.1, tol=1e-8).fit(patches(IMAGE, pixels))
    expected = textures.errors(decision_map(peer, IMAGE), cross(), pixels)
    assert list(line[["false_alarms", "misses", "auc"]]) == pytest.approx(expected, abs=0.002)


LEVELS = np.add.outer(np.arange(40), 3 * np.arange(60)).astype(np.uint8)
GREY = Image.fromarray(LEVELS)


@pytest.mark.parametrize(
    ("picture", "kind"),
    [(GREY.convert(mode), "PNG") for mode in ("L", "RGB", "RGBA", "LA", "P")]
    + [(Image.fromarray(LEVELS.astype(np.uint16) * 257), kind) for kind in ("PNG", "TIFF", "PPM")]
    + [(Image.fromarray(np.float32(LEVELS / 255)), "TIFF"), (GREY.convert("CMYK"), "JPEG")]
    + [(GREY, kind) for kind in ("GIF", "BMP", "WEBP")],
    ids=lambda value: getattr(value, "mode", value),
)
def test_an_image_reads_the_same_however_it_was_saved(picture, kind):
    content = saved(picture, kind, **({"quality": 98} if kind in ("JPEG", "WEBP") else {}))
    np.testing.assert_allclose(read_image(content), LEVELS / 255, atol=0.015)


def test_transparent_pixels_are_white_whatever_they_hide():
    assert read_image(saved(Image.new("RGBA", (20, 20), (0, 0, 0, 0)), "PNG")).min() == 1
    assert read_image(saved(Image.new("P", (20, 20), 0), "GIF", transparency=0)).min() == 1


def test_a_phone_photograph_is_turned_upright_and_shrunk():
    picture, exif = Image.new("RGB", (4032, 3024)), Image.Exif()
    picture.paste("white", (0, 0, 1008, 3024))
    exif[0x0112] = 6  # the stored left edge is the top
    image = read_image(saved(picture, "JPEG", exif=exif))
    assert image.shape == (384, 288)
    assert image[:90].min() > 0.95 and image[100:].max() < 0.05


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a,b\n1,2\n", "mine is not an image"),
        (b"", "mine is not an image"),
        (saved(Image.fromarray(np.uint8(255 * IMAGE)), "PNG")[:3000], "mine is damaged"),
        (saved(Image.new("L", (100, 15)), "PNG"), "100 × 15 pixels, smaller than a 16 × 16 patch"),
        (saved(Image.new("L", (3840, 100)), "PNG"), "once shrunk, is 384 × 10 pixels"),
        (b"P5 20000 20000 255 ", "mine is too large"),
    ],
    ids=["text", "empty", "cut short", "small", "thin", "huge"],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(content, message):
    with pytest.raises(ValueError, match=message):
        read_image(content, "mine")


def test_a_drag_marks_a_box_or_what_it_encloses():
    box = np.zeros((30, 50), dtype=bool)
    box[5:21, 10:41] = True
    assert np.array_equal(marked_region(box.shape, [(40, 20), (3, 3), (10, 5)]), box)
    triangle = marked_region(box.shape, [(0, 0), (20, 0), (0, 20)], "loop")
    assert np.array_equal(triangle, np.add.outer(np.arange(30), np.arange(50)) <= 20)


@pytest.mark.parametrize("points", [[(5, 5)], [(5, 5), (20, 5), (40, 5)]])
@pytest.mark.parametrize("tool", ["box", "loop"])
def test_a_click_or_a_line_is_an_empty_region(points, tool):
    with pytest.raises(ValueError, match="region is empty"):
        training_pixels(marked_region((30, 50), points, tool))


def test_an_unknown_texture_is_named():
    with pytest.raises(ValueError, match="Unknown texture 'wood'"):
        textures.compare([("wood", "brick")])


def test_the_exercises_recognise_typical_mistakes():
    from scipy.ndimage import uniform_filter
    from scipy.signal import convolve

    def convolved(image, x):
        return convolve(image**2, np.ones_like(x), "valid") - 2 * convolve(image, x, "valid") + np.sum(x**2)

    assert "variances" in check.brightness_gap(0.05).remark
    assert "upside down" in check.distance_map(convolved).remark
    assert "floats" in check.vote(lambda accepted, size: uniform_filter(accepted, size) > 0.5).remark
