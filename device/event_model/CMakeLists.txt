# The tables take their sizes from the geometries, and those their units from here.
winnow_library(event_model USES winnow_backend WITH device/conditions)
