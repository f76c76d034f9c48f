# A conda package of the Python package and the programs:
#
#     rattler-build build --recipe apps/python/conda/recipe.yaml --channel conda-forge --output-dir FOLDER

package:
  name: switchback
  version: 0.1.0

source:
  path: ../../..

build:
  script:
    - scripts/install-npm
    # One build makes the wheel and the programs.
    - >-
      $PYTHON -m pip install . --no-deps --no-build-isolation -C build-dir=build-conda-package
      -C cmake.define.SWITCHBACK_PROGRAMS=ON -C cmake.define.SWITCHBACK_VIEWER=ON
      -C build.targets=all
    - cmake --install build-conda-package --prefix $PREFIX --component programs

requirements:
  build: [gcc_linux-64 >=16, gxx_linux-64 >=16, cmake >=4.4, ninja, pkg-config, nodejs >=26]
  host:
    [python, pip, scikit-build-core, pybind11, libgdal-core >=3.13, proj, libtiff, eigen, libhwy, tbb-devel, fmt,
     nlohmann_json, cli11, tomlplusplus, libseccomp, cairo, expat, freetype, glib, zlib, xorg-xorgproto,
     openscenegraph, imgui, fontconfig, libgl-devel, sqlite >=3.50]
  # PROJ accepts any sqlite, and an old one would overwrite the library that GDAL needs.
  run: [python, numpy, libgl, fonts-conda-forge, sqlite >=3.50]

tests:
  - python:
      imports: [switchback]
  - files:
      source: [data/jacksboro.tif, tests/consumer/example.py]
    script:
      - switchback info data/jacksboro.tif
      - switchback-view --version
      - python tests/consumer/example.py

about:
  summary: Terrain route planner
