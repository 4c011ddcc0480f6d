winnow_stage(odin decode_odin)
