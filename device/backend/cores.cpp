#include <sched.h>

#include "device/backend/runtime.h"

namespace winnow {

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace winnow
