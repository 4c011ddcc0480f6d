# Also the parts from which configuration/ generates the kernels of lines.
winnow_stage(selections attach_photons score_two_track_vertices)
