// The commands whose work the Python package does.
#pragma once

#include <fmt/format.h>

#include "main/commands.h"

namespace winnow {

class PythonCommand {
 public:
  explicit PythonCommand(std::string name) : words_{std::move(name)} {}

  /// Passes KEYWORD=VALUE, unless the value is empty or 0. Unlike JSON, that carries a path that is not UTF-8.
  template <class Value>
  void add(std::string_view keyword, const Value& value) {
    if (value != Value{}) words_.push_back(fmt::format("{}={}", keyword, value));
  }

  /// Replaces this process by the package's Python.
  [[noreturn]] void become() const;

 private:
  Arguments words_;
};

}  // namespace winnow
