winnow_stage(ut decode_ut)
