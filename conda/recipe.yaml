# The conda package: rattler-build build --recipe conda --channel conda-forge --output-dir ../winnow-conda --variant python=3.11
context:
  version: "0.1.0"

package:
  name: winnow
  version: ${{ version }}

source:
  path: ..

build:
  number: 0
  script:
    - export CMAKE_GENERATOR=Ninja
    - export CMAKE_ARGS="$CMAKE_ARGS -DWINNOW_CPU_ARCHITECTURE=x86-64-v3 -DWINNOW_MPI=OFF -DPython3_EXECUTABLE=$PYTHON"
    - $PYTHON -m pip install --no-deps --no-build-isolation .

requirements:
  build:
    - ${{ compiler("cxx") }}
    - cmake
    - ninja
    - pkg-config
    - sysroot_linux-64 2.28.*
  host:
    - cereal
    - cppzmq
    - eigen
    - fmt
    - hepmc3
    - libboost-devel
    - libdeflate
    - libhwy
    - liblzma-devel
    - lz4-c
    - nanobind
    - nlohmann_json
    - pcre2
    - pip
    - prometheus-cpp
    - python
    - scikit-build-core
    - zeromq
    - zlib
    - zstd
  run:
    - archspec
    - awkward >=2.6
    - hist-base  # without the plotting libraries, which pin an older libdeflate
    - numpy
    - pandas
    - pyarrow
    - python
    - tqdm
    - uproot >=5
    - vector
    # For `winnow train`.
    - jax
    - optax
    # A sequence file is compiled on first use.
    - conda-gcc-specs
    - gxx
    - nlohmann_json

tests:
  - script:
      - winnow simulate --process b2jpsik -n 20 --output-file events.mdf
      - winnow check --mdf events.mdf
      - python -c "import winnow; assert winnow.__version__ == '${{ version }}' and any(winnow.run('events.mdf').accepted)"

about:
  summary: A first-level software trigger for an LHCb-style detector
  license: Apache-2.0
  license_file: LICENSE
