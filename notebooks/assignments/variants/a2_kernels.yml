# Other right answers, which must get full marks, and typical mistakes, with the marks and the hint that each gets.
alternative:
  a2-gaussian-code: |
    def gaussian_kernel(A, B, s):
        A, B = A - B[0], B - B[0]
        return np.exp((2 * A @ B.T - (A * A).sum(1)[:, None] - (B * B).sum(1)) / s**2)
  a2-features-code: |
    def quadratic_features(A):
        d = A.shape[1]
        mixed = [2**0.5 * A[:, i] * A[:, j] for i in range(d) for j in range(i)]
        return np.column_stack([np.ones(len(A)), 2**0.5 * A, A**2, *mixed])
  a2-distance-code: |
    def drift2(kernel, X, alpha, Z, beta):
        rows, signed = np.vstack([X, Z]), np.r_[alpha, -beta]
        return np.sum(np.outer(signed, signed) * kernel(rows, rows))
    def level(K, alpha, R):
        return 0.5 - 0.5 * R * R + 0.5 * np.sum(np.outer(alpha, alpha) * K)
  a2-hole-code: |
    def hole_width(N, r):
        s = r * np.linspace(0.5, 1.5, 10_001)
        chords = 2 * r * np.sin(np.pi * np.arange(N) / N)
        return s[np.exp(-((r / s) ** 2)) >= np.exp(-((chords[:, None] / s) ** 2)).mean(0)][0]
  a2-path-code: |
    def weights_for(K, on, out, C):
        u, v = np.linalg.inv(K[on][:, on]).sum(1), np.linalg.solve(K[on][:, on], C * K[on][:, out].sum(1))
        rho = (1 - C * len(out) + v.sum()) / u.sum()
        alpha = C * np.isin(range(len(K)), out)
        alpha[on] = rho * u - v
        return list(alpha), rho
    def next_corner(K, on, out, C):
        low, high = 0.0, C
        for _ in range(20):
            cost = (low + high) / 2
            alpha, rho = weights_for(K, on, out, cost)
            signs = np.where(np.isin(range(len(K)), out), -1, 1)
            holds = min(alpha) >= 0 and max(alpha) <= cost and min(signs * (K @ alpha - rho)) > -1e-10
            low, high = (low, cost) if holds else (cost, high)
        return high
  a2-machine-code: |
    my_s, my_nu = float(f"{1.1 * s0:.3g}"), 0.06
    my_R2 = round(SVDD(s=my_s, nu=my_nu).fit(X).radius_ ** 2, 3)
mistakes:
  - name: a factor 2 under the width
    replace: ["differences, differences))", "differences, differences) / 2)"]
    loses: {a2-gaussian: no factor 2}
  - name: the expanded square
    replace: ["    differences = ", "    return np.exp((2 * A @ B.T - (A**2).sum(1)[:, None] - (B**2).sum(1)) / s**2)\n    differences = "]
    loses: {a2-far: Subtract before you square}
  - name: the kernel from scikit-learn
    replace: ["    differences = ", "    from sklearn.metrics import pairwise\n    return pairwise.rbf_kernel(A, B, 1 / s**2)\n    differences = "]
    loses: {a2-gaussian: write it yourself, a2-far: write it yourself}
  - name: mixed terms only once
    replace: ["    extended = ", "    return np.column_stack([A**2, A, np.ones(len(A))])\n    extended = "]
    loses: {a2-features: factor 2 is missing}
  - name: missing factor 2
    replace: ["2 * between", "between"]
    loses: {a2-distance: needs its factor 2}
  - name: a centre of length 1
    replace: ["beta @ kernel(Z, Z) @ beta", "1"]
    loses: {a2-distance: second centre is not 1}
  - name: R for R², as printed
    replace: ["- R**2", "- R"]
    loses: {a2-level: you have used R}
  - name: the ring's first row counted twice
    replace: ["np.arange(N) / N)", "np.arange(N + (N > 2)) / N)"]
    loses: {a2-hole: too large}
  - name: the rows outside given no share of the sum
    replace: ["1 - alpha.sum()", "1"]
    loses: {a2-weights: Your α sums to 1.4, a2-corner: falling bound}
  - name: the bumps of the rows outside left out
    replace: ["-K[on] @ alpha", "np.zeros(len(on))"]
    loses: {a2-weights: add their bumps, a2-corner: Your C is too}
  - name: weights that fall to zero overlooked
    replace: ["[alpha[on], cost", "[cost"]
    loses: {a2-corner: a weight falls to 0}
  - name: rows that return overlooked
    replace: [", -height[out]]", "]"]
    loses: {a2-corner: returns to the boundary}
  - name: a kernel too wide
    replace: ["np.linspace(1.2, 0.4, 17)", "np.array([3.0])"]
    loses: {a2-machine: too wide}
  - name: R for R² of the model
    replace: ["chosen.radius_**2", "chosen.radius_"]
    loses: {a2-machine: holds R.}
own_data: {a2-machine: [my_s, my_nu, my_R2]}
