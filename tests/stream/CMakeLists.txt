winnow_tests(stream ON_DEVICE USES winnow_stream winnow_sequences)
