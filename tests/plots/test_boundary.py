import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.covariance import EllipticEnvelope
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from svddlib import SVDD
from svddlib.datasets import banana
from svddlib.plots import frame, legend, plot_boundary, plot_model
from svddlib.plots.boundary import kinds_of


@pytest.fixture
def ax():
    return Figure(layout="constrained").subplots()


def test_the_boundary_of_a_sphere_is_its_circle_and_the_inside_is_shaded(ax):
    frame(ax, (-2, 6, -4, 4))
    plot_boundary(ax, SVDD(kernel="linear", C=1).fit([[0, 0], [4, 0]]))
    np.testing.assert_allclose(np.linalg.norm(ax.lines[0].get_xydata() - [2, 0], axis=1), 2, atol=0.01)
    assert ax.patches[0].get_path().contains_points([[2, 1], [5, 3]]).tolist() == [True, False]


def test_a_view_without_any_boundary_is_empty(ax):
    frame(ax, (50, 60, 50, 60))
    plot_boundary(ax, SVDD(s=0.1).fit(banana(20)))
    assert (len(ax.lines[0].get_xydata()), len(ax.patches)) == (0, 0)


def test_training_rows_are_marked_by_alpha_and_others_by_the_verdict():
    X = np.array([[4.0, 0], [0, 0], [1, 0], [1.5, 0]])
    model = SVDD(kernel="linear", C=0.4).fit(X)
    assert kinds_of(X, model).tolist() == ["outside", "outside", "on", "inside"]
    assert kinds_of(X - [2, 0], model).tolist() == ["inside", "outside", "outside", "outside"]


def test_repeated_rows_and_known_outliers_keep_their_marks():
    X = np.array([[1.0, 0], [-1, 0], [1, 0], [0, 0.5]])
    model = SVDD(kernel="linear", C=10).fit(X, known_outlier=[False, False, False, True])
    assert kinds_of(X, model).tolist() == ["on", "on", "on", "known"]


@pytest.mark.filterwarnings("error")
def test_any_detector_can_be_drawn_even_if_fitted_on_a_data_frame(ax):
    table = pd.DataFrame(banana(50), columns=["flow", "heat"])
    model = make_pipeline(StandardScaler(), EllipticEnvelope(random_state=0)).fit(table)
    plot_model(ax, model, table)
    _, inside, outside = (len(line.get_xydata()) for line in ax.lines)
    assert (inside, outside) == (45, 5)


def test_three_features_are_refused(ax):
    with pytest.raises(ValueError, match="two features"):
        plot_model(ax, SVDD().fit(np.eye(3)), np.eye(3))


def test_the_legend_is_added_once(ax):
    legend(ax)
    legend(ax.figure)
    (only,) = ax.figure.legends
    assert [text.get_text() for text in only.texts] == ["inside", "on the boundary", "outside"]
