# Other right answers, which must get full marks, and typical mistakes, with the marks and the hint that each gets.
alternative:
  a3-volume-code: |
    import math
    def log10_ball_volume(d, radius):
        return d * math.log10(radius * math.pi**0.5) - math.lgamma(1 + d / 2) * math.log10(math.e)
  a3-ball-code: |
    def ball_points(n, centre, radius, rng):
        x = rng.normal(size=(n, len(centre) + 2))
        return radius * x[:, 2:] / np.sqrt((x * x).sum(1))[:, None] + centre
  a3-union-code: |
    def union_points(n, centres, radii, rng):
        counts = rng.multinomial(2 * n, special.softmax(centres.shape[1] * np.log(radii)))
        parts = [ball_points(count, centre, radius, rng) for count, centre, radius in zip(counts, centres, radii)]
        for k in range(len(parts)):  # A point belongs to the first ball that holds it.
            for centre, radius in zip(centres[:k], radii):
                parts[k] = parts[k][((parts[k] - centre) ** 2).sum(1) > radius**2]
        return rng.permutation(np.vstack(parts))[:n]
  a3-ellipsoid-code: |
    def ellipsoid_points(n, m, S, rng):
        values, vectors = np.linalg.eigh(S)
        return (ball_points(n, 0 * m, 1, rng) * values**0.5) @ vectors.T + m
  a3-interval-code: |
    def wilson_interval(k, n, z):
        p, q = k / n, z * z / n
        return [(2 * p + q + sign * (q * q + 4 * q * p * (1 - p)) ** 0.5) / (2 + 2 * q) for sign in (-1, 1)]
  a3-region-code: |
    cube = np.random.default_rng(7).uniform(-1, 1, (400_000, 3))
    my_volume = (2 * region_radius) ** 3 * inside(region_centre + region_radius * cube).mean()
  a3-rays-code: |
    def log10_share_by_rays(member, d, n, rng):
        v, rho = ball_points(n, np.zeros(d), 1.0, rng), np.zeros(n)
        v = (v.T / np.linalg.norm(v, axis=1)).T
        for bit in 0.5 ** np.arange(1, 36):
            rho += bit * member((rho + bit)[:, None] * v)
        return d * np.log10(rho.max()) + np.log10(np.mean((rho / rho.max()) ** d))
mistakes:
  - name: the natural logarithm
    replace: ["natural / np.log(10)", "natural"]
    loses: {a3-volume: natural logarithm, a3-region: more than 5%}
  - name: the gamma function itself
    replace: ["special.gammaln(d / 2 + 1)", "np.log(special.gamma(d / 2 + 1))"]
    loses: {a3-volume: overflow}
  - name: the printed exponent
    replace: ["(1 / len(centre))", "(2 / len(centre))"]
    loses: {a3-ball: crowd the centre, a3-union: of your points, a3-ellipsoid: crowd the centre}
  - name: a square root in every dimension
    replace: ["(1 / len(centre))", "0.5"]
    loses: {a3-ball: crowd the surface, a3-union: of your points, a3-ellipsoid: crowd the centre}
  - name: directions from a cube
    replace: ["rng.standard_normal((M, len(centre)))", "rng.uniform(-1, 1, (M, len(centre)))"]
    loses: {a3-ball: directions are not uniform, a3-region: more than 5%}
  - name: the library's sampler
    replace: ["    gaussian = rng.standard_normal((M, len(centre)))", "    from svddlib import sample_ball as draw\n    return draw(M, len(centre), center=centre, radius=radius, random_state=rng)"]
    loses: {a3-ball: write it yourself, a3-union: write it yourself, a3-ellipsoid: write it yourself}
  - name: the overlap counted twice
    replace: ["rng.random(M) * covering < 1", "covering > 0"]
    loses: {a3-union: crowd the overlap}
  - name: every ball chosen equally often
    replace: [", p=sizes / sizes.sum()", ""]
    loses: {a3-union: in proportion to its volume}
  - name: balls chosen by their radii
    replace: ["(radii / radii.max()) ** d", "radii"]
    loses: {a3-union: grow as the power d}
  - name: powers that overflow
    replace: ["(radii / radii.max()) ** d", "radii**d"]
    loses: {a3-union: overflow}
  - name: no square root
    replace: ["np.linalg.cholesky(S)", "S"]
    loses: {a3-ellipsoid: square root of S}
  - name: no transpose
    replace: ["root.T", "root"]
    loses: {a3-ellipsoid: transposing}
  - name: the usual interval
    replace: ["    middle = (k", "    return k / M + z * np.sqrt(k * (M - k) / M**3) * np.array([-1, 1])\n    middle = (k"]
    loses: {a3-interval: no width}
  - name: a share for a volume
    replace: [" * 10 ** log10_ball_volume(3, region_radius)", ""]
    loses: {a3-region: not its volume}
  - name: the power of the mean
    replace: ["special.logsumexp(d * np.log(beyond)) - np.log(M)", "d * np.log(beyond.mean())"]
    loses: {a3-rays: before taking the mean}
  - name: powers that underflow
    replace: ["special.logsumexp(d * np.log(beyond))", "np.log(np.sum(beyond**d))"]
    loses: {a3-rays: logarithm of zero}
own_data: {a3-region: [my_volume]}
