#include "checker/page/page.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace winnow {

std::string page_text(std::string_view title, std::string_view script, const nlohmann::ordered_json& data) {
  // Without a "<", no name in the data can end the element that holds it.
  std::string json;
  for (const char letter : data.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace)) {
    json += letter == '<' ? std::string_view{"\\u003c"} : std::string_view{&letter, 1};
  }
  const auto& files = page_files();
  return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{0}</title>
<style>{1}</style>
<h1>{0}</h1>
<script type="application/json" id="data">{2}</script>
<script>{3}{4}</script>
</html>
)",
                     title, files.at("page.css"), json, files.at("drawing.js"), files.at(script));
}

}  // namespace winnow
