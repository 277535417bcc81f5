# Does a lower λ, or a PCA that keeps more, rescue Λ on the textures? Four runs of lesson 8.
#   svdd batch examples/textures.yml --out texture-results
notebook: 08_textures
parameters:
  repeats: 1  # one training set an image, where the lesson draws four
grid:
  lam: [0.1, 0.5]
  variance: [0.75, 0.95]
