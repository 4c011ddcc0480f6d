add_library(mock_vendor_library MODULE mock_vendor_library.cpp)

winnow_tests(power USES winnow_backend)
add_dependencies(power_tests mock_vendor_library)
target_compile_definitions(power_tests PRIVATE WINNOW_MOCK_LIBRARY="$<TARGET_FILE:mock_vendor_library>")
