#include "stream/objects/object_file.h"

#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>

#include "device/event_model/prescale.h"
#include "host/system/compression.h"
#include "host/system/json_file.h"
#include "host/system/text.h"
#include "host/system/usage_error.h"

namespace winnow {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::uint32_t magic = 0x4F4E4957;  // "WINO"
constexpr std::size_t word_bytes = sizeof(std::uint32_t);
constexpr std::size_t events_per_block = 64;
constexpr std::size_t words_per_id = 3;
constexpr std::uint32_t largest_header_words = 4 << 20;

codec::Quantiser quantiser_of(bool is_float, ErrorBound bound) {
  if (!is_float) return {codec::Quantiser::integers, 0};
  return bound.is_relative ? relative_bound(bound.error) : absolute_bound(bound.error);
}

std::vector<ObjectColumn> with_bounds(std::vector<ObjectColumn> columns, const std::vector<std::string>& bounds) {
  for (const std::string& setting : bounds) apply_bound(columns, setting.empty() ? "=" : setting);
  return columns;
}

/// The columns of a block come in the order of their names.
Json columns_json(const std::vector<ObjectColumn>& columns, BitLayout layout) {
  std::map<std::string, Json> by_name;
  for (const auto& [name, values] : Objects::of_no_event(columns, layout).columns)
    by_name[name] = values.is_float ? Json{{"type", "float32"}, {"abs_error", 0}} : Json{{"type", "int32"}};
  for (const ObjectColumn& column : columns) {
    if (!column.is_float) continue;
    by_name[column.name()] = {{"type", "float32"},
                              {column.bound.is_relative ? "rel_error" : "abs_error", column.bound.error}};
  }
  return by_name;
}

}  // namespace

ObjectWriter::ObjectWriter(const std::string& path, const Sequence& sequence, const std::string& configuration,
                           const std::vector<std::string>& bounds, double control_share, int device)
    : columns_(with_bounds(saved_columns(sequence), bounds)),
      control_share_(static_cast<float>(control_share)),
      codec_(device),
      file_(File::create(path)) {
  for (auto column = columns_.begin(); const ObjectColumn& usual : saved_columns(sequence)) {
    const ErrorBound bound = column++->bound;
    if (usual.is_float && !bound.is_relative && (usual.bound.is_relative || bound.error > usual.bound.error))
      lost_values_[usual.name()] = 0;
  }
  Json header{{"columns", columns_json(columns_, sequence.bit_layout())},
              {"steps", Json::array()},
              {"candidates", Json::parse(candidate_layout(sequence))},
              {"configuration", Json::parse(configuration)}};
  for (const Step& step : sequence.steps) header["steps"].push_back(step.name);
  std::string text = header.dump();
  text.resize((text.size() / word_bytes + 1) * word_bytes, ' ');
  std::vector<std::uint32_t> words(text.size() / word_bytes);
  std::memcpy(words.data(), text.data(), text.size());
  write_checked({magic, object_file_version, static_cast<std::uint32_t>(words.size())});
  write_checked(std::move(words));
}

void ObjectWriter::write_checked(std::vector<std::uint32_t> words) {
  words.push_back(crc32_of(std::as_bytes(std::span{words})));
  file_.write(std::as_bytes(std::span{words}));
}

void ObjectWriter::add(const Objects& events) {
  constexpr std::int64_t enough_values = 200;
  events.for_each_event([&](const Objects& event) {
    lossy_.append(event);
    if (passes_prescale(prescale_seed("control"), event.id_of(0), control_share_)) control_.append(event);
    if (lossy_.event_count() == events_per_block) write_block(lossy_, false);
    if (control_.event_count() == events_per_block) write_block(control_, true);
  });
  refuse_lost_columns(enough_values);
}

void ObjectWriter::refuse_lost_columns(std::int64_t min_lost_values) const {
  std::vector<std::string> names;
  for (const auto& [name, count] : lost_values_) {
    if (count >= min_lost_values) names.push_back(name);
  }
  if (!names.empty())
    throw UsageError(
        fmt::format("--bound turns every value of {} to 0; give a smaller one, or one in percent", some_of(names)));
}

void ObjectWriter::write_block(Objects& block, bool is_control) {
  if (block.event_count() == 0) return;
  std::vector<std::uint32_t> content;
  for (const auto& [name, values] : block.columns) {
    const auto column = std::ranges::find(columns_, name, &ObjectColumn::name);
    const ErrorBound bound = column == columns_.end() || is_control ? ErrorBound{} : column->bound;
    content.push_back(static_cast<std::uint32_t>(values.bits.size()));
    const codec::Quantiser quantiser = quantiser_of(values.is_float, bound);
    codec_.append_bare(values.bits, quantiser, content);
    if (is_control || !lost_values_.contains(name)) continue;
    lost_values_[name] +=
        std::ranges::count_if(values.bits, [](std::uint32_t bits) { return std::bit_cast<float>(bits) != 0; });
    if (std::ranges::any_of(values.bits, [&](std::uint32_t bits) { return quantiser.number_of(bits) != 0; }))
      lost_values_.erase(name);
  }
  std::vector<std::uint32_t> ids;
  for (std::size_t event = 0; event < block.event_count(); ++event) {
    const EventId id = block.id_of(event);
    ids.insert(ids.end(), {id.run, static_cast<std::uint32_t>(id.event), static_cast<std::uint32_t>(id.event >> 32)});
  }
  write_checked({static_cast<std::uint32_t>(block.event_count()), is_control ? 1U : 0U,
                 static_cast<std::uint32_t>(content.size())});
  write_checked(std::move(ids));
  write_checked(std::move(content));
  block = {};
}

std::string ObjectWriter::close() {
  write_block(lossy_, false);
  write_block(control_, true);
  refuse_lost_columns(1);
  write_checked({0, 0, 0});
  return file_.close();
}

ObjectFile::ObjectFile(std::string path, int device)
    : path_(std::move(path)), size_(File::open(path_).size().value_or(0)), codec_(device) {
  stream_.open(path_, std::ios::binary);
  try {
    read_header();
  } catch (const Json::exception& error) {
    fail(error.what());
  } catch (const std::invalid_argument& error) {
    fail(error.what());
  }
  list_blocks();
}

void ObjectFile::fail(std::string_view cause) const {
  throw std::runtime_error(fmt::format("cannot read the objects in {}: {}", path_, cause));
}

std::vector<std::uint32_t> ObjectFile::read_checked(std::uint64_t words) {
  const std::streamoff place = stream_.tellg();
  if (!stream_ || place + (words + 1) * word_bytes > size_) fail("it is cut short");
  std::vector<std::uint32_t> read(words + 1);
  if (!stream_.read(reinterpret_cast<char*>(read.data()), std::ssize(read) * std::streamsize{word_bytes}))
    fail("it is cut short");
  const std::uint32_t checksum = read.back();
  read.pop_back();
  if (place == 0 && read[0] != magic) fail("it was not written by --save-objects");
  if (checksum != crc32_of(std::as_bytes(std::span{read})))
    fail(fmt::format("the checksum from byte {} on is wrong", place));
  return read;
}

void ObjectFile::read_header() {
  const std::vector<std::uint32_t> start = read_checked(3);
  if (start[1] < 1 || start[1] > object_file_version) {
    fail(fmt::format("its format version is {}, and this release reads versions 1 to {}", start[1],
                     object_file_version));
  }
  if (start[2] > largest_header_words) fail("its header is too long");
  const std::vector<std::uint32_t> text = read_checked(start[2]);
  header_.assign(reinterpret_cast<const char*>(text.data()), text.size() * word_bytes);
  const nlohmann::json header = parse_json(header_, "the header of " + path_);
  for (const auto& item : header.at("columns").items()) {
    const nlohmann::json& column = item.value();
    const bool is_float = column.at("type") == "float32";
    const bool is_relative = column.contains("rel_error");
    const ErrorBound bound{column.value(is_relative ? "rel_error" : "abs_error", 0.), is_relative};
    columns_.push_back({item.key(), is_float, quantiser_of(is_float, bound)});
  }
}

void ObjectFile::list_blocks() {
  while (true) {
    const std::vector<std::uint32_t> start = read_checked(3);
    if (start[0] == 0) break;
    Block& block = blocks_.emplace_back(Block{.is_control = start[1] != 0, .words = start[2]});
    const std::vector<std::uint32_t> ids = read_checked(words_per_id * start[0]);
    for (std::size_t id = 0; id < ids.size(); id += words_per_id) {
      block.events.emplace_back(ids[id], std::uint64_t{ids[id + 2]} << 32 | ids[id + 1]);
    }
    block.offset = stream_.tellg();
    stream_.seekg(static_cast<std::streamoff>((std::uint64_t{block.words} + 1) * word_bytes), std::ios::cur);
  }
  if (static_cast<std::uint64_t>(stream_.tellg()) != size_) fail("it goes on after its end");
}

Objects ObjectFile::read(const Block& block) {
  stream_.seekg(static_cast<std::streamoff>(block.offset));
  const std::vector<std::uint32_t> content = read_checked(block.words);
  Objects objects;
  try {
    std::span<const std::uint32_t> rest = content;
    for (const auto& [name, is_float, quantiser] : columns_) {
      if (rest.empty()) throw std::runtime_error("a block lacks columns");
      const std::uint32_t count = rest[0];
      rest = rest.subspan(1);
      objects.columns[name] = {
          is_float, codec_.read_bare(rest, count, block.is_control ? quantiser_of(is_float, {}) : quantiser)};
    }
    objects.check();
    if (!rest.empty() || objects.event_count() != block.events.size())
      throw std::runtime_error("a block has the wrong length");
  } catch (const std::runtime_error& error) {
    fail(error.what());
  }
  return objects;
}

}  // namespace winnow
