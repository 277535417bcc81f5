"""Cases that can be worked by hand, for both solvers."""

import functools

import numpy as np
import pytest
from pytest import approx

import svddlib

pytestmark = pytest.mark.parametrize("solver", ["quadprog", "smo"])


def column(*values):
    return np.array(values, dtype=float)[:, None]


@pytest.fixture
def SVDD(solver):
    return functools.partial(svddlib.SVDD, solver=solver)


def test_three_points_on_a_line(SVDD, tmp_path):
    X = column(0, 1, 4)
    model = SVDD(kernel="linear", C=1).fit(column(7, 8, 20, 21)).fit(X)
    svddlib.save_model(model, tmp_path / "model.npz")
    for each in (model, svddlib.load_model(tmp_path / "model.npz")):
        assert each.alpha_ == approx([0.5, 0, 0.5])
        assert each.radius_**2 == approx(4)
        assert each.squared_distance([[10]]) == approx([64])


def test_a_point_on_the_boundary_with_no_alpha_is_accepted(SVDD):
    X = [[1, 0], [-1, 0], [0, 1], [0, 0.2]]
    model = SVDD(kernel="linear", C=1).fit(X)
    assert model.radius_ == approx(1)
    assert model.support_.tolist() == [0, 1]
    assert model.predict(X).tolist() == [1, 1, 1, 1]


def test_an_infeasible_cost_names_the_least_feasible_one(SVDD):
    with pytest.raises(ValueError, match=r"least feasible C is 1/N = 1/3 = 0\.333333"):
        SVDD(C=0.25).fit(column(0, 1, 4))


def test_nu_of_one_shares_alpha_equally(SVDD):
    assert SVDD(nu=1).fit(column(0, 1, 4)).alpha_ == approx([1 / 3] * 3)


@pytest.mark.parametrize("shift", [0, 1e9])
def test_two_points(SVDD, shift):
    model = SVDD(s=1, C=1).fit(column(0, 1) + shift)
    assert model.radius_**2 == approx(0.316060, abs=1e-6)
    assert model.squared_distance(column(0.5, 100) + shift) == approx([0.126338, 1.683940], abs=1e-6)


def test_a_narrow_kernel_rejects_the_midpoint(SVDD):
    model = SVDD(s=0.5, C=1).fit(column(0, 1))
    assert model.radius_**2 == approx(0.490842, abs=1e-6)
    assert model.squared_distance([[0.5]]) == approx([0.773399], abs=1e-6)
    assert model.predict([[0.5]]) == [-1]


def test_a_cost_above_one_is_the_hard_margin(SVDD):
    X = column(0, 0.1, 0.2)
    model = SVDD(s=1, nu=0.02).fit(X)
    assert model.radius_**2 == approx(0.019605, abs=1e-6)
    assert model.predict(X).tolist() == [1, 1, 1]


@pytest.mark.parametrize("copies", [1, 5])
@pytest.mark.parametrize("s", [1, None])
def test_identical_rows(SVDD, copies, s):
    model = SVDD(s=s, C=1).fit(column(*[2] * copies))
    assert model.radius_ == 0
    assert model.predict(column(2, 3)).tolist() == [1, -1]


def test_copies_share_their_alpha(SVDD):
    model = SVDD(s=1, C=1).fit(column(0, 0, 1))
    assert model.alpha_ == approx([0.25, 0.25, 0.5])
    assert model.radius_**2 == approx(0.316060, abs=1e-6)


def test_support_indexes_the_input(SVDD):
    model = SVDD(s=10, C=1).fit(column(100, 0, 1, 4), sample_weight=[0, 1, 1, 1])
    assert model.support_.tolist() == [1, 3]


def test_a_singular_matrix(SVDD):
    model = SVDD(s=20, C=1).fit(column(*range(20)))
    assert model.alpha_ == approx([0.5] + [0] * 18 + [0.5])
    assert model.radius_**2 == approx((1 - np.exp(-((19 / 20) ** 2))) / 2)


def test_no_free_support_vector(SVDD):
    model = SVDD(kernel="linear", C=0.5).fit(column(-3, -1, 1, 3))
    assert len(model.boundary_) == 0
    assert model.radius_**2 == approx(9)


def test_a_known_outlier_pushes_the_sphere_away(SVDD):
    X = [[1, 0], [-1, 0], [0, 0.5]]
    model = SVDD(kernel="linear", C=10, C_negative=10).fit(X, known_outlier=np.array([False, False, True]))
    assert model.alpha_ == approx([1.25, 1.25, -1.5])
    assert model.radius_ == approx(1.25)


def test_a_constant_column_changes_nothing(SVDD):
    X = np.random.default_rng(0).normal(size=(30, 2))
    plain, padded = SVDD().fit(X), SVDD().fit(np.c_[X, np.full(30, 1e9 + 0.1)])
    assert padded.s_ == approx(plain.s_)
    assert padded.alpha_ == approx(plain.alpha_, abs=1e-6)


def test_a_very_wide_kernel_gives_the_rigid_sphere(SVDD):
    X = np.random.default_rng(0).normal(size=(100, 2))
    wide, linear = SVDD(s=1e5, nu=0.1).fit(X), SVDD(kernel="linear", nu=0.1).fit(X)
    assert wide.alpha_ == approx(linear.alpha_, abs=1e-6)
    assert wide.radius_**2 == approx(2 * linear.radius_**2 / 1e10)
    assert (wide.predict(X) == -1).sum() <= 10


@pytest.mark.parametrize("kernel", ["gaussian", "laplacian"])
def test_far_points_keep_their_rank(SVDD, kernel):
    model = SVDD(s=0.01, kernel=kernel).fit(column(0, 1))
    assert (np.diff(model.score_samples(column(2, 5, 100, 1e6))) < 0).all()
