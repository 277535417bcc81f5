"""From a user's table to a detector, scores and a report.

`study.analyse` does the work and `page.Report` presents it. Nothing is imported here, so that scoring with a
saved model loads no plotting code.
"""
