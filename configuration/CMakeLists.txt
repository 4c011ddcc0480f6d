# Algorithm headers → catalogue.json → the generator, with each sequence's Python file → the library winnow_sequences.

set(WINNOW_USER_SEQUENCES "" CACHE STRING "Further sequence files to compile, as a list of paths")

# The catalogue needs declarations alone, so it links no kernel and runs on a machine without a GPU.
get_property(headers GLOBAL PROPERTY WINNOW_ALGORITHM_HEADERS)
set(includes "")
set(entries "")
set(implementations "")
foreach(header IN LISTS headers)
  get_filename_component(stem ${header} NAME_WE)
  string(REPLACE _ ";" words ${stem})
  set(type "")
  foreach(word IN LISTS words)
    string(SUBSTRING ${word} 0 1 initial)
    string(SUBSTRING ${word} 1 -1 rest)
    string(TOUPPER ${initial} initial)
    string(APPEND type ${initial}${rest})
  endforeach()
  string(APPEND includes "#include \"${header}\"\n")
  list(APPEND entries "\n    entry_of<${type}>(\"${header}\")")
  string(APPEND implementations "\n    {\"${type}\", instantiate<${type}>},")
endforeach()
list(JOIN entries , entries)
configure_file(catalogue.cpp.in catalogue.cpp @ONLY)
configure_file(built_in_algorithms.cpp.in built_in_algorithms.cpp @ONLY)

add_executable(winnow_catalogue ${CMAKE_CURRENT_BINARY_DIR}/catalogue.cpp)
target_include_directories(winnow_catalogue PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(winnow_catalogue PRIVATE nlohmann_json::nlohmann_json)
# It runs during the build, which may be for a newer processor.
target_compile_options(winnow_catalogue PRIVATE -O0 -march=native)
set(catalogue ${WINNOW_KIT_FOLDER}/catalogue.json)
add_custom_command(OUTPUT ${catalogue} COMMAND winnow_catalogue > ${catalogue} DEPENDS winnow_catalogue VERBATIM)
add_custom_target(winnow_catalogue_json DEPENDS ${catalogue})

get_property(stages GLOBAL PROPERTY WINNOW_STAGES)
add_library(winnow_algorithms STATIC ${CMAKE_CURRENT_BINARY_DIR}/built_in_algorithms.cpp)
target_compile_options(winnow_algorithms PRIVATE -O0)
target_link_libraries(winnow_algorithms PUBLIC winnow_stream ${stages})

# winnow_sequence_library(TARGET file...)
#
# A library that defines compiled_sequences() with the sequences of these Python files. At most one for each folder.
function(winnow_sequence_library target)
  set(root ${CMAKE_CURRENT_BINARY_DIR}/generated)
  set(sources ${root}/compiled_sequences.cpp)
  set(kernels ${root}/user_algorithms.cpp)
  set(others ${root}/compiled_parts.json ${root}/algorithms.pyi)
  foreach(file IN LISTS ARGN)
    get_filename_component(name ${file} NAME_WLE)
    list(APPEND sources ${root}/sequences/${name}.cpp)
    list(APPEND kernels ${root}/sequences/${name}.lines.cpp)
    list(APPEND others ${root}/sequences/${name}.h ${root}/sequences/${name}.json)
  endforeach()

  # The generator lists the modules that it imported, so a change to any of them runs it again.
  set(catalogue ${WINNOW_KIT_FOLDER}/catalogue.json)
  add_custom_command(
    OUTPUT ${sources} ${kernels} ${others}
    COMMAND Python3::Interpreter -B -m winnow_config --kit ${WINNOW_KIT_FOLDER} --output ${root} --depfile ${root}.d ${ARGN}
    DEPENDS winnow_catalogue_json ${catalogue} ${ARGN}
    DEPFILE ${root}.d
    WORKING_DIRECTORY ${CMAKE_CURRENT_FUNCTION_LIST_DIR}
    COMMENT "Generating ${target}"
    VERBATIM)

  add_library(${target} STATIC ${sources} ${kernels})
  # These run once, and take far longer to optimise than to run.
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -O0)
  # A program may link two such libraries, and takes the list of the first.
  set_source_files_properties(${root}/compiled_sequences.cpp ${root}/user_algorithms.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  winnow_compile_as_kernels(${kernels})
  target_include_directories(${target} PUBLIC ${root})
  target_link_libraries(${target} PUBLIC winnow_algorithms)
endfunction()

file(GLOB sequences CONFIGURE_DEPENDS sequences/*.py)
foreach(name IN LISTS WINNOW_OMITTED_SEQUENCES)
  if(NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/sequences/${name}.py)
    message(FATAL_ERROR "WINNOW_OMITTED_SEQUENCES names '${name}', which is no shipped sequence")
  endif()
  list(REMOVE_ITEM sequences ${CMAKE_CURRENT_SOURCE_DIR}/sequences/${name}.py)
endforeach()
foreach(file IN LISTS WINNOW_USER_SEQUENCES)
  get_filename_component(file ${file} ABSOLUTE BASE_DIR ${PROJECT_SOURCE_DIR})
  list(APPEND sequences ${file})
endforeach()
winnow_sequence_library(winnow_sequences ${sequences})
# It takes most of the time. Alone, it is not compiled again when another sequence comes or changes.
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/generated/sequences/hlt1_pp.lines.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
winnow_fill_kit(${CMAKE_CURRENT_BINARY_DIR}/generated/compiled_parts.json)
