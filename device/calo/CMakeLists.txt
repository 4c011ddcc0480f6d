winnow_stage(calo decode_ecal find_block_clusters grow_clusters split_clusters match_tracks_to_clusters
             find_bremsstrahlung identify_electrons find_photons pair_photons)
