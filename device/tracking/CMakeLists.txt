# What the stages that follow and fit tracks share.
winnow_library(tracking USES winnow_event_model winnow_primitives)
