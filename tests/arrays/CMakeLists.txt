winnow_tests(arrays ON_DEVICE USES winnow_jagged winnow_stream)
