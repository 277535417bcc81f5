# Other right answers, which must get full marks, and typical mistakes, with the marks and the hint that each gets.
alternative:
  a4-errors-code: |
    def two_errors(model, outliers):
        return [len(model.support_) / len(model.alpha_), (1 + model.predict(outliers).mean()) / 2]
  a4-search-code: |
    def minimise_lambda(X, outliers, widths, nus, lam):
        best = None, None, np.inf
        for nu in nus[::-1]:
            for s in widths[::-1]:
                value = np.dot([lam, 1 - lam], two_errors(SVDD(s=s, nu=nu).fit(X), outliers))
                best = (s, nu, value) if value <= best[2] else best
        return best
  a4-range-code: |
    def winning_weights(e, f, k):
        from scipy.optimize import linprog
        ends = [linprog([sign], ((e[k] - f[k]) - (e - f))[:, None], f - f[k], bounds=(0, 1)).x for sign in (1, -1)]
        return None if ends[0] is None else np.concatenate(ends)
  a4-density-code: |
    def density_index(X):
        from scipy.spatial.distance import pdist, squareform
        return squareform(np.exp(-pdist(X) ** 2 / pdist(X).mean() ** 2)).sum(0)
  a4-choice-code: |
    def dsvdd_choice(models, density, nu):
        table = pd.DataFrame([(abs(m.support_.size - nu * density.size), pd.Series(density[m.outside_]).mean(), m.s_)
                              for m in models], columns=["miss", "den", "s"])
        table["miss"] = table["miss"].clip(lower=max(1, nu * density.size / 10))
        return table.sort_values(["miss", "den", "s"]).index[0]
  a4-banana-code: |
    by_volume = [float(f"{v:.3g}") for v in minimise_lambda(X, outliers, widths, nus, 0.5)[:2]]
    grid = [(s, nu) for nu in nus for s in widths]
    by_density = grid[dsvdd_choice([SVDD(s=s, nu=nu).fit(X) for s, nu in grid], density_index(X), 0.1)]
mistakes:
  - name: rejected outliers counted
    replace: ["model.predict(outliers) > 0", "model.predict(outliers) < 0"]
    loses: {a4-errors: outliers that are rejected, a4-search: wide kernel wins, a4-banana: is possible}
  - name: weights swapped
    replace: ["lam * sv_share + (1 - lam) * accepted", "(1 - lam) * sv_share + lam * accepted"]
    loses: {a4-search: swapped}
  - name: the library's sweep
    replace:
      - "    triples = []"
      - |2
            from svddlib import sweep
            grid = sweep(X, s=widths, nu=nus)
            cost = lam * grid.n_support / len(X) + (1 - lam) * grid.accepted_fraction(outliers)
            i, j = np.unravel_index(cost.argmin(), cost.shape)
            return widths[i], nus[j], cost.min()
    loses: {a4-search: write it yourself, a4-banana: write it yourself}
  - name: the library's tuner
    replace:
      - "    triples = []"
      - |2
            from svddlib import TunedSVDD, selection
            criterion = selection.Uniform(lam=lam, s=widths, nu=nus, refine=0)
            criterion.outliers = lambda *_: outliers
            table = TunedSVDD(method=criterion).fit(X).search_results_
            return tuple(table.loc[table["loss"].idxmin(), ["s", "nu", "loss"]])
    loses: {a4-search: write it yourself, a4-banana: write it yourself}
  - name: parallel lines ignored
    replace: ["np.any((gain == 0) & (lead < 0))", "False"]
    loses: {a4-range: parallel}
  - name: a point counts itself
    replace: [".sum(axis=1) - 1", ".sum(axis=1)"]
    loses: {a4-density: counts itself}
  - name: the library's density
    replace: ["    apart = ", "    import svddlib\n    return svddlib.relative_density(X)\n    apart = "]
    loses: {a4-density: write it yourself, a4-banana: write it yourself}
  - name: the diagonal in the mean distance
    replace: ["(len(X) - 1)", "len(X)"]
    loses: {a4-density: includes the zeros}
  - name: a band that is always 1
    replace: ["0.1 * wanted, ", ""]
    loses: {a4-choice: a tenth of qN}
  - name: no rejected row ranks first
    replace: ["else np.inf", "else 0.0"]
    loses: {a4-choice: must rank last, a4-banana: DSVDD prefers}
own_data: {a4-banana: [by_volume, by_density]}
