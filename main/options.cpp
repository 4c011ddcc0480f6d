#include "main/options.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/program_options.hpp>
#include <charconv>
#include <iostream>

#include "host/system/text.h"
#include "host/system/usage_error.h"
#include "main/text_layout.h"

namespace winnow {
namespace {

namespace po = boost::program_options;

/// "-t" for "threads,t", and "--device" for "device".
std::string as_typed(std::string_view name) {
  const std::size_t comma = name.find(',');
  return comma == std::string_view::npos ? fmt::format("--{}", name) : fmt::format("-{}", name.substr(comma + 1));
}

template <class Number>
Number parse_number(const char* name, const char* kind, const std::string& text, Number lowest, Number highest) {
  Number number{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = [&] {
    if constexpr (std::is_integral_v<Number>) {
      constexpr int hexadecimal = 16;
      if (text.starts_with("0x")) return std::from_chars(text.data() + 2, end, number, hexadecimal);
    }
    return std::from_chars(text.data(), end, number);
  }();
  if (error != std::errc{} || stop != end || !(number >= lowest && number <= highest)) {
    throw UsageError(fmt::format("{} takes a {} from {} to {}, not '{}'", as_typed(name), kind, lowest, highest, text));
  }
  return number;
}

}  // namespace

struct Options::Parser {
  std::string usage;
  std::string example;
  po::options_description options{"options", terminal_columns};
  std::vector<std::string>* operands = nullptr;
  int fewest_operands = 0;
  int max_operands = 0;
  std::vector<std::string> given_options;
};

Options::Options(std::string usage, std::string example) : parser_(std::make_unique<Parser>()) {
  parser_->usage = std::move(usage);
  parser_->example = std::move(example);
  parser_->options.add_options()("help,h", "print this help");
}

Options::~Options() = default;

void Options::flag(const char* name, bool& variable, const char* help) {
  parser_->options.add_options()(name, po::bool_switch(&variable), help);
}

void Options::text(const char* name, const char* placeholder, std::string& variable, const char* help) {
  const auto refuse_empty = [name](const std::string& value) {
    if (value.empty()) throw UsageError(fmt::format("the value of {} is empty", as_typed(name)));
  };
  parser_->options.add_options()(name, po::value(&variable)->value_name(placeholder)->notifier(refuse_empty), help);
}

void Options::texts(const char* name, const char* placeholder, std::vector<std::string>& variable, const char* help) {
  parser_->options.add_options()(name, po::value(&variable)->value_name(placeholder), help);
}

void Options::names(const char* name, const char* placeholder, std::vector<std::string>& variable, const char* help) {
  const auto store = [name, &variable](const std::string& value) {
    variable = split(value, ',');
    if (std::ranges::count(variable, "") > 0) throw UsageError(fmt::format("{} has an empty name", as_typed(name)));
  };
  parser_->options.add_options()(name, po::value<std::string>()->value_name(placeholder)->notifier(store), help);
}

void Options::number(const char* name, const char* placeholder, std::int64_t& variable, std::int64_t lowest,
                     std::int64_t highest, const char* help) {
  const auto store = [=, &variable](const std::string& value) {
    variable = parse_number(name, "whole number", value, lowest, highest);
  };
  parser_->options.add_options()(name, po::value<std::string>()->value_name(placeholder)->notifier(store), help);
}

void Options::numbers(const char* name, const char* placeholder, std::vector<int>& variable, int lowest, int highest,
                      const char* help) {
  const auto store = [=, &variable](const std::string& value) {
    variable.clear();
    for (const std::string& item : split(value, ',')) {
      const int number = parse_number(name, "whole number", item, lowest, highest);
      if (std::ranges::count(variable, number) > 0)
        throw UsageError(fmt::format("{} names {} twice", as_typed(name), number));
      variable.push_back(number);
    }
  };
  parser_->options.add_options()(name, po::value<std::string>()->value_name(placeholder)->notifier(store), help);
}

void Options::real(const char* name, const char* placeholder, std::optional<double>& variable, double lowest,
                   double highest, const char* help) {
  const auto store = [=, &variable](const std::string& value) {
    variable = parse_number(name, "number", value, lowest, highest);
  };
  parser_->options.add_options()(name, po::value<std::string>()->value_name(placeholder)->notifier(store), help);
}

void Options::operands(std::vector<std::string>& variable, int fewest, int most) {
  parser_->operands = &variable;
  parser_->fewest_operands = fewest;
  parser_->max_operands = most;
}

const std::vector<std::string>& Options::given() const { return parser_->given_options; }

bool Options::parse(const Arguments& arguments) {
  std::vector<std::string> given;
  try {
    // An abbreviation that works today could become ambiguous in a later release.
    const int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
    const po::parsed_options parsed = po::command_line_parser(arguments).options(parser_->options).style(style).run();
    po::variables_map values;
    po::store(parsed, values);
    if (values.count("help") != 0) {
      std::cout << "usage: " << parser_->usage << "\n\n"
                << parser_->options << "\nexample:\n  " << parser_->example << '\n';
      return false;
    }
    po::notify(values);
    for (const po::option& option : parsed.options) parser_->given_options.push_back(option.string_key);
    given = po::collect_unrecognized(parsed.options, po::include_positional);
  } catch (const po::unknown_option& error) {
    std::vector<std::string> known;
    for (const auto& option : parser_->options.options()) known.push_back("--" + option->long_name());
    throw UsageError(error.what() + suggestion(error.get_option_name(), known));
  } catch (const po::error& error) {
    throw UsageError(error.what());
  }

  const std::string usage = parser_->usage.substr(0, parser_->usage.find('\n'));
  if (std::ssize(given) > parser_->max_operands) {
    throw UsageError(fmt::format("unexpected argument '{}'; usage: {}", given[parser_->max_operands], usage));
  }
  if (std::ssize(given) < parser_->fewest_operands) throw UsageError("an argument is missing; usage: " + usage);
  if (parser_->operands != nullptr) *parser_->operands = std::move(given);
  return true;
}

}  // namespace winnow
