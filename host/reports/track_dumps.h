// The CSV files of tracks, primary vertices and clusters. A float is written in the shortest form that reads back the
// same.
#pragma once

#include <string>
#include <string_view>

#include "device/event_model/event_state.h"
#include "host/reports/reconstructed_event.h"

namespace winnow {

inline constexpr std::string_view tracks_file = "tracks.csv";
inline constexpr std::string_view tracks_header = "run,event,type,qop,x,y,z,tx,ty,is_muon,lhcbids,is_electron\n";

void append_track_rows(std::string& csv, const EventId& id, const ReconstructedEvent& event);

inline constexpr std::string_view vertices_file = "pvs.csv";
inline constexpr std::string_view vertices_header = "run,event,x,y,z,sigma_z,n_tracks\n";

void append_vertex_rows(std::string& csv, const EventId& id, const ReconstructedEvent& event);

inline constexpr std::string_view clusters_file = "calo_clusters.csv";
inline constexpr std::string_view clusters_header = "run,event,energy,x,y,cells,seed,var_x,cov_xy,var_y,is_photon\n";

void append_cluster_rows(std::string& csv, const EventId& id, const ReconstructedEvent& event);

/// The name of a track type, such as "velo" or "long", in the dumps and the report.
std::string_view name_of(TrackType type);

}  // namespace winnow
