#include "checker/validators/offline_candidates.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <boost/tokenizer.hpp>
#include <charconv>
#include <cmath>
#include <stdexcept>

#include "device/event_model/units.h"
#include "host/system/text.h"

namespace winnow::checker {
namespace {

constexpr std::size_t max_file_bytes = 256 << 20;

/// Some times the resolution. The limits on the momentum leave room for bremsstrahlung.
constexpr double max_long_angle = 2 * mrad;
constexpr double max_other_angle = 10 * mrad;
constexpr double max_momentum_ratio = 1.5;

/// One row of the file, by the names in the header.
class Row {
 public:
  Row(const std::vector<std::string>& header, const std::string& text) : header_(header), cells_(cells_of(text)) {
    if (cells_.size() != header.size())
      throw std::runtime_error(
          fmt::format("it has {} values, but the header has {} names", cells_.size(), header.size()));
  }

  static std::vector<std::string> cells_of(const std::string& text) {
    std::vector<std::string> cells;
    for (const std::string& cell : boost::tokenizer(text, boost::escaped_list_separator<char>("", ",", "\"")))
      cells.push_back(boost::trim_copy(cell));
    return cells;
  }

  std::string text(std::string_view name, std::string_view otherwise = "") const {
    const auto found = std::ranges::find(header_, name);
    return found == header_.end() ? std::string(otherwise) : cells_[found - header_.begin()];
  }

  template <class Number>
  Number number(std::string_view name, std::string_view otherwise = "") const {
    const std::string cell = text(name, otherwise);
    Number value{};
    const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
    if (error == std::errc{} && end == cell.data() + cell.size() && std::isfinite(static_cast<double>(value)))
      return value;
    throw std::runtime_error(
        fmt::format("{} must be a {}number, not '{}'", name, std::is_integral_v<Number> ? "whole " : "", cell));
  }

 private:
  const std::vector<std::string>& header_;
  std::vector<std::string> cells_;
};

bool is_near(const OfflineCandidates::Daughter& daughter, double tx, double ty, double p, double max_angle) {
  const auto& [px, py, pz] = daughter.momentum;
  const double ratio = p / std::hypot(px, py, pz);
  return std::hypot(tx - px / pz, ty - py / pz) < max_angle && ratio < max_momentum_ratio &&
         ratio * max_momentum_ratio > 1;
}

DecayObjects objects_of(const std::vector<OfflineCandidates::Daughter>& daughters, const ReconstructedEvent& event) {
  DecayObjects objects(event);
  for (int index = 0; const OfflineCandidates::Daughter& daughter : daughters) {
    for (auto own = objects.daughter_of_track.begin(); const ReconstructedTrack& track : event.tracks) {
      const bool is_long = track.type == TrackType::long_track;
      if (!daughter.is_photon && (is_long || track.type == TrackType::downstream) &&
          is_near(daughter, track.tx, track.ty, momentum(track), is_long ? max_long_angle : max_other_angle)) {
        *own = index;
      }
      ++own;
    }
    for (auto own = objects.daughter_of_photon.begin(); const ReconstructedPhoton& photon : event.photons) {
      const auto& [px, py, pz] = photon.momentum;
      if (daughter.is_photon && is_near(daughter, px / pz, py / pz, std::hypot(px, py, pz), max_other_angle))
        *own = index;
      ++own;
    }
    ++index;
  }
  return objects;
}

}  // namespace

OfflineCandidates::OfflineCandidates(const std::string& path) {
  const std::vector<std::string> lines = read_lines(path, max_file_bytes);
  const std::vector<std::string> header = Row::cells_of(lines.empty() ? "" : lines.front());
  for (const char* const name : {"run", "event", "px", "py", "pz"}) {
    if (std::ranges::count(header, name) != 1)
      throw std::runtime_error(
          fmt::format("{}: its first line must name the column {} once, with commas between the names", path, name));
  }
  for (std::size_t line = 1; line < lines.size(); ++line) {
    if (lines[line].find_first_not_of(',') == std::string::npos) continue;
    try {
      const Row row(header, lines[line]);
      const Daughter daughter{{row.number<double>("px"), row.number<double>("py"), row.number<double>("pz")},
                              row.number<double>("charge", "1") == 0};
      if (!(daughter.momentum[2] > 0)) throw std::runtime_error("pz must be positive");
      events_[{row.number<std::uint32_t>("run"), row.number<std::uint64_t>("event")}][row.text("candidate")].push_back(
          daughter);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(fmt::format("{}, line {}: {}", path, line + 1, error.what()));
    }
  }
  if (events_.empty()) throw std::runtime_error(path + " has no candidate");
}

const OfflineCandidates::OfEvent& OfflineCandidates::of_event(std::uint32_t run, std::uint64_t event) const {
  static const OfEvent nothing;
  const auto found = events_.find({run, event});
  return found == events_.end() ? nothing : found->second;
}

std::int64_t OfflineCandidates::count() const {
  std::int64_t sum = 0;
  for (const auto& [id, candidates] : events_) sum += std::ssize(candidates);
  return sum;
}

void OfflineTally::add(const OfflineCandidates::OfEvent& candidates, const ReconstructedEvent& event) {
  for (const auto& [name, daughters] : candidates) {
    const LineVerdicts verdicts(lines_.size(), objects_of(daughters, event), event);
    for (auto row = rows_.begin(); const LineVerdicts::Verdict& verdict : verdicts.of_line) {
      (*row)[on_signal].count(verdict.is_on_signal);
      (*row)[independent].count(verdict.is_independent);
      if (verdicts.of_line.back().is_independent) (*row)[on_signal_if_independent].count(verdict.is_on_signal);
      ++row;
    }
  }
}

void OfflineTally::merge(const OfflineTally& other) {
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    for (int column = 0; column < columns; ++column) rows_[row].at(column).merge(other.rows_.at(row).at(column));
  }
}

void OfflineTally::summarise(Summary& summary) const {
  FigureTable table{.name = "offline_candidates",
                    .title = "offline candidates",
                    .columns = {{"on_signal", Style::counts_and_error},
                                {"independent", Style::counts_and_error},
                                {"on_signal_if_independent", Style::counts_and_error}},
                    .is_requested = true};
  // Line 0 is that of flagged events, and selects nothing.
  for (std::size_t line = 1; line < rows_.size(); ++line) {
    FigureTable::Row& row = table.rows.emplace_back(FigureTable::Row{line < lines_.size() ? lines_[line] : "any line"});
    for (const Ratio& ratio : rows_[line]) row.figures.push_back(ratio.figure());
  }
  summary.tables.push_back(table);
}

}  // namespace winnow::checker
