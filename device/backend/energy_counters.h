// The energy counters in the vendors' management libraries. Those come with the driver, so they are loaded at run time.
#pragma once

#include <optional>

namespace winnow {

/// Names a card. The management libraries list hidden cards too, so they number them otherwise than CUDA and HIP.
struct PciAddress {
  int domain;
  int bus;
  int device;
};

// Each gives nothing if the library, the card or its counter is missing.
std::optional<double> nvml_joules(const char* library_name, PciAddress card);
std::optional<double> rocm_smi_joules(const char* library_name, PciAddress card);

}  // namespace winnow
