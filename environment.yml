# Everything that builds and tests Switchback, from conda-forge. The scripts create it where there
# is no apt.
name: switchback
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Tools
  - gcc >=16
  - gxx >=16
  - binutils # The compiler brings them only under long names.
  - cmake >=4.4
  - ninja
  - ccache
  - pkg-config
  # The library and the command line
  - libgdal-core >=3.13 # Its netCDF plugin cannot be installed beside OpenSceneGraph.
  - proj
  - libtiff
  - sqlite >=3.50 # An old one would overwrite the library that GDAL needs.
  - eigen
  - libhwy
  - tbb-devel
  - fmt
  - nlohmann_json
  - cli11
  - tomlplusplus
  - libseccomp
  - cairo
  # What Cairo's pkg-config file asks for
  - expat
  - freetype
  - glib
  - zlib
  - xorg-xorgproto
  # The viewer
  - openscenegraph
  - imgui
  - fontconfig
  - libgl-devel
  - mesa-llvmpipe
  # The Python package
  - nodejs>=26
  - python
  - numpy >=2
  - pybind11
  - scikit-build-core
  - pip
  # Tests
  - gtest
  - rapidcheck
  - gdal
  - poppler
  - rioxarray
  - geopandas-base
  - distributed
  - scipy
  - pillow
  - ezdxf
  - pytest
  - pytest-xdist
  - time
  - xdotool
