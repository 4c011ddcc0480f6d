#include "integration/python/keywords.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "host/system/text.h"
#include "host/system/usage_error.h"

namespace winnow::python {
namespace {

[[noreturn]] void refuse(const char* name, std::string_view wanted, nb::handle value) {
  PyErr_Clear();
  throw UsageError(fmt::format("{} must be {}, not {}", name, wanted, nb::repr(value).c_str()));
}

/// As the file system's bytes, since a path need not be UTF-8.
std::string text_of(const char* name, nb::handle value) {
  PyObject* converted = nullptr;
  if (PyUnicode_FSConverter(value.ptr(), static_cast<void*>(&converted)) == 0)
    refuse(name, "a string or a path", value);
  const auto bytes = nb::steal<nb::bytes>(converted);
  return {bytes.c_str(), bytes.size()};
}

std::int64_t number_of(const char* name, nb::handle value, std::int64_t lowest, std::int64_t highest) {
  const std::int64_t number = PyLong_AsLongLong(value.ptr());
  if (PyErr_Occurred() != nullptr || number < lowest || number > highest)
    refuse(name, fmt::format("a whole number from {} to {}", lowest, highest), value);
  return number;
}

nb::list as_list(const nb::object& value) {
  const bool is_list = nb::isinstance<nb::list>(value) || nb::isinstance<nb::tuple>(value);
  return is_list ? nb::list(value) : nb::list(nb::make_tuple(value));
}

}  // namespace

Keywords::Keywords(const nb::dict& given) { rest_.update(given); }

nb::object Keywords::take(const char* name) {
  known_.emplace_back(name);
  return rest_.attr("pop")(name, nb::none());
}

void Keywords::flag(const char* name, bool& variable) {
  if (const nb::object value = take(name); !value.is_none()) variable = static_cast<bool>(nb::bool_(value));
}

void Keywords::text(const char* name, std::string& variable) {
  if (const nb::object value = take(name); !value.is_none()) variable = text_of(name, value);
}

void Keywords::texts(const char* name, std::vector<std::string>& variable) {
  const nb::object value = take(name);
  if (value.is_none()) return;
  variable.clear();
  for (const nb::handle item : as_list(value)) variable.push_back(text_of(name, item));
}

void Keywords::number(const char* name, std::int64_t& variable, std::int64_t lowest, std::int64_t highest) {
  if (const nb::object value = take(name); !value.is_none()) variable = number_of(name, value, lowest, highest);
}

void Keywords::numbers(const char* name, std::vector<int>& variable, int lowest, int highest) {
  const nb::object value = take(name);
  if (value.is_none()) return;
  variable.clear();
  for (const nb::handle item : as_list(value)) {
    const auto number = static_cast<int>(number_of(name, item, lowest, highest));
    if (std::ranges::count(variable, number) > 0) refuse(name, "different numbers", value);
    variable.push_back(number);
  }
  if (variable.empty()) refuse(name, "at least one number", value);
}

void Keywords::real(const char* name, std::optional<double>& variable, double lowest, double highest) {
  const nb::object value = take(name);
  if (value.is_none()) return;
  const double number = PyFloat_AsDouble(value.ptr());
  if (PyErr_Occurred() != nullptr || !(number >= lowest && number <= highest))
    refuse(name, fmt::format("a number from {} to {}", lowest, highest), value);
  variable = number;
}

void Keywords::refuse_others() const {
  if (rest_.size() == 0) return;
  const std::string name = nb::str(rest_.keys()[0]).c_str();
  throw nb::type_error(fmt::format("unexpected keyword argument '{}'{}", name, suggestion(name, known_)).c_str());
}

RunSettings run_settings_from(const nb::dict& options) {
  RunSettings run;
  std::string codec;
  Keywords given(options);
  given.text("mdf", run.input);
  given.text("geometry", run.geometry_folder);
  given.text("sequence", run.sequence);
  given.text("parameters", run.parameter_folder);
  given.text("configuration", run.configuration_file);
  given.texts("properties", run.property_settings);
  given.number("encoding_key", run.encoding_key, 0, RunSettings::max_word);
  given.number("tck", run.tck, 0, RunSettings::max_word);
  given.number("events", run.max_events, 1, std::numeric_limits<std::int64_t>::max());
  given.number("threads", run.streams, 1, RunSettings::max_streams);
  given.number("repetitions", run.repetitions, 1, RunSettings::max_repetitions);
  given.number("events_per_slice", run.events_per_batch, 1, RunSettings::max_events_per_batch);
  given.number("pool_megabytes", run.pool_megabytes, 1, RunSettings::max_pool_megabytes);
  given.numbers("device", run.devices, 0, RunSettings::max_device);
  given.flag("ignore_checksums", run.ignores_checksums);
  given.text("output_file", run.output_file);
  given.text("compress", codec);
  given.text("save_configuration", run.saved_configuration_file);
  given.text("report", run.report_file);
  given.text("dump", run.dump_folder);
  given.text("save_objects", run.objects_file);
  given.texts("bounds", run.object_bounds);
  given.real("control", run.control_share, 0, 1);
  given.texts("tables", run.tables);
  given.text("html", run.page_file);
  given.text("overlay", run.overlay_file);
  given.texts("flow", run.flow_lines);
  given.text("candidates", run.candidates_file);
  given.text("monitor", run.monitor_address);
  given.text("server", run.server_address);
  given.real("server_timeout", run.server_timeout_s, RunSettings::min_server_timeout_s, RunSettings::max_wait_s);
  given.text("keys", run.key_file);
  given.refuse_others();
  run.output_codec = output_codec_named(codec);
  return run;
}

}  // namespace winnow::python
