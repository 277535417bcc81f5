# How do the variance that PCA keeps and λ change the two errors on threes? Four runs of lesson 7.
#   svdd batch examples/digits.yml --out digits-results
notebook: 07_digits
parameters:
  digit: 3
  n_seeds: 2  # for speed; the lesson's own are 10 and 3
  n_seeds_all: 1
grid:
  variance: [0.5, 0.9]
  lam: [0.1, 0.5]
