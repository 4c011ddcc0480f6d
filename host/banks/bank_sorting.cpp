#include "host/banks/bank_sorting.h"

#include <algorithm>

#include "device/event_model/banks/muon_bank.h"
#include "device/event_model/banks/scifi_bank.h"
#include "device/event_model/banks/ut_bank.h"
#include "device/event_model/banks/velo_bank.h"
#include "host/banks/bank_kinds.h"

namespace winnow {
namespace {

bool is_retina(const Bank& bank) { return bank.type == bank_type::velo_retina; }

/// A bank's sort key: its board, with the Retina's banks after all others.
int place_of(const Bank& bank) {
  constexpr int beyond_all_boards = 1 << 20;
  return board_of(bank) + (is_retina(bank) ? beyond_all_boards : 0);
}

}  // namespace

int board_of(const Bank& bank) {
  const std::optional<Detector> detector = is_error_with_data(bank) ? detector_of_error(bank) : detector_of_data(bank);
  if (detector == Detector::ut) return UtBank::board_of(bank.source);
  if (detector == Detector::velo) return velo_bank::board(bank.source);
  if (detector == Detector::muon && bank.version == muon_bank::version_with_links)
    return muon_bank::board_with_links(bank.source);
  const bool needs_whole_id = detector == Detector::scifi && bank.version >= scifi_bank::first_version_with_link_map;
  return needs_whole_id ? bank.source : source_id::board(bank.source);
}

void SortedBanks::sort(const IndexedEvent& event) {
  event_ = &event;
  errors_.clear();
  for (std::vector<Run>& runs : data_) runs.clear();
  for (const BankRun& found : event.runs) {
    const Bank head = event[found.first];
    const Run run{found, head, place_of(head)};
    if (const auto detector = detector_of_data(run.head)) data_[static_cast<int>(*detector)].push_back(run);
    if (is_error(run.head)) errors_.push_back(run);
  }

  for (const Run& run : errors_) {
    const std::optional<Detector> detector = detector_of_error(run.head);
    if (!detector || !is_error_with_data(run.head)) continue;
    std::vector<Run>& runs = data_[static_cast<int>(*detector)];
    if (runs.empty() || runs[0].head.version == run.head.version) runs.push_back(run);
  }

  const auto is_not_before = [&](const Run& a, const Run& b) {
    return place_of(event[a.first + a.count - 1]) >= b.place;
  };
  for (std::vector<Run>& runs : data_) {
    if (std::ranges::adjacent_find(runs, is_not_before) != runs.end()) put_in_order(runs);
  }
}

/// Sorts by board, after splitting the runs into single banks.
void SortedBanks::put_in_order(std::vector<Run>& runs) const {
  const auto run_of = [&](int index) {
    const Bank bank = (*event_)[index];
    const auto bytes = static_cast<std::uint32_t>(bank.body.size());
    const auto end = static_cast<std::uint32_t>(event_->offsets[index] + sizeof(BankHeader) + bytes);
    return Run{{.first = index, .count = 1, .end = end, .body_bytes = bytes}, bank, place_of(bank)};
  };
  for (std::size_t index = 0, count = runs.size(); index < count; ++index) {
    const BankRun run = runs[index];
    runs[index] = run_of(run.first);
    for (int bank = 1; bank < run.count; ++bank) runs.push_back(run_of(run.first + bank));
  }
  std::ranges::sort(runs, {}, [](const Run& run) { return std::pair{run.place, run.first}; });
  for (std::size_t index = 1; index < runs.size(); ++index) {
    if (runs[index].place == runs[index - 1].place) runs[index].head.source = runs[index - 1].head.source;
  }
}

void SortedBanks::choose_velo_banks(bool wants_retina) {
  std::vector<Run>& runs = data_[static_cast<int>(Detector::velo)];
  if (runs.empty() || is_retina(runs.front().head) == is_retina(runs.back().head)) return;
  std::erase_if(runs, [&](const Run& run) { return is_retina(run.head) != wants_retina; });
}

int SortedBanks::count_of(Detector detector) const {
  int count = 0;
  for (const Run& run : of(detector)) count += run.count;
  return count;
}

std::size_t SortedBanks::bytes_of(Detector detector) const {
  std::size_t bytes = 0;
  for (const Run& run : of(detector)) bytes += run.body_bytes;
  return bytes;
}

bool SortedBanks::has(Detector detector) const {
  return !of(detector).empty() ||
         std::ranges::any_of(errors_, [&](const Run& run) { return detector_of_error(run.head) == detector; });
}

bool SortedBanks::is_too_large(Detector detector) const {
  constexpr int max_banks = 4096;
  const std::size_t max_bytes = detector == Detector::velo || detector == Detector::ut ? 512 << 10 : 128 << 10;
  return count_of(detector) > max_banks || bytes_of(detector) > max_bytes;
}

}  // namespace winnow
