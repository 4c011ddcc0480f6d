// How an algorithm declares itself. The header says what goes in and out, and Python learns it from there:
//
//     struct MeasureHits {
//       WINNOW_ALGORITHM(MeasureHits, "Finds how far each hit is from the beam");
//       WINNOW_INPUT(VeloHits, hits);
//       WINNOW_OUTPUT(Distances, distances, follows(hits));
//       WINNOW_CONDITION(Beamline, beamline);
//       WINNOW_PROPERTY(float, max_radius, 10 * mm, "mm", "Hits further out are ignored");
//     };
//
// The source file holds the kernel: see kernel.h.
#pragma once

#include <limits>

#include "device/conditions/network.h"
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

/// Constants that an algorithm reads, through `*` and `->`. In a kernel they are those of the event's period.
template <class T>
struct Condition {
  /// Its place among the conditions of the sequence.
  int index = 0;
  const T* value = nullptr;

  WINNOW_HOST_DEVICE const T& operator*() const { return *value; }
  WINNOW_HOST_DEVICE const T* operator->() const { return value; }
};

/// What the loading of a sequence tells each line of a generated kernel.
struct LineSlot {
  int number;  // in the menu
  /// Only so many of its first cuts are applied, to find out which one loses a signal.
  int cuts_in_force = std::numeric_limits<int>::max();
};

/// A walker over an algorithm's fields derives from this, and hides the functions for the fields that it wants.
struct FieldVisitor {
  template <class... Arguments>
  WINNOW_HOST_DEVICE constexpr void table(const Arguments&... /*arguments*/) {}
  template <class... Arguments>
  WINNOW_HOST_DEVICE constexpr void property(const Arguments&... /*arguments*/) {}
  template <class... Arguments>
  WINNOW_HOST_DEVICE constexpr void condition(const Arguments&... /*arguments*/) {}
  template <class... Arguments>
  WINNOW_HOST_DEVICE constexpr void network(const Arguments&... /*arguments*/) {}
  template <class... Arguments>
  WINNOW_HOST_DEVICE constexpr void line(const Arguments&... /*arguments*/) {}
  template <class... Arguments>
  WINNOW_HOST_DEVICE constexpr void part(const Arguments&... /*arguments*/) {}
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

// After its name, an input or an output says how it relates to the algorithm's other tables. Of an input that is a
// requirement, and the generator refuses a sequence that breaks it.
//
//     follows(TABLE)          it has one row for each of TABLE's
//     links(COLUMN, TABLE)    this column holds rows of TABLE, or `none`
//     own_rows                neither
//
// In place of TABLE, TABLE.COLUMN is whichever table that link points into.

/// Read-only. The algorithm skips an event in which this table was not made.
#define WINNOW_INPUT(Type, name, ...) \
  Type name;                          \
  WINNOW_VISIT(visitor.table(#name, name, Role::input, #__VA_ARGS__))

/// Read-only, and without rows in an event in which this table was not made.
#define WINNOW_OPTIONAL_INPUT(Type, name, ...) \
  Type name;                                   \
  WINNOW_VISIT(visitor.table(#name, name, Role::optional_input, #__VA_ARGS__))

/// Starts undefined and without rows. Every value in its rows and arrays must be written: all enter the digest.
#define WINNOW_OUTPUT(Type, name, ...) \
  mutable Type name;                   \
  WINNOW_VISIT(visitor.table(#name, name, Role::output, #__VA_ARGS__))

/// A table that only this algorithm sees.
#define WINNOW_WORKSPACE(Type, name) \
  mutable Type name;                 \
  WINNOW_VISIT(visitor.table(#name, name, Role::workspace, ""))

/// A float, int or bool that a user can set. Two more arguments give its `Range`; by default it is not negative.
#define WINNOW_PROPERTY(Type, name, default_value, unit, help_text, ...) \
  Type name = default_value;                                             \
  WINNOW_VISIT(visitor.property(#name, name, unit, help_text, Range{__VA_ARGS__}))

/// A geometry or a model, under its name in device/conditions/conditions.h.
#define WINNOW_CONDITION(Type, name) \
  Condition<Type> name;              \
  WINNOW_VISIT(visitor.condition(#name, name))

/// A network with so many hidden units, whose inputs go to the output `features`. Its `NetworkInfo` follows.
#define WINNOW_NETWORK(member, features, units, ...)           \
  Condition<Network<decltype(features)::count, units>> member; \
  WINNOW_VISIT(visitor.network(member, #features, NetworkInfo{__VA_ARGS__}))

}  // namespace winnow
