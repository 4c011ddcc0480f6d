#include "checker/statistics/figures.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <numeric>

namespace winnow::checker {
namespace {

using Json = nlohmann::ordered_json;

constexpr double fixed_point_one = 1 << 24;

/// The quantile of sorted values. It interpolates between neighbours, as NumPy does.
double value_at(const std::vector<float>& sorted, double fraction) {
  const double position = fraction * static_cast<double>(sorted.size() - 1);
  const double below = std::floor(position);
  return std::lerp(double{sorted[static_cast<std::size_t>(below)]},
                   double{sorted[static_cast<std::size_t>(std::ceil(position))]}, position - below);
}

template <class Statistic>
Figure of_sorted(std::vector<float> entries, Statistic statistic) {
  if (entries.empty()) return {};
  std::sort(entries.begin(), entries.end());
  return {.value = statistic(entries), .denominator = std::ssize(entries)};
}

std::string cell_text(const Figure& figure, Style style) {
  if (!figure.value) return "-";
  const double value = *figure.value;
  switch (style) {
    case Style::counts_and_percent:
      return fmt::format("{}/{} {:6.2f}%", figure.numerator.value_or(0), figure.denominator, 100 * value);
    case Style::counts_and_error:
      return fmt::format("{}/{} {:>15}", figure.numerator.value_or(0), figure.denominator, text_with_error(figure));
    case Style::percent:
      return fmt::format("{:.2f}%", 100 * value);
    case Style::micrometres:
      return fmt::format("{:.1f} um", 1000 * value);
    case Style::mev:
      return fmt::format("{:.1f} MeV", value);
    case Style::number:
      return fmt::format("{:.2f}", value);
  }
  return {};
}

/// The columns that a text in UTF-8 takes.
std::size_t width_of(const std::string& text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

/// Lays out a table, with the first column aligned to the left and the others to the right.
std::string align(const std::vector<std::vector<std::string>>& lines) {
  std::vector<std::size_t> widths(lines[0].size());
  for (const auto& cells : lines) {
    for (std::size_t i = 0; i < cells.size(); ++i) widths[i] = std::max(widths[i], width_of(cells[i]));
  }
  std::string text;
  for (const auto& cells : lines) {
    text += fmt::format("{:<{}}", cells[0], widths[0]);
    for (std::size_t i = 1; i < cells.size(); ++i) text += fmt::format("   {:>{}}", cells[i], widths[i]);
    text += '\n';
  }
  return text;
}

Json figure_json(const Figure& figure) {
  const auto or_null = [](const auto& number) { return number ? Json(*number) : Json(); };
  return {
      {"value", or_null(figure.value)}, {"numerator", or_null(figure.numerator)}, {"denominator", figure.denominator}};
}

Json curve_json(const CurveFigures& curve) {
  Json result{
      {"measure", curve.measure},
      {"series", curve.series},
      {"variable", curve.variable},
      {"is_logarithmic", curve.is_logarithmic},
      {"is_ratio", std::ranges::any_of(curve.bins, [](const Figure& bin) { return bin.numerator.has_value(); })},
      {"edges", curve.edges}};
  for (const Figure& bin : curve.bins) {
    result["values"].push_back(bin.value ? Json(*bin.value) : Json());
    result["entries"].push_back(bin.denominator);
  }
  return result;
}

}  // namespace

Figure Ratio::figure() const {
  Figure result{.numerator = numerator, .denominator = denominator};
  if (denominator > 0) result.value = static_cast<double>(numerator) / static_cast<double>(denominator);
  return result;
}

void Mean::add(double fraction) { sum_.merge({std::llround(fraction * fixed_point_one), 1}); }

Figure Mean::figure() const {
  const std::optional<double> scaled = sum_.figure().value;
  return scaled ? Figure{.value = *scaled / fixed_point_one, .denominator = sum_.denominator} : Figure{};
}

void Distribution::add(double entry) {
  // NaN cannot be sorted, so it goes to the upper tail.
  constexpr double largest = std::numeric_limits<float>::max();
  entries_.push_back(static_cast<float>(std::isnan(entry) ? largest : std::clamp(entry, -largest, largest)));
}

void Distribution::merge(const Distribution& other) {
  entries_.insert(entries_.end(), other.entries_.begin(), other.entries_.end());
}

Figure Distribution::quantile(double level) const {
  return of_sorted(entries_, [&](const auto& sorted) { return value_at(sorted, level); });
}

Figure Distribution::trimmed_rms(double share) const {
  std::vector<float> squares(entries_.size());
  std::ranges::transform(entries_, squares.begin(), [](float entry) { return entry * entry; });
  return of_sorted(squares, [&](const auto& sorted) {
    const double kept = std::ceil((1 - share) * static_cast<double>(sorted.size()));
    return std::sqrt(std::accumulate(sorted.begin(), sorted.begin() + std::lround(kept), 0.) / kept);
  });
}

Figure Distribution::width() const {
  return of_sorted(entries_, [](const auto& sorted) { return (value_at(sorted, 0.84) - value_at(sorted, 0.16)) / 2; });
}

double upper_limit(std::int64_t tries) {
  constexpr double chance_beyond = 0.05;
  return 1 - std::pow(chance_beyond, 1 / static_cast<double>(tries));
}

std::string text_with_error(const Figure& figure, Style style) {
  if (!figure.value) return "-";
  const double value = *figure.value;
  const auto entries = static_cast<double>(figure.denominator);
  if (figure.numerator == 0) return fmt::format("< {:.2f}%", 100 * upper_limit(figure.denominator));
  if (figure.numerator == figure.denominator)
    return fmt::format("> {:.2f}%", 100 * (1 - upper_limit(figure.denominator)));
  // Half the central 68% interval of a Gaussian is known to σ/√N, within 4%.
  const double error = std::sqrt(value * (figure.numerator ? 1 - value : value) / entries);
  if (style == Style::micrometres) return fmt::format("{:.1f} ± {:.1f} µm", 1000 * value, 1000 * error);
  return fmt::format("{0:.{2}f} ± {1:.{2}f}%", 100 * value, 100 * error, figure.numerator ? 2 : 3);
}

std::string FigureTable::text() const {
  std::vector<std::vector<std::string>> lines{{title}};
  for (const Column& column : columns) {
    std::string& heading = lines[0].emplace_back(column.name);
    std::replace(heading.begin(), heading.end(), '_', ' ');
  }
  for (const Row& row : rows) {
    if (row.figures[0].denominator == 0) continue;
    std::vector<std::string>& cells = lines.emplace_back(1, "  " + row.name);
    for (std::size_t i = 0; i < row.figures.size(); ++i) cells.push_back(cell_text(row.figures[i], columns[i].style));
  }
  return lines.size() > 1 ? align(lines) : "";
}

Figure Summary::headline(std::string_view name) const {
  const auto found = std::ranges::find(headlines, name, &std::pair<std::string, Figure>::first);
  return found == headlines.end() ? Figure{} : found->second;
}

std::string Summary::json() const {
  Json result;
  for (const auto& [name, figure] : headlines) result[name] = figure_json(figure);
  Json& all_tables = result["tables"] = Json::object();
  for (const FigureTable& table : tables) {
    for (const auto& [name, figures] : table.rows) {
      Json& row = all_tables[table.name][name];
      for (std::size_t i = 0; i < figures.size(); ++i) row[table.columns[i].name] = figure_json(figures[i]);
    }
  }
  result["curves"] = Json::array();
  for (const CurveFigures& curve : curves) result["curves"].push_back(curve_json(curve));
  return result.dump();
}

}  // namespace winnow::checker
