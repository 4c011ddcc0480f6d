#include "checker/statistics/curves.h"

#include <algorithm>
#include <cmath>

namespace winnow::checker {

double Variable::edge(int index) const {
  const double share = static_cast<double>(index) / bins;
  return is_logarithmic ? low * std::pow(high / low, share) : std::lerp(low, high, share);
}

int Variable::bin_of(double value) const {
  const double share = is_logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
  return share >= 0 && share < 1 ? static_cast<int>(share * bins) : bins;
}

Curve::Bin* Curve::bin_at(double place) {
  const int index = variable_.bin_of(place);
  return index < variable_.bins ? &bins_[index] : nullptr;
}

void Curve::count(double place, bool passes) {
  if (Bin* const bin = bin_at(place)) bin->ratio.count(passes);
}

void Curve::add(double place, double entry) {
  if (Bin* const bin = bin_at(place)) bin->entries.add(entry);
}

void Curve::fill(double place) {
  if (Bin* const bin = bin_at(place)) ++bin->places;
}

void Curve::merge(const Curve& other) {
  for (std::size_t index = 0; index < bins_.size(); ++index) {
    bins_[index].ratio.merge(other.bins_.at(index).ratio);
    bins_[index].entries.merge(other.bins_[index].entries);
    bins_[index].places += other.bins_[index].places;
  }
}

CurveFigures Curve::figures() const {
  CurveFigures result{.is_logarithmic = variable_.is_logarithmic};
  for (int index = 0; index <= variable_.bins; ++index) result.edges.push_back(variable_.edge(index));
  std::int64_t places = 0;
  for (const Bin& bin : bins_) places += bin.places;
  for (const Bin& bin : bins_) {
    const Ratio ratio = places > 0 ? Ratio{bin.places, places} : bin.ratio;
    result.bins.push_back(ratio.denominator > 0 ? ratio.figure() : bin.entries.width());
  }
  return result;
}

Curve& Curves::of(std::string_view measure, const Variable& variable, std::string_view series) {
  return curves_.try_emplace({std::string(measure), std::string(variable.name), std::string(series)}, variable)
      .first->second;
}

void Curves::merge(const Curves& other) {
  for (const auto& [key, curve] : other.curves_) {
    if (const auto [ours, is_new] = curves_.try_emplace(key, curve); !is_new) ours->second.merge(curve);
  }
}

void Curves::summarise(Summary& summary) const {
  for (const auto& [key, curve] : curves_) {
    CurveFigures figures = curve.figures();
    if (std::ranges::none_of(figures.bins, [](const Figure& bin) { return bin.value > 0; })) continue;
    std::tie(figures.measure, figures.variable, figures.series) = key;
    summary.curves.push_back(std::move(figures));
  }
}

}  // namespace winnow::checker
