winnow_stage(calo decode_ecal)
