winnow_tests(input USES winnow_input)
