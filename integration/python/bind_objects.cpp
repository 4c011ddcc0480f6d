#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "integration/job/object_reader.h"
#include "integration/job/object_replay.h"
#include "integration/python/keywords.h"
#include "integration/python/long_work.h"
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

/// A reader with the notices that it has given since Python last called it.
struct PythonReader {
  Mailbox mailbox;
  std::unique_ptr<ObjectReader> reader;
};

void bind_reader(nb::module_& module) {
  const auto open = [](const nb::dict& options, bool adds_truth) {
    const RunSettings settings = run_settings_from(options);
    auto own = std::make_unique<PythonReader>();
    interruptibly(own->mailbox, nb::none(),
                  [&] { own->reader = std::make_unique<ObjectReader>(settings, adds_truth, own->mailbox.notices()); });
    return own.release();
  };
  nb::class_<PythonReader>(module, "ObjectReader")
      .def(nb::new_(open), nb::rv_policy::take_ownership)
      .def("lines", [](const PythonReader& own) { return own.reader->sequence().lines; })
      .def("candidate_layout", [](const PythonReader& own) { return candidate_layout(own.reader->sequence()); })
      .def("next", [](PythonReader& own, std::int64_t records, nb::handle listener) -> nb::object {
        std::optional<Objects> objects =
            interruptibly(own.mailbox, listener, [&] { return own.reader->next(records); });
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

nb::tuple replay(ObjectFile& file, bool is_control, const nb::dict& options) {
  const RunSettings settings = run_settings_from(options);
  ReplayedObjects replayed = unlocked([&] { return replay_objects(file, is_control, settings); });
  nb::list warnings;
  for (const std::string& line : replayed.warnings) warnings.append(to_bytes(line));
  return nb::make_tuple(to_dict(std::move(replayed.objects)), replayed.lines, replayed.candidate_layout, warnings);
}

}  // namespace

void bind_objects(nb::module_& module) {
  bind_reader(module);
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
