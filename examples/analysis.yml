# Describe each class of the sonar data in turn, by three methods: six reports.
#   svdd batch examples/analysis.yml --out analysis-results
notebook: analysis
parameters:
  data: ../data/sonar.csv  # a path starts from this file's folder
  label: class
  false_alarm_rate: 0.1
  out: report  # each run keeps its own, under files/report/
grid:
  target: [M, R]
  method: [calibrated, dsvdd, modified_mean]
