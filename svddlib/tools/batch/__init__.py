"""`svdd batch`: one notebook run over a grid of parameters, here or on a Dask cluster."""
