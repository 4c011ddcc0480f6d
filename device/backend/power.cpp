#include "device/backend/power.h"

#if defined(WINNOW_BACKEND_CUDA)
#include <cuda_runtime_api.h>
#elif defined(WINNOW_BACKEND_HIP)
#include <hip/hip_runtime_api.h>
#endif

#include "device/backend/energy_counters.h"

namespace winnow {

std::optional<double> consumed_joules([[maybe_unused]] int device) {
#if defined(WINNOW_BACKEND_CUDA)
  cudaDeviceProp card{};
  if (cudaGetDeviceProperties(&card, device) != cudaSuccess) return std::nullopt;
  return nvml_joules("libnvidia-ml.so.1", {card.pciDomainID, card.pciBusID, card.pciDeviceID});
#elif defined(WINNOW_BACKEND_HIP)
  hipDeviceProp_t card{};
  if (hipGetDeviceProperties(&card, device) != hipSuccess) return std::nullopt;
  // Debian's name, that of a ROCm release on the search path, and where a release installs itself.
  for (const char* library : {"librocm_smi64.so.1", "librocm_smi64.so", "/opt/rocm/lib/librocm_smi64.so"}) {
    if (const auto joules = rocm_smi_joules(library, {card.pciDomainID, card.pciBusID, card.pciDeviceID})) {
      return joules;
    }
  }
  return std::nullopt;
#else
  return std::nullopt;
#endif
}

}  // namespace winnow
