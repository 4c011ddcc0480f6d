// One command's options. This keeps Boost.Program_options, which is slow to compile, in one file.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "main/commands.h"

namespace winnow {

/// A `name` is "long" or "long,s". A variable keeps its value unless its option is given.
class Options {
 public:
  /// `example` is a whole command line, for the help.
  Options(std::string usage, std::string example);
  ~Options();

  void flag(const char* name, bool& variable, const char* help);
  void text(const char* name, const char* placeholder, std::string& variable, const char* help);
  void texts(const char* name, const char* placeholder, std::vector<std::string>& variable, const char* help);
  /// One value, with commas between the names.
  void names(const char* name, const char* placeholder, std::vector<std::string>& variable, const char* help);
  void number(const char* name, const char* placeholder, std::int64_t& variable, std::int64_t lowest,
              std::int64_t highest, const char* help);
  /// Different ones, with commas between them.
  void numbers(const char* name, const char* placeholder, std::vector<int>& variable, int lowest, int highest,
               const char* help);
  void real(const char* name, const char* placeholder, std::optional<double>& variable, double lowest, double highest,
            const char* help);
  /// Arguments without a dash, of which there must be from `fewest` to `most`.
  void operands(std::vector<std::string>& variable, int fewest, int most);

  /// Returns false if all there was to do was to print the help. Throws UsageError.
  bool parse(const Arguments& arguments);
  /// The long names of the options that `parse` has met.
  const std::vector<std::string>& given() const;

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace winnow
