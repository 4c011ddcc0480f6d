#include <nanobind/stl/vector.h>

#include "integration/python/module.h"
#include "stream/objects/array_codec.h"

namespace winnow::python {
namespace {

/// This thread's codec. It is kept, since allocating one costs more than compressing a small array.
ArrayCodec& own_codec() {
  // It is never freed, since a GPU's runtime may be gone by the time the main thread ends.
  thread_local auto* const codec = new ArrayCodec;
  return *codec;
}

nb::bytes compress_array(const nb::ndarray<const float, nb::c_contig, nb::device::cpu>& array, double error,
                         bool is_relative, int books) {
  const codec::Quantiser quantiser = is_relative ? relative_bound(error) : absolute_bound(error);
  const std::vector<std::uint64_t> shape(array.shape_ptr(), array.shape_ptr() + array.ndim());
  const std::span bits(reinterpret_cast<const std::uint32_t*>(array.data()), array.size());
  const auto bytes =
      unlocked([&] { return own_codec().compress(bits, shape, quantiser, static_cast<codec::Books>(books)); });
  return nb::bytes(bytes.data(), bytes.size());
}

nb::tuple decompress_array(const nb::bytes& data) {
  const std::span bytes(static_cast<const std::byte*>(data.data()), data.size());
  DecodedArray array = unlocked([&] { return own_codec().decompress(bytes); });
  return nb::make_tuple(to_numpy<float>(std::move(array.bits)), array.shape);
}

}  // namespace

void bind_codec(nb::module_& module) { module.def("compress", compress_array).def("decompress", decompress_array); }

}  // namespace winnow::python
