// The decoded hits as CSV. The tables must lie in host memory.
#pragma once

#include <string>
#include <string_view>

#include "device/event_model/ecal_digits.h"
#include "device/event_model/event_state.h"
#include "device/event_model/hits.h"

namespace winnow {

struct Conditions;

struct DumpFile {
  std::string_view name;
  std::string_view header;  // the first line, with its newline
};

/// The file that a table's rows go to.
template <class Hits>
inline constexpr DumpFile hit_dump{};

template <>
inline constexpr DumpFile hit_dump<VeloHits>{"velo_hits.csv", "run,event,lhcbid,x,y,z\n"};
template <>
inline constexpr DumpFile hit_dump<UtHits>{"ut_hits.csv", "run,event,lhcbid,plane,x_at_y0,z_at_y0,y_begin,y_end\n"};
template <>
inline constexpr DumpFile hit_dump<ScifiHits>{"scifi_hits.csv", "run,event,lhcbid,layer,x0,z0,dxdy,y_min,y_max\n"};
template <>
inline constexpr DumpFile hit_dump<MuonHits>{"muon_hits.csv",
                                             "run,event,tile_id,station,region,x,dx,y,dy,z,time,uncrossed\n"};
template <>
inline constexpr DumpFile hit_dump<EcalDigits>{"ecal_digits.csv", "run,event,cell_index,adc\n"};

void append_rows(std::string& csv, const EventId& id, const VeloHits& hits, const Conditions& conditions);
void append_rows(std::string& csv, const EventId& id, const UtHits& hits, const Conditions& conditions);
void append_rows(std::string& csv, const EventId& id, const ScifiHits& hits, const Conditions& conditions);
void append_rows(std::string& csv, const EventId& id, const MuonHits& hits, const Conditions& conditions);
void append_rows(std::string& csv, const EventId& id, const EcalDigits& digits, const Conditions& conditions);

}  // namespace winnow
