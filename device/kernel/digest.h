// Hashes of tables, by which runs on different back ends are compared.
#pragma once

#include <cstdint>

#include "device/event_model/splitmix64.h"
#include "device/event_model/table_layout.h"
#include "device/kernel/launch.h"

namespace winnow {

/// Queues the hashing of one buffer into `Slot::digest`, in each event in which `producer` is done. The hash covers
/// every value and its place, but not the capacity. All NaNs count as one value, and so do both zeros.
void launch_digest(Queue& queue, const Pass& pass, int buffer, int producer, const TableLayout& layout);

}  // namespace winnow
