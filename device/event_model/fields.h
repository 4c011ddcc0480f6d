// Lets a struct name each member once and still be walked: tables list their columns this way, and algorithms their
// inputs, outputs and properties.
#pragma once

#include "device/backend/portability.h"

namespace winnow {

template <int Number>
struct FieldNumber {};

/// Opens a list of fields.
#define WINNOW_FIELDS static constexpr int counter_before_fields = __COUNTER__

/// Makes the walk run `call`, in which `visitor` is the walker's argument.
#define WINNOW_VISIT(call)                                                                                      \
  WINNOW_MAY_CALL_HOST                                                                                          \
  template <class Visitor>                                                                                      \
  WINNOW_HOST_DEVICE constexpr void visit(FieldNumber<__COUNTER__ - counter_before_fields>, Visitor& visitor) { \
    call;                                                                                                       \
  }                                                                                                             \
  static_assert(true)

template <class Struct, class Visitor, int Number>
concept HasField = requires(Struct& object, Visitor& visitor) {
  object.visit(FieldNumber<Number>{}, visitor);
};

/// Shows each field of `object` to `visitor`, in the order of declaration.
template <int Number = 1, class Struct, class Visitor>
WINNOW_HOST_DEVICE constexpr void visit_fields(Struct& object, Visitor& visitor) {
  if constexpr (HasField<Struct, Visitor, Number>) {
    object.visit(FieldNumber<Number>{}, visitor);
    visit_fields<Number + 1>(object, visitor);
  }
}

}  // namespace winnow
