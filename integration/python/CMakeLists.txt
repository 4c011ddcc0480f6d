# The package winnow. `cmake --install BUILD --component python --prefix DIR` puts it into DIR, as pip does.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# Each back end is a module of its own, so that several can be loaded at once.
nanobind_add_module(winnow_python NB_DOMAIN winnow_${WINNOW_BACKEND} NB_SUPPRESS_WARNINGS
  bind_jagged.cpp module.cpp ${PROJECT_SOURCE_DIR}/main/processor_check.cpp)
target_compile_options(nanobind-static PRIVATE -w)
set_target_properties(winnow_python PROPERTIES OUTPUT_NAME _${WINNOW_BACKEND})
target_compile_definitions(winnow_python PRIVATE WINNOW_MODULE=_${WINNOW_BACKEND} WINNOW_VERSION="${PROJECT_VERSION}")

# These do not depend on the back end, so that the presets share their objects.
add_library(winnow_bindings STATIC bind_codec.cpp bind_jobs.cpp bind_objects.cpp keywords.cpp)
nanobind_opt_size(winnow_bindings)
target_link_libraries(winnow_bindings PUBLIC nanobind-static winnow_tasks)
target_link_libraries(winnow_python
  PRIVATE winnow_bindings winnow_tasks winnow_without_mpi winnow_prometheus winnow_zeromq winnow_jagged)

install(TARGETS winnow_python DESTINATION winnow COMPONENT python EXCLUDE_FROM_ALL)
install(FILES winnow_command.py DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY winnow ${PROJECT_SOURCE_DIR}/configuration/winnow_config DESTINATION . COMPONENT python EXCLUDE_FROM_ALL
  PATTERN __pycache__ EXCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/configuration/generated/algorithms.pyi ${WINNOW_KIT_FOLDER}/catalogue.json
  DESTINATION winnow_config COMPONENT python EXCLUDE_FROM_ALL)

set(WINNOW_FURTHER_BUILDS "" CACHE PATH "A folder of builds for newer processors, which scripts/wheel adds to the package")
if(WINNOW_FURTHER_BUILDS)
  install(DIRECTORY ${WINNOW_FURTHER_BUILDS}/ DESTINATION winnow/builds USE_SOURCE_PERMISSIONS COMPONENT python EXCLUDE_FROM_ALL)
endif()
