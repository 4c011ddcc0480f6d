# What the stages that follow tracks into the SciFi share.
winnow_library(tracking USES winnow_event_model winnow_primitives)
