// A linear fit with correlated measurements, as operations on one symmetric matrix.
//
// It starts with the measurements' covariance V. Below it are rows X, each of which holds a value for every
// measurement: the residuals, or their derivatives by some parameter. `invert` turns the whole into EᵀV⁻¹E, with
// E = (1 X). `release` then lets a row's parameter float, which for the row of a measurement drops that measurement.
#pragma once

#include "device/alignment/alignment_terms.h"

namespace winnow {

class FitMatrix {
 public:
  WINNOW_DEVICE static constexpr int entries_for(int rows) { return triangle_place(rows, 0); }

  WINNOW_DEVICE FitMatrix(Column<double> entries, int first_entry, int rows)
      : entries_(entries), first_(first_entry), rows_(rows) {
    for (int entry = 0; entry < entries_for(rows); ++entry) entries_[first_ + entry] = 0;
  }

  WINNOW_DEVICE double& operator()(int row, int column) { return entries_[first_ + triangle_place(row, column)]; }

  /// Goodnight's sweep operator, on each of the first rows.
  WINNOW_DEVICE void invert(int measurements) {
    FitMatrix& m = *this;
    for (int pivot = 0; pivot < measurements; ++pivot) {
      const double inverse = 1 / m(pivot, pivot);
      subtract_products(pivot, inverse);
      for (int row = 0; row < rows_; ++row) m(row, pivot) *= inverse;
      m(pivot, pivot) = -inverse;
    }
    for (int row = 0; row < rows_; ++row) {
      for (int column = row < measurements ? 0 : measurements; column <= row; ++column) m(row, column) *= -1;
    }
  }

  WINNOW_DEVICE void release(int pivot) {
    FitMatrix& m = *this;
    subtract_products(pivot, 1 / m(pivot, pivot));
    for (int row = 0; row < rows_; ++row) m(row, pivot) = 0;
  }

 private:
  /// Changes every entry outside the pivot's row and column.
  WINNOW_DEVICE void subtract_products(int pivot, double inverse) {
    const int pivot_row = first_ + triangle_place(pivot, 0);
    for (int row = 0; row < rows_; ++row) {
      if (row == pivot) continue;
      const double factor = (*this)(row, pivot) * inverse;
      const int own_row = first_ + triangle_place(row, 0);
      for (int column = 0; column <= min(row, pivot - 1); ++column)
        entries_[own_row + column] -= factor * entries_[pivot_row + column];
      for (int column = pivot + 1, below = pivot_row + 2 * pivot + 1; column <= row; below += ++column)
        entries_[own_row + column] -= factor * entries_[below];
    }
  }

  Column<double> entries_;
  int first_;
  int rows_;
};

}  // namespace winnow
