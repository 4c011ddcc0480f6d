winnow_stage(scifi decode_scifi)
