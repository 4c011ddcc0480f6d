# What is installed beside the program and the library, and the Debian package of it all.

install(DIRECTORY input/parameters DESTINATION ${CMAKE_INSTALL_DATADIR}/winnow)
install(DIRECTORY docs examples TYPE DOC PATTERN __pycache__ EXCLUDE)
install(FILES CHANGELOG.md CONTRIBUTING.md LICENSE README.md TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "First-level software trigger for an LHCb-style detector")
set(CPACK_PACKAGE_DESCRIPTION "The program, its parameter files, and a library with a CMake package.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The winnow project")
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
