if(WINNOW_BACKEND STREQUAL cpu)
  winnow_library(backend SOURCES cpu/runtime_cpu.cpp USES fmt::fmt)
  if(NOT WINNOW_ONE_LANE)
    target_compile_definitions(winnow_backend PUBLIC WINNOW_SIMD_LANES)
    target_link_libraries(winnow_backend PUBLIC PkgConfig::highway)
  endif()
elseif(WINNOW_BACKEND STREQUAL emulated)
  winnow_library(backend USES fmt::fmt SOURCES
    emulated/access_checker.cpp emulated/address_space.cpp emulated/emulation.cpp emulated/fibers.cpp
    emulated/kernel_profile.cpp emulated/machine_code.cpp emulated/runtime_emulated.cpp emulated/tracer.cpp
    emulated/warp_counter.cpp)
  target_link_libraries(winnow_backend PRIVATE Boost::context)
elseif(WINNOW_BACKEND STREQUAL cuda)
  winnow_library(backend SOURCES gpu/runtime_gpu.cpp USES fmt::fmt)
  target_link_libraries(winnow_backend PRIVATE CUDA::cudart_static)
else()
  winnow_library(backend SOURCES gpu/runtime_gpu.cpp USES fmt::fmt)
  target_link_libraries(winnow_backend PRIVATE hip::host)
endif()

string(TOUPPER ${WINNOW_BACKEND} backend)
target_compile_definitions(winnow_backend PUBLIC WINNOW_BACKEND_${backend})

target_sources(winnow_backend PRIVATE cores.cpp energy_counters.cpp power.cpp)
target_link_libraries(winnow_backend PRIVATE ${CMAKE_DL_LIBS})
# The kernels of a user's sequence are loaded later, and must use the runtime that is already there.
set_target_properties(winnow_backend PROPERTIES CXX_VISIBILITY_PRESET default)
