// Numbers that grow with each event, and the tables that they end in. No number depends on how the events were
// grouped before a merge.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace winnow::checker {

/// One number of a table, with the counts behind it. Only a ratio has a numerator. For the others, the denominator is
/// the number of entries.
struct Figure {
  std::optional<double> value;
  std::optional<std::int64_t> numerator;
  std::int64_t denominator;
};

struct Ratio {
  std::int64_t numerator = 0;
  std::int64_t denominator = 0;

  void count(bool passes) { merge({passes ? 1 : 0, 1}); }
  void merge(Ratio other) {
    numerator += other.numerator;
    denominator += other.denominator;
  }
  Figure figure() const;

  /// `serialize`, here and in each tally, serves `Checker::packed`.
  template <class Archive>
  void serialize(Archive& archive) {
    archive(numerator, denominator);
  }
};

/// The mean of some fractions. The sum is in fixed point, so that its order does not matter.
class Mean {
 public:
  void add(double fraction);
  void merge(const Mean& other) { sum_.merge(other.sum_); }
  Figure figure() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(sum_);
  }

 private:
  Ratio sum_;
};

/// Keeps every entry, at four bytes each, so that quantiles are exact.
class Distribution {
 public:
  void add(double entry);
  void merge(const Distribution& other);

  Figure quantile(double level) const;
  Figure median() const { return quantile(0.5); }
  /// The RMS around 0, leaving out this share of the entries that are largest in magnitude.
  Figure trimmed_rms(double share) const;
  /// Half the central 68% interval: the σ of a Gaussian, but blind to tails.
  Figure width() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(entries_);
  }

 private:
  std::vector<float> entries_;
};

/// How a figure is printed. The JSON always has fractions, mm and MeV.
enum class Style { counts_and_percent, counts_and_error, percent, micrometres, mev, number };

/// A ratio, or a width, as "value ± error". A ratio of none or of all gives its limit at 95% confidence.
std::string text_with_error(const Figure& figure, Style style = Style::percent);

/// The share that a count of 0 in so many tries stays under, at 95% confidence.
double upper_limit(std::int64_t tries);

struct FigureTable {
  struct Column {
    std::string name;
    Style style;
  };
  struct Row {
    std::string name;
    std::vector<Figure> figures;
  };

  std::string name;
  std::string title;
  std::vector<Column> columns;
  std::vector<Row> rows;
  /// Whether the user has asked for this table by an option.
  bool is_requested = false;

  /// Without the rows in which nothing was counted. It is empty if none is left.
  std::string text() const;
};

struct CurveFigures {
  std::string measure;
  std::string series;
  std::string variable;
  bool is_logarithmic;
  std::vector<double> edges;
  std::vector<Figure> bins;
};

struct Summary {
  std::vector<std::pair<std::string, Figure>> headlines;
  std::vector<FigureTable> tables;
  std::vector<CurveFigures> curves;

  /// Its denominator is 0 if there is no such figure.
  Figure headline(std::string_view name) const;
  std::string json() const;
};

}  // namespace winnow::checker
