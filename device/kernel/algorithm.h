// How an algorithm declares itself. The header says what goes in and out, and Python learns it from there:
//
//     struct CountHits {
//       WINNOW_ALGORITHM(CountHits, "Counts the hits near the beam");
//       WINNOW_INPUT(VeloHits, hits);
//       WINNOW_OUTPUT(HitCounts, counts);
//       WINNOW_PROPERTY(float, max_radius, 10 * mm, "mm", "Hits further out are ignored");
//     };
//
// The source file holds the kernel: see kernel.h.
#pragma once

#include <limits>

#include "device/event_model/fields.h"
#include "device/event_model/table.h"
#include "device/event_model/units.h"

namespace winnow {

struct Launch;

enum class Role { input, optional_input, output, workspace };

/// The values that a property may take, ends included.
struct Range {
  float low = 0;
  float high = std::numeric_limits<float>::max();
};

#define WINNOW_DECLARE_ALGORITHM(Name, help_text, filters) \
  static constexpr const char* type_name = #Name;          \
  static constexpr const char* help = help_text;           \
  static constexpr bool is_filter = filters;               \
  void launch(const Launch& where) const;                  \
  WINNOW_FIELDS

#define WINNOW_ALGORITHM(Name, help_text) WINNOW_DECLARE_ALGORITHM(Name, help_text, false)

/// An algorithm that may end in `Outcome::rejected`, so that a sequence can put lines behind it.
#define WINNOW_FILTER(Name, help_text) WINNOW_DECLARE_ALGORITHM(Name, help_text, true)

/// Read-only. The algorithm skips an event in which this table was not made.
#define WINNOW_INPUT(Type, name) \
  Type name;                     \
  WINNOW_VISIT(visitor.table(#name, name, Role::input))

/// Read-only, and without rows in an event in which this table was not made.
#define WINNOW_OPTIONAL_INPUT(Type, name) \
  Type name;                              \
  WINNOW_VISIT(visitor.table(#name, name, Role::optional_input))

/// Starts undefined and without rows. Every value in its rows and arrays must be written: all enter the digest.
#define WINNOW_OUTPUT(Type, name) \
  mutable Type name;              \
  WINNOW_VISIT(visitor.table(#name, name, Role::output))

/// A table that only this algorithm sees.
#define WINNOW_WORKSPACE(Type, name) \
  mutable Type name;                 \
  WINNOW_VISIT(visitor.table(#name, name, Role::workspace))

/// A float, int or bool that a user can set. Two more arguments give its `Range`; by default it is not negative.
#define WINNOW_PROPERTY(Type, name, default_value, unit, help_text, ...) \
  Type name = default_value;                                             \
  WINNOW_VISIT(visitor.property(#name, name, unit, help_text, Range{__VA_ARGS__}))

}  // namespace winnow
