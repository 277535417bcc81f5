# Other right answers, which must get full marks, and typical mistakes, with the marks and the hint that each gets.
alternative:
  a5-scale-code: |
    def standardise(rows, train):
        spread = np.std(train - train[0], axis=0, ddof=1)
        spread[spread == 0] = 1
        return rows / spread - np.mean(train / spread, axis=0)
  a5-auc-code: |
    def auc(normal_scores, faulty_scores):
        ordered = np.sort(faulty_scores)
        below = ordered.searchsorted(normal_scores, "left") + ordered.searchsorted(normal_scores, "right")
        return below.mean() / (2 * len(ordered))
  a5-threshold-code: |
    def alarm_threshold(scores, rate):
        return [-float("inf"), *sorted(scores)][int(rate * (len(scores) + 1))]
  a5-detector-code: |
    def detect(train, calibration, test, rate):
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler
        score = make_pipeline(StandardScaler(), SVDD(nu=0.1)).fit(train).score_samples
        return score(test), score(test) < alarm_threshold(score(calibration), rate)
  a5-bootstrap-code: |
    def auc_difference_interval(first, second, normal, repeats, rng):
        both, found = np.stack([first, second]), []
        for _ in range(repeats):
            a, b = (part[:, rng.integers(part.shape[1], size=part.shape[1])] for part in (both[:, normal], both[:, ~normal]))
            found.append(auc(a[0], b[0]) - auc(a[1], b[1]))
        return tuple(np.quantile(found, [0.025, 0.975], method="nearest"))
  a5-study-code: |
    scaled_scores, flags = detect(train, calibration, test, 0.1)
    raw_scores = SVDD(nu=0.1).fit(train).score_samples(test)
    results = {f"AUC {name}": round(auc(v[benign], v[~benign]), 3) for name, v in [("raw", raw_scores), ("scaled", scaled_scores)]}
    results.update({"misses": sum(~flags & ~benign) / 100, "false alarms": round(sum(flags & benign) / 108, 3)})
mistakes:
  - name: scaling fitted on the rows that it scales
    replace: ["    varies = ", "    train = rows\n    varies = "]
    loses: {a5-scale: fitted on the rows that it scales, a5-detector: fitted on test data, a5-study: should be}
  - name: scaling fitted on test data in the detector
    replace: ["standardise(test, train)", "standardise(test, np.vstack([train, test]))"]
    loses: {a5-detector: fitted on test data, a5-study: should be}
  - name: a deviation of rounding error
    replace: ["train.max(axis=0) > train.min(axis=0)", "train.std(axis=0) > 0"]
    loses: {a5-scale: rounding error}
  - name: ties as losses
    replace: ["(1 + verdicts.mean()) / 2", "np.mean(verdicts > 0)"]
    loses: {a5-auc: tie as a loss}
  - name: an interpolated quantile
    replace: ["np.sort(scores)[k - 1]", "np.quantile(scores, rate)"]
    loses: {a5-threshold: interpolated, a5-detector: alarms are wrong}
  - name: a threshold from the training rows
    replace: ["standardise(calibration, train)", "standardise(train, train)"]
    loses: {a5-detector: comes from the training rows, a5-study: should be}
  - name: an unpaired bootstrap
    replace: ["auc(second[good], second[bad])", "auc(second[rng.choice(good, len(good))], second[bad])"]
    loses: {a5-bootstrap: same drawn rows}
  - name: draws without replacement
    replace: ["np.count_nonzero(normal))", "normal.sum(), replace=False)", "np.count_nonzero(~normal))", "(~normal).sum(), replace=False)"]
    loses: {a5-bootstrap: with replacement}
  - name: false alarms as a share of all rows
    replace: ["raised[benign].mean()", "(raised & benign).mean()"]
    loses: {a5-study: share of its own class}
own_data: {a5-study: [results]}
