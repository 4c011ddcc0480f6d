#include "integration/training/examples.h"

#include <fmt/format.h>

#include <bit>
#include <nlohmann/json.hpp>

#include "host/system/file.h"
#include "host/system/overwriting.h"
#include "host/system/text.h"
#include "host/system/usage_error.h"
#include "integration/training/labels.h"
#include "integration/training/study.h"
#include "integration/trigger/files_read.h"
#include "stream/objects/object_columns.h"

namespace winnow {
namespace {

/// A network that several steps use is trained on the rows of the first.
std::vector<NetworkUse> networks_named(const Sequence& sequence, const std::vector<std::string>& wanted) {
  std::vector<std::string> names;
  std::vector<NetworkUse> networks;
  for (const NetworkUse& network : sequence.networks) {
    if (std::ranges::count(names, network.info.name) != 0) continue;
    const std::string& name = names.emplace_back(network.info.name);
    if (!wanted.empty() && std::ranges::count(wanted, name) == 0) continue;
    check_label(sequence, network);
    networks.push_back(network);
  }
  for (const std::string& name : wanted) {
    if (std::ranges::count(names, name) == 0)
      throw UsageError(fmt::format("{} has no network {}; there are: {}", sequence.name, name, joined(names)));
  }
  return networks;
}

/// For each step: the rounds of training that the networks before it take, since it sees what they have selected.
std::vector<int> rounds_before_steps(const Sequence& sequence) {
  std::vector<int> before(sequence.steps.size());
  std::vector<int> own(sequence.steps.size());
  for (const NetworkUse& network : sequence.networks) {
    int& rounds = own[sequence.buffers[network.features].first_step];
    rounds = std::max(rounds, network.info.rounds);
  }
  for (const Step& step : sequence.steps) {
    for (const int index : step.buffers) {
      const int producer = sequence.buffers[index].first_step;
      if (producer != step.number)
        before[step.number] = std::max(before[step.number], before[producer] + own[producer]);
    }
  }
  return before;
}

/// Its share of a slice is the CSV text for each network: a label and the inputs in each line.
class ExampleFiles : public TableSink<std::vector<std::string>> {
 public:
  ExampleFiles(const Sequence& sequence, std::vector<NetworkUse> networks, const std::vector<std::string>& paths)
      : networks_(std::move(networks)) {
    for (const NetworkUse& network : networks_) columns_.push_back(all_columns_of(sequence, network.features));
    std::ranges::transform(paths, std::back_inserter(files_), File::create);
  }

  void close() {
    for (File& file : files_) file.close();
  }

 private:
  void add(std::vector<std::string>& rows, const JobEvent& event) const override {
    rows.resize(networks_.size());
    event.naming_origin([&] {
      const std::vector<Bank> banks = event.result.event.banks();
      const checker::EventTruth truth(banks, &event.result.conditions.scifi);
      for (std::size_t file = 0; file < rows.size(); ++file) {
        for (const Example& example : examples_of(networks_[file], event, truth, banks))
          append(rows[file], example, columns_[file], event.result);
      }
    });
  }

  static void append(std::string& csv, const Example& example, const std::vector<ObjectColumn>& columns,
                     const EventResult& result) {
    fmt::format_to(std::back_inserter(csv), "{:.4g}", example.label);
    for (const ObjectColumn& column : columns) {
      if (column.source->column == example.columns)
        fmt::format_to(std::back_inserter(csv), ",{:.5g}", std::bit_cast<float>(column.word_in(result, example.row)));
    }
    csv += '\n';
  }

  void take(std::vector<std::string> rows) override {
    for (std::size_t file = 0; file < rows.size(); ++file) files_[file].write(std::as_bytes(std::span{rows[file]}));
  }

  std::vector<NetworkUse> networks_;
  std::vector<std::vector<ObjectColumn>> columns_;
  std::vector<File> files_;
};

}  // namespace

std::int64_t write_examples(const RunSettings& settings, const std::string& folder,
                            const std::vector<std::string>& only, const Notices& notices) {
  RunSettings untrained = settings;
  untrained.allows_untrained = true;
  Study study(untrained);
  const Sequence& sequence = study.trigger().sequence;
  const std::vector<NetworkUse> networks = networks_named(sequence, only);
  if (networks.empty()) throw UsageError(sequence.name + " has no network");
  std::vector<std::string> paths;
  paths.reserve(networks.size());
  for (const NetworkUse& network : networks) paths.push_back(fmt::format("{}/{}.csv", folder, network.info.name));
  refuse_clashes(files_read(settings), paths);
  create_folder(folder);
  ExampleFiles files(sequence, networks, paths);
  std::ranges::for_each(study.trigger().notes, notices.note);
  const std::int64_t flagged = study.run(files, notices);
  files.close();
  return flagged;
}

std::string describe_networks(const RunSettings& settings) {
  const Sequence sequence = Configuration({.sequence = settings.sequence}).sequence;
  const std::vector<int> rounds_before = rounds_before_steps(sequence);
  nlohmann::ordered_json list = nlohmann::ordered_json::array();
  for (const auto& [info, shape, features] : networks_named(sequence, {})) {
    std::vector<std::string> inputs;
    for (const TableField& field : sequence.buffers[features].type->fields) {
      if (field.column == "value") inputs.push_back(field.name);
    }
    list.push_back({{"name", info.name},
                    {"is_built_in", built_in_parameter_files().contains(NetworkUse{info}.file_name())},
                    {"inputs", inputs},
                    {"units", shape.units},
                    {"ceiling", network_ceiling},
                    {"measures", is_measure(info.label)},
                    {"weighting", info.weighting},
                    {"preselection", info.preselection},
                    {"rising_inputs", info.rising_inputs},
                    {"blind_inputs", info.blind_inputs},
                    {"first_round", rounds_before[sequence.buffers[features].first_step]},
                    {"rounds", info.rounds}});
  }
  return list.dump(1) + '\n';
}

}  // namespace winnow
