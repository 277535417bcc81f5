# Other right answers, which must get full marks, and typical mistakes, with the marks and the hint that each gets.
alternative:
  a1-objectives-code: |
    def primal_value(X, c, a, R2):
        return R2 + sum(ci * max(0, np.dot(x - a, x - a) - R2) for x, ci in zip(X, c))
    def dual_value(X, alpha):
        from scipy.spatial.distance import cdist
        return alpha @ cdist(X, X, "sqeuclidean") @ alpha / 2
  a1-solve-code: |
    def solve_dual(X, c):
        from scipy.optimize import minimize
        X -= X[0].copy()
        X /= X.std()
        K = X @ X.T
        total = {"type": "eq", "fun": lambda v: v.sum() - 1, "jac": np.ones_like}
        return minimize(lambda v: v @ K @ v - v @ K.diagonal(), c / c.sum(), jac=lambda v: 2 * K @ v - K.diagonal(),
                        bounds=[(0, top) for top in c], constraints=total, method="SLSQP", tol=1e-10).x
    original = solve_dual
    solve_dual = lambda X, c: original(X.copy(), c)
  a1-radius-code: |
    def best_radius2(X, c, a):
        return min(np.sum((X - a) ** 2, axis=1), key=lambda r: (primal_value(X, c, a, r), r))
  a1-step-code: |
    def pair_step(X, c, alpha, i, j):
        e = np.zeros(len(X))
        e[i], e[j] = 1, -1
        ends = [-min(alpha[i], c[j] - alpha[j]), min(alpha[j], c[i] - alpha[i])]
        left, mid, right = (dual_value(X, alpha + t * e) for t in (-1, 0, 1))
        top = (left - right) / (2 * min(left - 2 * mid + right, -1e-12))
        alpha += e * sorted([*ends, top])[1]
        return alpha
  a1-pump-code: |
    import svddlib
    sphere = svddlib.SVDD(kernel="linear", nu=0.1).fit(X, sample_weight=hours)
    my_centre, my_R2 = list((sphere.alpha_ @ X).round(2)), round(sphere.radius_**2, 2)
  a1-hard-code: |
    C_hard = max(solve_dual(X, 100 * hours) / hours)
mistakes:
  - name: negative slack
    replace: ["np.maximum(excess, 0)", "excess"]
    loses: {a1-primal: slacks can be negative}
  - name: a half in the dual
    replace: ["- centre @ centre", "- centre @ centre / 2"]
    loses: {a1-dual: no factor ½}
  - name: missing factor 2
    replace: ["2 * gram", "gram"]
    loses: {a1-solve: factor 2, a1-awkward: "α should be", a1-pump: more than the best, a1-hard: not the least C}
  - name: sum as an inequality
    replace: ["meq=1", "meq=0"]
    loses: {a1-solve: Your α sums to, a1-awkward: "α should be", a1-pump: more than the best, a1-hard: not the least C}
  - name: multipliers that fall short
    replace: ["np.clip(alpha, 0, c)", "0.98 * alpha"]
    loses: {a1-solve: Your α sums to 0.98, a1-awkward: "α should be", a1-pump: more than the best, a1-hard: not the least C}
  - name: one price for all
    replace: ["np.zeros(N), -c]", "np.zeros(N), -c.mean() * np.ones(N)]", "np.clip(alpha, 0, c)", "alpha"]
    loses: {a1-solve: above its own price, a1-awkward: breaks a constraint, a1-pump: more than the best}
  - name: no scaling
    replace: ["centred / np.sqrt((centred**2).sum(axis=1).mean())", "centred"]
    loses: {a1-awkward: follow the data's scale}
  - name: the library's solver under another name
    replace: ["    N = len(X)", "    import svddlib as s\n    return s.SVDD(kernel='linear', C=1).fit(X, sample_weight=c).alpha_"]
    loses: {a1-solve: write it yourself, a1-awkward: write it yourself}
  - name: R for R²
    replace: ["return distance2[", "return np.sqrt(distance2)["]
    loses: {a1-radius: That is R., a1-pump: holds R.}
  - name: prices left unsorted
    replace: ["np.cumsum(c[inwards])", "np.cumsum(c)"]
    loses: {a1-radius: prices move with them, a1-pump: more than the best}
  - name: a step twice too long
    replace: ["curvature = 2 * ", "curvature = "]
    loses: {a1-step: twice too long}
  - name: only one multiplier kept in bounds
    replace: ["min(c[i] - alpha[i], alpha[j])", "c[i] - alpha[i]"]
    loses: {a1-step: leaves the bounds}
  - name: identical rows
    replace: [" if curvature > 0 else 0.0", ""]
    loses: {a1-step: two identical rows}
  - name: hours left out of the hard margin
    replace: ["np.ones(len(X))) / hours", "np.ones(len(X)))"]
    loses: {a1-hard: C times its hours}
own_data: {a1-pump: [my_centre, my_R2], a1-hard: [C_hard]}
