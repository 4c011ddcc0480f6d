#pragma once

#include "stream/objects/objects.h"

namespace winnow {

/// Adds the collections `true_particles` and `true_pvs` to the objects of one event, and to its long and downstream
/// tracks the field `true_particle`. Throws if the truth is absent or bad.
void add_truth(Objects& objects, RawEvent banks, const EventResult& result);
/// Adds the columns of the truth, without rows.
void add_truth_of_no_event(Objects& objects);

}  // namespace winnow
