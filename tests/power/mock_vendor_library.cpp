// Stands in for NVML and for ROCm SMI, with a card at 0000:17:00.0 that has no counter and one at 0001:CA:1F.0.
#include <cstdint>
#include <string_view>

namespace {

constexpr int success = 0;
constexpr int failure = 3;
bool has_started_nvml = false;
bool has_started_smi = false;
bool card_has_counter[] = {false, true};

}  // namespace

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int nvmlInit_v2() {
  has_started_nvml = true;
  return success;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char* address, void** handle) {
  const bool is_second = address == std::string_view("00000001:CA:1F.0");
  if (!has_started_nvml || (!is_second && address != std::string_view("00000000:17:00.0"))) return failure;
  *handle = &card_has_counter[is_second ? 1 : 0];
  return success;
}

int nvmlDeviceGetTotalEnergyConsumption(void* handle, unsigned long long* millijoules) {
  *millijoules = 7'000'000'500;
  return *static_cast<bool*>(handle) ? success : failure;
}

int rsmi_init(std::uint64_t /*flags*/) {
  has_started_smi = true;
  return success;
}

int rsmi_num_monitor_devices(std::uint32_t* count) {
  *count = 2;
  return has_started_smi ? success : failure;
}

/// The second has the number of a partition in bits 28 to 31.
int rsmi_dev_pci_id_get(std::uint32_t index, std::uint64_t* address) {
  *address = index == 0 ? 0x1700 : 0x1'2000'CAF8;
  return success;
}

int rsmi_dev_energy_count_get(std::uint32_t index, std::uint64_t* ticks, float* microjoules, std::uint64_t* time) {
  *ticks = 8'000'000'000;
  *microjoules = 15.25F;
  *time = 1;
  return card_has_counter[index] ? success : failure;
}
}
// NOLINTEND(readability-identifier-naming)
#pragma GCC visibility pop
