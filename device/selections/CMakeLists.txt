# Also the parts from which configuration/ generates the kernels of lines and decays.
winnow_stage(selections attach_photons find_cone_jets score_two_track_vertices)
