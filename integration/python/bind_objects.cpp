#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "host/system/overwriting.h"
#include "host/system/stop.h"
#include "integration/job/object_reader.h"
#include "integration/job/object_replay.h"
#include "integration/python/module.h"
#include "integration/trigger/files_read.h"
#include "integration/trigger/sequence_library.h"
#include "stream/objects/object_file.h"

namespace winnow::python {
namespace {

nb::dict to_dict(Objects&& objects) {
  nb::dict columns;
  for (auto& [name, values] : objects.columns) {
    columns[name.c_str()] =
        values.is_float ? to_numpy<float>(std::move(values.bits)) : to_numpy<int>(std::move(values.bits));
  }
  return columns;
}

/// Paths are bytes, since they need not be UTF-8.
std::string path_in(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

void raise_on_signal() {
  const nb::gil_scoped_acquire lock;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

/// Messages go to Python as bytes, since they may quote paths that are not UTF-8.
nb::list as_bytes(const std::vector<std::string>& messages) {
  nb::list list;
  for (const std::string& text : messages) list.append(nb::bytes(text.data(), text.size()));
  return list;
}

/// Runs `work` without the GIL, and lets Ctrl-C interrupt a wait for a pipe.
template <class Work>
auto interruptibly(Work work) {
  const WhileWaiting hearing(raise_on_signal);
  return unlocked(work);
}

void bind_reader(nb::module_& module) {
  nb::class_<RunSettings>(module, "RunSettings")
      .def("__init__",
           [](RunSettings* place, const nb::bytes& input, const nb::bytes& geometry, const nb::bytes& parameters,
              const std::string& sequence, const std::vector<std::string>& properties, std::int64_t events,
              std::int64_t threads) {
             new (place) RunSettings{.input = path_in(input),
                                     .geometry_folder = path_in(geometry),
                                     .parameter_folder = path_in(parameters),
                                     .sequence = sequence,
                                     .property_settings = properties,
                                     .most_events = events,
                                     .streams = threads};
           })
      .def("refuse_to_overwrite",
           [](const RunSettings& settings, const nb::bytes& other_input, const nb::bytes& output) {
             std::vector<std::string> inputs = files_read(settings);
             inputs.push_back(path_in(other_input));
             refuse_clashes(inputs, {path_in(output)});
           });
  nb::class_<ObjectReader>(module, "ObjectReader")
      .def("__init__", [](ObjectReader* place, const RunSettings& settings,
                          bool adds_truth) { interruptibly([&] { new (place) ObjectReader(settings, adds_truth); }); })
      .def("lines", [](const ObjectReader& reader) { return reader.sequence().lines; })
      .def("take_damage", [](ObjectReader& reader) { return as_bytes(reader.take_damage()); })
      .def("take_warnings", [](ObjectReader& reader) { return as_bytes(reader.take_warnings()); })
      .def("next", [](ObjectReader& reader, std::int64_t records) -> nb::object {
        std::optional<Objects> objects = interruptibly([&] { return reader.next(records, raise_on_signal); });
        return objects ? nb::object(to_dict(std::move(*objects))) : nb::none();
      });
}

Objects read_blocks(ObjectFile& file, bool is_control) {
  Objects all;
  for (const ObjectFile::Block& block : file.blocks()) {
    if (block.is_control == is_control) all.append(file.read(block));
  }
  return all;
}

Objects read_event(ObjectFile& file, bool is_control, std::pair<std::uint32_t, std::uint64_t> id) {
  for (const ObjectFile::Block& block : file.blocks()) {
    const auto found = std::ranges::find(block.events, id);
    if (block.is_control != is_control || found == block.events.end()) continue;
    Objects wanted;
    auto place = block.events.begin();
    file.read(block).for_each_event([&](const Objects& event) {
      if (place++ == found) wanted = event;
    });
    return wanted;
  }
  return {};
}

nb::tuple replay(ObjectFile& file, bool is_control, const RunSettings& settings) {
  ReplayedObjects replayed = unlocked([&] { return replay_objects(file, is_control, settings); });
  return nb::make_tuple(to_dict(std::move(replayed.objects)), replayed.lines, as_bytes(replayed.warnings));
}

}  // namespace

void bind_objects(nb::module_& module) {
  bind_reader(module);
  module.def("load_sequence_library", [](const nb::bytes& path) { load_sequence_library(path_in(path)); });
  nb::class_<ObjectFile>(module, "ObjectFile")
      .def("__init__", [](ObjectFile* place, const nb::bytes& path) { new (place) ObjectFile(path_in(path)); })
      .def("header", &ObjectFile::header)
      .def("read", [](ObjectFile& file,
                      bool is_control) { return to_dict(unlocked([&] { return read_blocks(file, is_control); })); })
      .def("read_event",
           [](ObjectFile& file, bool is_control, std::pair<std::uint32_t, std::uint64_t> id) {
             return to_dict(read_event(file, is_control, id));
           })
      .def("replay", replay);
}

}  // namespace winnow::python
