#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "host/system/stop.h"
#include "host/system/text.h"
#include "host/system/usage_error.h"
#include "integration/farm/ranks.h"
#include "main/commands.h"

namespace winnow {
namespace {

struct Command {
  std::string_view name;
  int (*run)(const Arguments&);
  std::string_view help;
};

constexpr std::array commands{
    Command{"run", run_command, "run a sequence over events, and print rates and throughput"},
    Command{"check", check_command, "run a sequence, compare its results with the truth, and print the physics tables"},
    Command{"bench", bench_command, "measure throughput with the input in memory, and the time of each algorithm"},
    Command{"serve", serve_command, "run a sequence for clients that send their events"},
    Command{"compare", compare_command,
            "set reports side by side: agreement, throughput and the time of each algorithm"},
    Command{"export", export_command, "write tracks, vertices, clusters and decisions as Parquet or ROOT"},
    Command{"simulate", simulate_command, "write simulated events with their truth"},
    Command{"survey", survey_command,
            "set a sample's occupancies, spectra and widths beside those of LHCb's simulation"},
    Command{"geometry", geometry_command, "write the built-in detector as a folder of geometry dumps"},
    Command{"inspect", inspect_command, "show the records, runs and banks of a file, or its trigger decisions"},
    Command{"sequences", sequences_command, "list the sequences, or show one's algorithms, properties and memory"},
    Command{"align", align_command, "fit the beam line and the trackers' alignment to ordinary events"},
    Command{"tune", tune_command, "refit the models of the magnet, the material and the ECAL's noise"},
    Command{"examples", examples_command, "write the networks' inputs with their true labels, for training"},
    Command{"train", train_command, "train a sequence's networks on simulated events"},
    Command{"thresholds", thresholds_command, "set the lines' thresholds for a total rate, or for a line's own"},
};

void print_help() {
  fmt::print("winnow: a first-level software trigger\n\nusage: winnow COMMAND [OPTION]...\n\n");
  for (const Command& command : commands) fmt::print("  {:<12}{}\n", command.name, command.help);
  fmt::print("\n`winnow COMMAND --help` lists the options. Options without a command mean `run`.\n");
  fmt::print("\nexample: winnow simulate --process b2jpsik -n 500 --output-file - | winnow check --mdf -\n");
}

int status_after(const std::exception& error) {
  if (stopping_signal() != 0) return exit_status::stopped + stopping_signal();
  return dynamic_cast<const UsageError*>(&error) != nullptr ? exit_status::wrong_usage : exit_status::failed;
}

int dispatch(const Arguments& arguments) {
  if (arguments.empty()) throw UsageError("no command given; `winnow --help` lists them");
  const std::string& first = arguments.front();
  if (first == "--help" || first == "-h") {
    print_help();
    return exit_status::done;
  }
  if (first == "--version") {
    fmt::print("winnow {}\n", WINNOW_VERSION);
    return exit_status::done;
  }
  if (first.starts_with('-')) return run_command(arguments);
  std::vector<std::string> names;
  for (const Command& command : commands) {
    if (command.name == first) return command.run({arguments.begin() + 1, arguments.end()});
    names.emplace_back(command.name);
  }
  throw UsageError(
      fmt::format("there is no command '{}'{}; `winnow --help` lists them", first, suggestion(first, names)));
}

}  // namespace

std::string printable(std::string_view text) {
  std::string line(text);
  std::replace_if(
      line.begin(), line.end(), [](unsigned char letter) { return letter < ' '; }, '?');
  return line;
}

/// The cause of a failed write is kept, since a later flush has nothing left to fail on.
void flush_output(bool may_throw) {
  static int cause = 0;
  if (std::fflush(stdout) != 0) cause = errno;
  if (cause != 0 && may_throw) throw std::system_error(cause, std::generic_category(), "cannot write the output");
}

void print_problem(std::string_view message) {
  flush_output(/*may_throw=*/false);
  std::fprintf(stderr, "winnow: %s\n", printable(message).c_str());
}

}  // namespace winnow

int main(int argc, char** argv) {
  winnow::ignore_write_signals();
  try {
    const int status = winnow::dispatch({argv + 1, argv + argc});
    winnow::flush_output();
    return status;
  } catch (const std::exception& error) {
    winnow::print_problem(error.what());
    const int status = winnow::status_after(error);
    winnow::abort_ranks(status);
    return status;
  }
}
