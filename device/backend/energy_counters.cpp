#include "device/backend/energy_counters.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdint>
#include <string>

namespace winnow {
namespace {

/// A vendor's management library. It stays loaded and initialised until the program ends, so later readings are quick.
class VendorLibrary {
 public:
  explicit VendorLibrary(const char* name) : handle_(dlopen(name, RTLD_NOW)) {}

  /// Whether the function exists and succeeds. The arguments must have the very types of its parameters.
  template <class... Arguments>
  bool call(const char* name, Arguments... arguments) const {
    void* const function = handle_ == nullptr ? nullptr : dlsym(handle_, name);
    return function != nullptr && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
  }

 private:
  void* handle_;
};

/// Whether ROCm SMI's packed address, with the domain from bit 32, the bus from 8 and the device from 3, is the card's.
bool is_at(PciAddress card, std::uint64_t packed) {
  return card.domain == static_cast<int>(packed >> 32) && card.bus == static_cast<int>(packed >> 8 & 0xFF) &&
         card.device == static_cast<int>(packed >> 3 & 0x1F);
}

}  // namespace

std::optional<double> nvml_joules(const char* library_name, PciAddress card) {
  constexpr double joules_per_millijoule = 1e-3;
  const VendorLibrary nvml(library_name);
  const std::string address = fmt::format("{:08X}:{:02X}:{:02X}.0", card.domain, card.bus, card.device);
  void* handle = nullptr;
  unsigned long long millijoules = 0;
  if (nvml.call("nvmlInit_v2") && nvml.call("nvmlDeviceGetHandleByPciBusId_v2", address.c_str(), &handle) &&
      nvml.call("nvmlDeviceGetTotalEnergyConsumption", handle, &millijoules)) {
    return static_cast<double>(millijoules) * joules_per_millijoule;
  }
  return std::nullopt;
}

std::optional<double> rocm_smi_joules(const char* library_name, PciAddress card) {
  constexpr double joules_per_microjoule = 1e-6;
  const VendorLibrary smi(library_name);
  std::uint32_t card_count = 0;
  if (!smi.call("rsmi_init", std::uint64_t{0}) || !smi.call("rsmi_num_monitor_devices", &card_count)) {
    return std::nullopt;
  }
  for (std::uint32_t index = 0; index < card_count; ++index) {
    std::uint64_t address = 0;
    std::uint64_t ticks = 0;
    float microjoules_per_tick = 0;
    std::uint64_t time = 0;
    if (smi.call("rsmi_dev_pci_id_get", index, &address) && is_at(card, address) &&
        smi.call("rsmi_dev_energy_count_get", index, &ticks, &microjoules_per_tick, &time)) {
      return static_cast<double>(ticks) * microjoules_per_tick * joules_per_microjoule;
    }
  }
  return std::nullopt;
}

}  // namespace winnow
