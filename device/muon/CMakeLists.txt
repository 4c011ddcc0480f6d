winnow_stage(muon decode_muon identify_muons)
