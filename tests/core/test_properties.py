"""What must hold for any data, at widths from 10⁻³ to 10⁴ times its scale."""

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx
from sklearn.base import clone

from svddlib import SVDD
from svddlib.kernels import data_scale
from tests.core.oracle import assert_optimal, squared_distance

SHIFT_INVARIANT = ("gaussian", "laplacian", "linear")
seeds = st.integers(0, 2**32 - 1)


def rational_quadratic(A, B):
    return 1 / (1 + ((A[:, None] - B) ** 2).sum(axis=2))


@st.composite
def tables(draw):
    """Clouds, clusters and lattices. The last have repeated rows, ties and points on a common sphere."""
    rng = np.random.default_rng(draw(seeds))
    shape = draw(st.integers(1, 40)), draw(st.integers(1, 5))
    kind = draw(st.sampled_from(["cloud", "clusters", "lattice"]))
    if kind == "lattice":
        return rng.integers(-2, 3, shape).astype(float)
    X = rng.normal(size=shape)
    return X if kind == "cloud" else 0.05 * X + rng.integers(0, 3, (shape[0], 1))


@st.composite
def problems(draw, kernels=(*SHIFT_INVARIANT, "polynomial", rational_quadratic), solvers=("smo", "quadprog")):
    X = draw(tables())
    model = SVDD(
        s=data_scale(X) * 10 ** draw(st.floats(-3, 4)),
        nu=draw(st.sampled_from([0, 0.1, 0.25, 0.5, 1]) | st.floats(0.01, 1)),
        kernel=draw(st.sampled_from(kernels)),
        solver=draw(st.sampled_from(solvers)),
    )
    return model, X


def assert_same_sphere(one, X, other, Y, factor=1.0):
    """The centre is unique even where α is not, so compare distances from it."""
    d2 = one.squared_distance(X) * factor
    slack = 1e-5 * d2.max() + 1e-300
    assert other.squared_distance(Y) == approx(d2, abs=slack)
    assert other.radius_**2 == approx(one.radius_**2 * factor, abs=slack)


@given(problems())
def test_kkt_conditions(problem):
    model, X = problem
    assert_optimal(model.fit(X), X)


@given(problems(), seeds, st.sampled_from([None, 0.01, 1.0]))
def test_kkt_conditions_with_weights_and_known_outliers(problem, seed, C_negative):
    model, X = problem
    rng = np.random.default_rng(seed)
    weights, known = rng.choice([0, 0.5, 1, 7], len(X)), rng.random(len(X)) < 0.2
    assume(model.nu > 0 and weights[~known].any())
    model.set_params(C_negative=C_negative).fit(X, sample_weight=weights, known_outlier=known)
    assert_optimal(model, X, weights, known, tol=1e-4)


@given(problems(solvers=["smo"]))
def test_the_solvers_agree(problem):
    model, X = problem
    reference = clone(model).set_params(solver="quadprog").fit(X)
    assert model.fit(X).objective_ == approx(reference.objective_, rel=1e-7)
    assert_same_sphere(reference, X, model, X)


@given(problems())
def test_nu_bounds_the_rejected_rows_and_the_support_vectors(problem):
    model, X = problem
    rejected = np.flatnonzero(model.fit_predict(X) == -1)
    assert set(rejected) <= set(model.outside_)
    assert len(model.outside_) - 1e-6 <= model.nu * len(X) <= len(model.support_) + 1e-6


@given(problems(), seeds)
def test_scores_follow_the_textbook_distance(problem, seed):
    model, X = problem
    Z = np.r_[X, X + np.random.default_rng(seed).normal(size=X.shape)]
    d2 = squared_distance(model.fit(X), X, Z)
    slack = 1e-8 * d2.max()
    assert model.squared_distance(Z) == approx(d2, abs=slack)
    assert (np.diff(d2[np.argsort(-model.score_samples(Z))]) >= -slack).all()
    clear = np.abs(d2 - model.radius_**2) > slack
    assert ((model.predict(Z) == 1) == (d2 < model.radius_**2))[clear].all()


@given(problems(), seeds)
def test_row_order_changes_nothing_at_all(problem, seed):
    model, X = problem
    order = np.random.default_rng(seed).permutation(len(X))
    shuffled = clone(model).fit(X[order])
    assert shuffled.alpha_.tolist() == model.fit(X).alpha_[order].tolist()
    assert shuffled.radius_ == model.radius_


@given(problems(SHIFT_INVARIANT), st.sampled_from([-3.0, 1e3, 1e9]))
def test_a_shift_changes_nothing(problem, shift):
    model, X = problem
    shifted = X + shift
    X = shifted - shift  # Without the digits that the shift has rounded away.
    assert_same_sphere(model.fit(X), X, clone(model).fit(shifted), shifted)


@given(problems(SHIFT_INVARIANT), st.sampled_from([1e-30, 1e-3, 1e3, 1e30]))
def test_scaling_the_data_and_the_width_changes_nothing(problem, factor):
    model, X = problem
    scaled = clone(model).set_params(s=model.s * factor).fit(X * factor)
    assert_same_sphere(model.fit(X), X, scaled, X * factor, factor**2 if model.kernel == "linear" else 1)


@given(problems(), seeds, st.booleans())
def test_a_weight_is_a_repeated_row(problem, seed, default_width):
    model, X = problem
    counts = np.random.default_rng(seed).integers(0, 4, len(X))
    assume(counts.any())
    model.set_params(s=None if default_width else model.s)
    repeated = clone(model).fit(X.repeat(counts, axis=0))
    model.fit(X, sample_weight=counts)
    assert model.alpha_ == approx(np.bincount(np.arange(len(X)).repeat(counts), repeated.alpha_, len(X)))
    assert model.decision_function(X) == approx(repeated.decision_function(X))


@given(problems(["gaussian"], ["smo"]))
def test_the_support_vectors_bound_the_leave_one_out_error(problem):
    model, X = problem
    assume(len(X) > 1 and model.fit(X).C_ * (len(X) - 1) >= 1)
    fixed = SVDD(s=model.s, C=model.C_)
    for i in set(range(len(X))) - set(model.support_):
        fixed.fit(np.delete(X, i, axis=0))
        assert fixed.squared_distance(X[[i]]) <= fixed.radius_**2 * (1 + 1e-5)
