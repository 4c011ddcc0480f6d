# The quantities of candidates, for lines and for the stages that work on candidates.
winnow_library(particles USES winnow_event_model winnow_primitives)
