// The compiled part of the Python package. It is private, and winnow/_core.pyi has its types.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cstdint>
#include <vector>

namespace winnow::python {

namespace nb = nanobind;

void bind_codec(nb::module_& module);
void bind_jagged(nb::module_& module);
void bind_jobs(nb::module_& module);
void bind_objects(nb::module_& module);

/// Hands the words to NumPy as an array of `Element`, without a copy.
template <class Element>
nb::object to_numpy(std::vector<std::uint32_t> words) {
  using Words = std::vector<std::uint32_t>;
  static_assert(sizeof(Element) == sizeof(std::uint32_t));
  auto* const kept = new Words(std::move(words));
  const nb::capsule owner(kept, [](void* held) noexcept { delete static_cast<Words*>(held); });
  kept->reserve(1);  // an empty array needs an address too
  return nb::ndarray<nb::numpy, Element>(kept->data(), {kept->size()}, owner).cast();
}

/// Runs `work` without the GIL, so that other Python threads run meanwhile.
template <class Work>
auto unlocked(Work work) {
  const nb::gil_scoped_release release;
  return work();
}

}  // namespace winnow::python
