# Does DSVDD do better with raw features? Four runs of lesson 9, each with ten repeats of ten folds.
#   svdd batch examples/uci.yml --out uci-results
notebook: 09_uci_benchmark
parameters:
  false_alarm_rate: 0.1
  n_jobs: 1  # the batch already gives each core a run
grid:
  table: [wine, sonar]  # "all" is the five tables together
  scaling: [standard, raw]
