#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "integration/object_reader.h"
#include "integration/python/module.h"
#include "integration/sequence_library.h"
#include "stream/object_file.h"
#include "stream/replay.h"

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

void bind_reader(nb::module_& module) {
  nb::class_<RunSettings>(module, "RunSettings")
      .def("__init__", [](RunSettings* place, const nb::bytes& input, const nb::bytes& geometry,
                          const nb::bytes& parameters, const std::string& sequence,
                          const std::vector<std::string>& properties, std::int64_t events, std::int64_t threads) {
        new (place) RunSettings{.input = path_in(input),
                                .geometry_folder = path_in(geometry),
                                .parameter_folder = path_in(parameters),
                                .sequence = sequence,
                                .property_settings = properties,
                                .most_events = events,
                                .streams = threads};
      });
  nb::class_<ObjectReader>(module, "ObjectReader")
      .def(nb::init<const RunSettings&, bool>())
      .def("lines", [](const ObjectReader& reader) { return reader.sequence().lines; })
      .def("take_damage",
           [](ObjectReader& reader) {
             nb::list messages;
             for (const std::string& text : reader.take_damage()) messages.append(nb::bytes(text.data(), text.size()));
             return messages;
           })
      .def("next", [](ObjectReader& reader, std::int64_t records) -> nb::object {
        std::optional<Objects> objects = unlocked([&] { return reader.next(records, raise_on_signal); });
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
    if (block.is_control == is_control && found != block.events.end())
      return file.read(block).event(found - block.events.begin());
  }
  return {};
}

nb::tuple replay(ObjectFile& file, bool is_control, const RunSettings& settings, const std::string& saved_configuration,
                 const std::vector<std::string>& saved_steps) {
  const Configuration configuration(settings, saved_configuration);
  const auto conditions = std::make_unique<Conditions>();
  configuration.parameters.fill(*conditions);
  Objects all = unlocked([&] {
    Replay lines(configuration.sequence, *conditions, saved_steps);
    Objects replayed = Objects::of_no_event(object_columns(configuration.sequence));
    for (const ObjectFile::Block& block : file.blocks()) {
      const Objects saved = block.is_control == is_control ? file.read(block) : Objects{};
      for (std::size_t event = 0; event < saved.event_count(); ++event) replayed.append(lines.run(saved.event(event)));
    }
    return replayed;
  });
  return nb::make_tuple(to_dict(std::move(all)), configuration.sequence.lines);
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
