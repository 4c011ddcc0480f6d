// The keyword arguments of a Python call, as the settings of the C++.
#pragma once

#include <optional>
#include <string>

#include "integration/python/module.h"
#include "integration/trigger/run_settings.h"

namespace winnow::python {

/// What `Options` is to a command. A variable keeps its value if its keyword is absent or None, and a wrong value
/// throws UsageError.
class Keywords {
 public:
  explicit Keywords(const nb::dict& given);

  void flag(const char* name, bool& variable);
  /// A string, bytes or a path.
  void text(const char* name, std::string& variable);
  /// A list of those, or one alone.
  void texts(const char* name, std::vector<std::string>& variable);
  void number(const char* name, std::int64_t& variable, std::int64_t lowest, std::int64_t highest);
  /// A list of different whole numbers, or one alone.
  void numbers(const char* name, std::vector<int>& variable, int lowest, int highest);
  void real(const char* name, std::optional<double>& variable, double lowest, double highest);

  /// Raises TypeError if a keyword has not been asked for.
  void refuse_others() const;

 private:
  nb::object take(const char* name);

  nb::dict rest_;
  std::vector<std::string> known_;
};

/// The options of `run`, `check` and `bench`.
RunSettings run_settings_from(const nb::dict& options);

}  // namespace winnow::python
