winnow_stage(ut decode_ut find_upstream_tracks)
