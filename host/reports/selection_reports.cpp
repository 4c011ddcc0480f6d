// The bank is a directory and five sub-banks. Objects are numbered in one series: lines, vertices, tracks and photons.
#include "host/reports/selection_reports.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <stdexcept>

#include "device/event_model/banks/bank_types.h"

namespace winnow {
namespace {

using Words = std::vector<std::uint32_t>;
using Part = SelectionReport::Part;

constexpr std::size_t directory_words = 10;
constexpr int id_bits = 3;
enum SubBank { hits, object_types, substructure, extra_info, standard_info };

constexpr std::uint32_t line_class = 1;
constexpr std::uint32_t vertex_class = 10030;
constexpr std::uint32_t track_class = 10010;
constexpr std::uint32_t photon_class = 2003;  // LHCb's calorimeter cluster

std::uint32_t halves(std::size_t low, std::size_t high) { return static_cast<std::uint32_t>(low | high << 16); }

template <class Small>
void append_packed(Words& words, const std::vector<Small>& values, std::size_t word_count) {
  words.resize(words.size() + word_count);
  if (!values.empty()) std::memcpy(&words[words.size() - word_count], values.data(), values.size() * sizeof(Small));
}

/// Prepends the word with which most sub-banks start: their number of objects and their size.
Words with_count(std::size_t count, Words words) {
  words.insert(words.begin(), halves(count, words.size() + 1));
  return words;
}

Words encode_types(const SelectionReport& report) {
  Words runs;
  std::size_t objects = 0;
  for (const auto& [id, count] : {std::pair{line_class, report.lines.size()},
                                  {vertex_class, report.vertices.size()},
                                  {track_class, report.tracks.size()},
                                  {photon_class, report.photons.size()}}) {
    if (count > 0) runs.push_back(halves(objects += count, id));
  }
  return with_count(runs.size(), runs);
}

Words encode_substructure(const SelectionReport& report, std::size_t objects) {
  std::vector<std::uint16_t> list;
  const std::size_t first_track = report.lines.size() + report.vertices.size();
  const std::array first_of_kind{report.lines.size(), first_track, first_track + report.tracks.size()};
  const auto add = [&](const std::vector<Part>& parts) {
    list.push_back(2 * parts.size());
    for (const Part part : parts) list.push_back(first_of_kind.at(part.kind) + part.index);
  };
  for (const auto& line : report.lines) add(line.candidates);
  for (const auto& vertex : report.vertices) add(vertex.parts);
  constexpr std::uint16_t one_hit_sequence = 3;
  for (std::size_t track = 0; track < report.tracks.size(); ++track)
    list.insert(list.end(), {one_hit_sequence, static_cast<std::uint16_t>(track)});
  list.resize(list.size() + report.photons.size());
  Words words;
  append_packed(words, list, (list.size() + 1) / 2);
  return with_count(objects, words);
}

Words encode_values(const SelectionReport& report, std::size_t objects) {
  std::vector<std::uint8_t> counts;
  std::vector<float> values;
  const auto add = [&](const auto& more) {
    counts.push_back(more.size());
    values.insert(values.end(), more.begin(), more.end());
  };
  for (const auto& line : report.lines) add(std::array{static_cast<float>(line.id)});
  for (const auto& vertex : report.vertices) add(vertex.values);
  for (const auto& track : report.tracks) add(track.values);
  for (const auto& photon : report.photons) add(photon.values);
  Words words;
  append_packed(words, counts, (objects + 3) / 4);
  // LHCb's encoder leaves a spare word when the counts exactly fill their last word.
  append_packed(words, values, values.size() + (objects % 4 == 0 ? 1 : 0));
  return with_count(objects, words);
}

Words encode_extras(const SelectionReport& report, std::size_t objects) {
  std::vector<std::uint8_t> counts;
  std::vector<std::uint16_t> keys;
  std::vector<float> values;
  SelectionReport::for_each_object(report, [&](const auto& object) {
    counts.push_back(object.extras.size());
    for (const auto& [key, value] : object.extras) {
      keys.push_back(key);
      values.push_back(value);
    }
  });
  Words words;
  append_packed(words, counts, (objects + 3) / 4);
  append_packed(words, keys, (keys.size() + 1) / 2);
  append_packed(words, values, values.size() + (objects % 4 == 0 ? 1 : 0));
  return with_count(objects, words);
}

Words encode_hits(const SelectionReport& report) {
  const std::size_t list_words = 1 + report.tracks.size() / 2;
  std::vector<std::uint16_t> list{static_cast<std::uint16_t>(report.tracks.size())};
  Words ids;
  for (const auto& track : report.tracks) {
    ids.insert(ids.end(), track.lhcb_ids.begin(), track.lhcb_ids.end());
    list.push_back(list_words + ids.size());
  }
  Words words;
  append_packed(words, list, list_words);
  words.insert(words.end(), ids.begin(), ids.end());
  return words;
}

[[noreturn]] void fail() { throw std::runtime_error("HltSelReports is cut short or contradicts itself"); }

/// Reads numbers of any width from a sub-bank, with bounds checks.
struct View {
  std::span<const std::byte> bytes;

  template <class T>
  T at(std::size_t index) const {
    if (index >= bytes.size() / sizeof(T)) fail();
    T value;
    std::memcpy(&value, &bytes[index * sizeof(T)], sizeof value);
    return value;
  }
  std::size_t half(std::size_t index) const { return at<std::uint16_t>(index); }
};

class Decoder {
 public:
  explicit Decoder(View bank) {
    const auto ids = bank.at<std::uint32_t>(1);
    const std::size_t count = ids % (1U << id_bits);
    for (std::size_t index = 0, begin = directory_words; index < count; ++index) {
      const std::size_t end = bank.at<std::uint32_t>(2 + index);
      if (end < begin || end > bank.at<std::uint32_t>(0) || 4 * end > bank.bytes.size()) fail();
      parts_.at((ids >> id_bits * (index + 1)) % parts_.size()) = {bank.bytes.subspan(4 * begin, 4 * (end - begin))};
      begin = end;
    }
    std::map<std::size_t, int> count_of_class;
    for (std::size_t run = 1; run <= parts_[object_types].half(0); ++run) {
      const std::size_t id = parts_[object_types].half(2 * run + 1);
      while (objects_.size() < parts_[object_types].half(2 * run)) objects_.push_back({id, count_of_class[id]++});
    }
    if (parts_[substructure].half(0) != objects_.size() || parts_[standard_info].half(0) != objects_.size()) fail();
  }

  SelectionReport decode() {
    SelectionReport report;
    const std::vector<SelectionReport::Extras> extras = read_extras();
    std::size_t next_value = 1 + (objects_.size() + 3) / 4;
    for (std::size_t object = 0; object < objects_.size(); ++object) {
      const std::size_t count = parts_[standard_info].at<std::uint8_t>(4 + object);
      std::array<float, 8> values{};
      for (std::size_t i = 0; i < std::min(count, values.size()); ++i)
        values[i] = parts_[standard_info].at<float>(next_value + i);
      next_value += count;

      std::vector<Part> parts;
      Words ids;
      read_pointers(parts, ids);
      if (objects_[object].id == line_class) {
        if (!(values[0] >= 0 && values[0] <= 0xFFFF)) fail();
        report.lines.push_back({static_cast<int>(values[0]), parts, extras[object]});
      }
      const std::array first_four{values[0], values[1], values[2], values[3]};
      if (objects_[object].id == vertex_class) report.vertices.push_back({first_four, parts, extras[object]});
      if (objects_[object].id == track_class) report.tracks.push_back({values, ids, extras[object]});
      if (objects_[object].id == photon_class) report.photons.push_back({first_four, extras[object]});
    }
    return report;
  }

 private:
  struct Object {
    std::size_t id;  // the ID of its class
    int index;       // among the objects of that class
  };

  /// As for LHCb's decoder, the sub-bank may be absent or for another number of objects.
  std::vector<SelectionReport::Extras> read_extras() const {
    const View& part = parts_[extra_info];
    std::vector<SelectionReport::Extras> extras(objects_.size());
    if (part.bytes.empty() || part.half(0) != objects_.size()) return extras;
    std::size_t total = 0;
    for (std::size_t object = 0; object < extras.size(); ++object) total += part.at<std::uint8_t>(4 + object);
    const std::size_t first_key = 1 + (extras.size() + 3) / 4;
    const std::size_t first_value = first_key + (total + 1) / 2;
    for (std::size_t object = 0, next = 0; object < extras.size(); ++object) {
      for (int left = part.at<std::uint8_t>(4 + object); left > 0; --left, ++next)
        extras[object].emplace_back(part.half(2 * first_key + next), part.at<float>(first_value + next));
    }
    return extras;
  }

  void read_pointers(std::vector<Part>& parts, Words& ids) {
    constexpr std::size_t max_hits = 1000;
    const std::size_t head = parts_[substructure].half(next_pointer_++);
    for (std::size_t left = head / 2; left > 0; --left) {
      const std::size_t target = parts_[substructure].half(next_pointer_++);
      if (target >= (head % 2 == 0 ? objects_.size() : parts_[hits].half(0))) fail();
      if (head % 2 == 0) {
        const auto [id, index] = objects_[target];
        if (id == vertex_class) parts.push_back({Part::vertex, index});
        if (id == track_class) parts.push_back({Part::track, index});
        if (id == photon_class) parts.push_back({Part::photon, index});
        continue;
      }
      const std::size_t begin = target == 0 ? 1 + parts_[hits].half(0) / 2 : parts_[hits].half(target);
      for (std::size_t word = begin; word < parts_[hits].half(target + 1); ++word) {
        if (ids.size() == max_hits) fail();
        ids.push_back(parts_[hits].at<std::uint32_t>(word));
      }
    }
  }

  std::array<View, 1 << id_bits> parts_{};
  std::vector<Object> objects_;
  std::size_t next_pointer_ = 2;
};

}  // namespace

Words encode_selection_report(const SelectionReport& report) {
  const std::size_t objects = report.object_count();
  const std::array<std::pair<SubBank, Words>, 5> parts{{{object_types, encode_types(report)},
                                                        {substructure, encode_substructure(report, objects)},
                                                        {extra_info, encode_extras(report, objects)},
                                                        {standard_info, encode_values(report, objects)},
                                                        {hits, encode_hits(report)}}};
  Words words(directory_words);
  words[1] = parts.size();
  for (std::size_t index = 0; const auto& [id, part] : parts) {
    words.insert(words.end(), part.begin(), part.end());
    words[2 + index] = words.size();
    words[1] |= id << id_bits * ++index;
  }
  words[0] = words.size();
  return words;
}

SelectionReport decode_selection_report(RawEvent event) {
  std::vector<Bank> banks;
  std::ranges::copy_if(event, std::back_inserter(banks),
                       [](const Bank& bank) { return bank.type == bank_type::selection_reports; });
  std::ranges::stable_sort(banks, {}, &Bank::source);
  std::vector<std::byte> bytes;
  for (const Bank& bank : banks) {
    if (bank.version != 11 && bank.version != 12) {
      throw std::runtime_error(fmt::format("HltSelReports version {}; winnow reads 11 and 12", bank.version));
    }
    bytes.insert(bytes.end(), bank.body.begin(), bank.body.end());
  }
  return bytes.empty() ? SelectionReport{} : Decoder({bytes}).decode();
}

}  // namespace winnow
