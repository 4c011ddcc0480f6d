winnow_tests(embedding ON_DEVICE USES winnow_engine winnow_input)
