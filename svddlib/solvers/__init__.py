"""Two solvers of one problem: maximise ½αᵀDα subject to Σα = 1 and lower ≤ α ≤ upper.

D holds squared distances in feature space (see `svddlib.kernels`). A target has the bounds [0, C·w] and a
known outlier [−C_negative·w, 0]. The gradient g = Dα is each point's d² plus the objective, so the KKT
conditions read: no point whose α can rise has a larger g than a point whose α can fall.

- `reference` hands the problem to quadprog.
- `smo` solves it from `rows` of D, helped by `newton`; `working_set` extends that to any N.
- `path` solves it for many C, each from the last.
- `solution` turns either's α into a result that proves itself.
"""
