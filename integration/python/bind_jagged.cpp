// Each kernel takes its arrays by DLPack, the outputs too. Those on the back end's own device are used where they lie.
#include <cstring>
#include <optional>
#include <stdexcept>

#include "device/arrays/jagged/bin_lists.h"
#include "device/arrays/jagged/combine_lists.h"
#include "device/arrays/jagged/reduce_lists.h"
#include "device/arrays/jagged/shape_lists.h"
#include "device/arrays/jagged/sort_lists.h"
#include "integration/python/module.h"

namespace winnow::python {
namespace {

using namespace jagged;

template <class T>
struct Argument {
  using Type = T;
};
template <class T>
struct Argument<Span<T>> {
  using Type = nb::ndarray<T, nb::c_contig>;
};

/// The back end's device type, as DLPack numbers it. The emulated device has no number, and gives −1.
int own_device_type() {
  static const std::string backend = open_device(0).backend;
  if (backend == "cpu") return nb::device::cpu::value;
  return backend == "cuda" ? nb::device::cuda::value : backend == "hip" ? nb::device::rocm::value : -1;
}

/// The GPU that holds the first of a call's arrays to be on one, or else the first GPU.
template <class... Arguments>
int device_of(const Arguments&... arguments) {
  const int own_type = own_device_type();
  std::optional<int> found;
  const auto look_at = [&](const auto& argument) {
    if constexpr (requires { argument.device_id(); }) {
      if (!found && argument.device_type() != nb::device::cpu::value && argument.device_type() == own_type)
        found = argument.device_id();
    }
  };
  (look_at(arguments), ...);
  return found.value_or(0);
}

/// Brings the arrays of one call to the device, and the outputs back.
class Call {
 public:
  explicit Call(int device) : device_(device) {}

  template <class T>
  T pass(T scalar) {
    return scalar;
  }

  template <class T>
  Span<T> pass(const nb::ndarray<T, nb::c_contig>& array) {
    const auto size = static_cast<Index>(array.size());
    if (size == 0) return {};
    if (array.device_type() == device_type_ && array.device_id() == device_) return {array.data(), size};
    if (array.device_type() != nb::device::cpu::value) throw std::invalid_argument("an array is on another device");

    const Span device = job.allocate<std::remove_const_t<T>>(size);
    Copy& copy = copies_.emplace_back(Copy{allocate_pinned(array.nbytes()), device.data, nullptr, array.nbytes()});
    if constexpr (std::is_const_v<T>) {
      std::memcpy(copy.pinned.get(), array.data(), copy.bytes);
      job.queue.upload(device.data, copy.pinned.get(), copy.bytes);
    } else {
      copy.output = array.data();
    }
    return {device.data, size};
  }

  void finish() {
    for (const Copy& copy : copies_) {
      if (copy.output != nullptr) job.queue.download(copy.pinned.get(), copy.device, copy.bytes);
    }
    job.queue.wait();
    for (const Copy& copy : copies_) {
      if (copy.output != nullptr) std::memcpy(copy.output, copy.pinned.get(), copy.bytes);
    }
  }

 private:
  struct Copy {
    Memory pinned;
    void* device;
    void* output;
    std::size_t bytes;
  };

  int device_;
  int device_type_ = own_device_type();
  std::vector<Copy> copies_;

 public:
  Job job;
};

template <class... Parameters>
void bind(nb::module_& module, const char* name, void (*kernel)(Job&, Parameters...)) {
  module.def(name, [kernel](const typename Argument<Parameters>::Type&... arguments) {
    const nb::gil_scoped_release release;
    const int device = device_of(arguments...);
    use_device(device);
    Call call(device);
    kernel(call.job, call.pass(arguments)...);
    call.finish();
  });
}

template <class T>
void bind_for_values(nb::module_& module) {
  bind(module, "sum", Reducers<T>::sum);
  bind(module, "prod", Reducers<T>::prod);
  bind(module, "min", Reducers<T>::min);
  bind(module, "max", Reducers<T>::max);
  bind(module, "argmin", Reducers<T>::argmin);
  bind(module, "argmax", Reducers<T>::argmax);
  bind(module, "count_nonzero", Reducers<T>::count_nonzero);
  bind(module, "any", Reducers<T>::any);
  bind(module, "all", Reducers<T>::all);
  bind(module, "sort_lists", sort_lists<T>);
}

}  // namespace

void bind_jagged(nb::module_& module) {
  bind_for_values<float>(module);
  bind_for_values<double>(module);
  bind_for_values<std::int32_t>(module);
  bind_for_values<std::int64_t>(module);
  bind_for_values<bool>(module);
  bind(module, "inspect_offsets", inspect_offsets);
  bind(module, "padded_offsets", padded_offsets);
  bind(module, "count_flags", count_flags);
  bind(module, "realign", realign);
  bind(module, "parents", parents);
  bind(module, "local_index", local_index);
  bind(module, "element_at", element_at);
  bind(module, "list_flags", list_flags);
  bind(module, "combination_offsets", combination_offsets);
  bind(module, "combinations", combinations);
  bind(module, "mass_offsets", mass_offsets);
  bind(module, "nearest_in_delta_r", nearest_in_delta_r);
  bind(module, "search_sorted", search_sorted);
  bind(module, "regular_bins", regular_bins);
  bind(module, "fill_histograms", fill_histograms);
  bind(module, "dense_layer", dense_layer);
  module.attr("max_members") = max_members;
}

}  // namespace winnow::python
