import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

from svddlib import sweep
from svddlib.datasets import banana
from svddlib.plots.grids import parameter_plane, plot_counts, plot_gallery, plot_map


def test_a_map_puts_each_value_at_its_own_width_and_nu():
    grid = sweep(banana(30), s=[1, 2, 4], nu=[0.1, 0.5])
    ax = Figure().subplots()
    parameter_plane(ax, by="nu")
    mesh = plot_map(ax, grid, 100 * grid.s[:, None] + grid.nu, by="nu")
    corners = mesh.get_coordinates()
    assert np.all((corners[0, 2] < [4, 0.1]) & (corners[1, 3] > [4, 0.1]))
    assert mesh.get_array()[0, 2] == 400.1
    assert (ax.get_xscale(), ax.get_yscale(), ax.get_ylabel()) == ("log", "linear", "ν")


def test_counts_are_labelled_with_whole_numbers_and_ticks_with_fractions():
    grid = sweep(banana(100), s=2 ** np.linspace(0, 10, 21), C=2 ** np.linspace(-8, 5, 27))
    ax = Figure().subplots()
    plot_counts(ax, grid, levels=(10, 30))
    assert {text.get_text() for text in ax.texts} == {"10", "30"}
    assert ax.yaxis.get_major_formatter().format_ticks([0.125, 1, 32]) == ["1/8", "1", "32"]


def test_a_gallery_has_a_column_for_each_width():
    plot_gallery(sweep([[0, 0], [1, 0], [4, 1]], s=[0.5, 10], C=[0.5, 1]))
    titles = [ax.get_title() for ax in plt.gcf().axes]
    plt.close()
    assert titles[0] == "s = 0.5, C = 1/2: 3 SV"
    assert titles[1].startswith("s = 10, C = 1/2")
    assert titles[3] == "s = 10, C = 1: 2 SV"
