// What a bank's header tells of where it comes from.
#pragma once

#include <optional>
#include <string_view>

#include "device/event_model/banks/bank_types.h"
#include "device/event_model/banks/odin_bank.h"
#include "device/event_model/banks/source_id.h"
#include "device/event_model/detector.h"
#include "host/banks/bank.h"

namespace winnow {

/// The detector whose data the bank holds, or nothing if the trigger does not decode it.
/// It is inline since the planner calls it for each bank, and an optional that is returned through memory stalls.
inline std::optional<Detector> detector_of_data(const Bank& bank) {
  const int system = source_id::system(bank.source);
  if (system == source_id::codex || system == source_id::hlt) return std::nullopt;
  switch (bank.type) {
    case bank_type::odin:
      return Detector::odin;
    case bank_type::velo_legacy:
    case bank_type::velo_superpixels:
    case bank_type::velo_retina:
      return Detector::velo;
    case bank_type::ut:
      return Detector::ut;
    case bank_type::scifi:
      return Detector::scifi;
    case bank_type::muon:
      return Detector::muon;
    case bank_type::ecal_packed:
      return Detector::ecal;
    case bank_type::calorimeter:  // the HCAL has the same type
      return system == source_id::ecal ? std::optional{Detector::ecal} : std::nullopt;
    default:
      return std::nullopt;
  }
}

/// Whether a board sent it in place of its data.
bool is_error(const Bank& bank);
std::optional<Detector> detector_of_error(const Bank& bank);
/// Whether an error bank is of a kind that still holds the board's hits.
bool is_error_with_data(const Bank& bank);
/// The detector or other system that an error bank comes from. It is empty if that is unknown.
std::string_view origin_of_error(const Bank& bank);

/// LHCb's name for a bank type, ours for a type of our own, or "-" for an unknown one.
std::string_view name_of_bank_type(int type);

/// The event's decoded ODIN bank. As in the trigger, it is all zero if there is no readable one.
OdinBank odin_of(RawEvent event);

}  // namespace winnow
