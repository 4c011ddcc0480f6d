winnow_tests(host USES winnow_checker)
