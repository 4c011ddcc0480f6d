"""Keeps events with two Velo tracks that look like daughters of strange particles."""

from winnow_config import Candidates, Line, Sequence, load_algorithm
from winnow_config.blocks.reconstruction import reconstruct_velo
from winnow_config.quantities import column, hit_count

ScoreStrangeTracks = load_algorithm("score_strange_tracks.h")

velo = reconstruct_velo()
score = column(ScoreStrangeTracks(velo.tracks, velo.states).strange_scores, "strange_score")

sequence = Sequence(
    lines=[Line("Hlt1StrangeTracks", Candidates(velo.tracks), (hit_count >= 4) & (score > 0.5), at_least=2)]
)
