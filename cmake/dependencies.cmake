find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options context)
find_package(cereal REQUIRED)
# Asking for 3.4 would turn down Eigen 5.
find_package(Eigen3 REQUIRED NO_MODULE)
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "winnow needs Eigen 3.4 or later, and this is ${Eigen3_VERSION}")
endif()
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
find_package(Threads REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libdeflate liblz4 liblzma libzstd)
pkg_check_modules(pcre REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy>=1.0)

# Optional. Its own CMake file asks for libraries that Debian packages apart.
find_library(HEPMC_LIBRARY HepMC3)
find_path(HEPMC_HEADERS HepMC3/GenEvent.h)
