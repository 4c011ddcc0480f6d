// Numbers that grow with each event, and the tables that they end in. No number depends on how the events were
// grouped before a merge.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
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

  /// The tables as text, without the rows and tables in which nothing was counted.
  std::string text() const;
  std::string json() const;
};

}  // namespace winnow::checker
