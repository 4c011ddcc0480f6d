#include "host/system/json_file.h"

#include <fmt/format.h>

#include <set>
#include <stdexcept>
#include <vector>

#include "host/system/file.h"
#include "host/system/text.h"

namespace winnow {
namespace {

using Json = nlohmann::ordered_json;

/// Checks a text against the size limits without building anything, so that a costly one is refused before the cost is
/// paid.
class Limits : public nlohmann::json_sax<Json> {
 public:
  explicit Limits(const std::string& origin) : origin_(origin) {}

  bool null() override { return count_value(); }
  bool boolean(bool /*value*/) override { return count_value(); }
  bool number_integer(number_integer_t /*value*/) override { return count_value(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return count_value(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return count_value(); }
  bool string(string_t& /*value*/) override { return count_value(); }
  bool binary(binary_t& /*value*/) override { return count_value(); }
  bool start_object(std::size_t /*size*/) override { return enter(); }
  bool start_array(std::size_t /*size*/) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(string_t& name) override {
    if (!open_.back().insert(name).second) refuse(fmt::format("has the key {} twice", Json(name).dump()));
    if (open_.back().size() > max_keys_in_an_object || ++keys_ > max_keys) refuse("has too many keys");
    return true;
  }

  bool parse_error(std::size_t /*place*/, const std::string& /*token*/, const Json::exception& error) override {
    refuse("is not JSON: " + cause_of(error));
  }

 private:
  static constexpr std::size_t max_depth = 16;
  static constexpr std::size_t max_values = 250'000;
  // Parsing an object takes time quadratic in its keys, since the library searches them all for each new one.
  static constexpr std::size_t max_keys_in_an_object = 10'000;
  static constexpr std::size_t max_keys = 30'000;

  [[noreturn]] void refuse(const std::string& fault) const { throw std::runtime_error(origin_ + " " + fault); }

  bool count_value() {
    if (++values_ > max_values) refuse(fmt::format("has more than the limit of {} values", max_values));
    return true;
  }

  bool enter() {
    if (open_.size() == max_depth) refuse("is nested too deeply");
    open_.emplace_back();
    return count_value();
  }

  bool leave() {
    open_.pop_back();
    return true;
  }

  const std::string& origin_;
  /// The keys so far of each object or array that has not ended.
  std::vector<std::set<std::string>> open_;
  std::size_t values_ = 0;
  std::size_t keys_ = 0;
};

}  // namespace

Json parse_json(std::string_view text, const std::string& origin) {
  Limits limits(origin);
  Json::sax_parse(text, &limits, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
  return Json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
}

Json read_json(const std::string& path, std::size_t max_bytes) {
  const std::string text = read_text(path, max_bytes);
  refuse_utf16(path, text);
  return parse_json(text, path);
}

std::string cause_of(const nlohmann::json::exception& error) {
  constexpr std::size_t longest = 300;
  const std::string_view what = error.what();  // "[json.exception.kind.number] cause"
  return std::string(what.substr(what.find(']') + 2, longest));
}

}  // namespace winnow
