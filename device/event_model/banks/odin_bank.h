// The ODIN bank's layout. The trigger reads it on the device, and `winnow inspect` on the host.
#pragma once

#include "device/event_model/banks/raw_banks.h"
#include "device/event_model/event_state.h"

namespace winnow {

struct OdinBank {
  static constexpr int words = 10;

  EventId id;
  int event_type;
  int crossing_type;
  bool is_time_alignment;
  bool is_calibration;
  bool is_not_zero_suppressed;
};

WINNOW_HOST_DEVICE inline Outcome read_odin(const RawBank& bank, OdinBank& odin) {
  if (bank.version() != 6 && bank.version() != 7) return Outcome::unknown_bank_version;
  if (bank.count<std::uint32_t>() < OdinBank::words) return Outcome::damaged_bank;

  const auto word = [&](int index) { return bank.word<std::uint32_t>(index); };
  const auto pair = [&](int high, int low) { return std::uint64_t{word(high)} << 32 | word(low); };
  const auto field = [&](int index, int first_bit, int bits) { return word(index) >> first_bit & ((1U << bits) - 1); };
  const bool is_old = bank.version() == 6;
  odin.id = {.event = is_old ? pair(3, 4) : pair(9, 8),
             .gps_time = is_old ? pair(5, 6) : pair(3, 2),
             .run = word(0),
             .orbit = word(is_old ? 2 : 7),
             .bunch = field(is_old ? 8 : 6, 0, 12)};
  odin.event_type = static_cast<int>(field(1, 0, 16));
  odin.crossing_type = static_cast<int>(is_old ? field(8, 22, 2) : field(6, 12, 2));
  odin.is_time_alignment = (is_old ? field(8, 12, 3) : field(6, 15, 7)) != 0;
  constexpr std::uint32_t not_zero_suppressed_trigger = 5;
  constexpr std::uint32_t calibration_trigger = 7;
  const std::uint32_t trigger_type = is_old ? field(8, 16, 3) : field(6, 23, 4);
  odin.is_calibration = trigger_type == calibration_trigger;
  odin.is_not_zero_suppressed = trigger_type == not_zero_suppressed_trigger || (!is_old && field(6, 14, 1) != 0);
  return Outcome::done;
}

}  // namespace winnow
