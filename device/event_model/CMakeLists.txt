winnow_library(event_model USES winnow_backend)
