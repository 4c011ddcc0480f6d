#pragma once

#include "device/backend/portability.h"

namespace winnow {

/// Sorts a short list in place, within one member of a team. Heapsort, so no input is slow.
template <class T>
WINNOW_HOST_DEVICE void serial_sort(T* values, int n) {
  const auto sink = [&](T value, int place, int end) {
    for (int child = 2 * place + 1; child < end; child = 2 * place + 1) {
      if (child + 1 < end && values[child] < values[child + 1]) ++child;
      if (!(value < values[child])) break;
      values[place] = values[child];
      place = child;
    }
    values[place] = value;
  };
  for (int place = n / 2 - 1; place >= 0; --place) sink(values[place], place, n);
  for (int end = n - 1; end > 0; --end) {
    const T last = values[end];
    values[end] = values[0];
    sink(last, 0, end);
  }
}

}  // namespace winnow
