#include <fmt/format.h>

#include "host/system/usage_error.h"
#include "integration/training/examples.h"
#include "main/commands.h"
#include "main/options.h"

namespace winnow {

int examples_command(const Arguments& arguments) {
  RunSettings settings{.sequence = RunSettings::default_sequence};
  std::string folder;
  std::vector<std::string> only;
  Options options("winnow examples --mdf FILES --output DIR [OPTION]...",
                  "winnow examples --mdf events.mdf --output examples");
  options.text("mdf", "A,B", settings.input, "simulated events, one text file that lists them, or - for a pipe");
  options.text("output", "DIR", folder, "where to write a CSV file for each network");
  options.text("sequence", "NAME", settings.sequence, "the sequence whose networks to write for (default hlt1_pp)");
  options.text("geometry,g", "DIR", settings.geometry_folder,
               "folder of geometry dumps (default the built-in detector)");
  options.text("parameters", "DIR", settings.parameter_folder, "parameter files that replace the built-in ones");
  options.texts("only", "TABLE", only, "write this file alone, such as seeds; may be repeated");
  bool lists = false;
  options.flag("list", lists, "only print the sequence's networks with their inputs, as JSON");
  if (!options.parse(arguments)) return exit_status::done;
  if (lists) {
    fmt::print("{}", describe_networks(settings));
    return exit_status::done;
  }
  if (settings.input.empty()) throw UsageError("no input: give --mdf FILES");
  if (folder.empty()) throw UsageError("no output folder: give --output DIR");

  return exit_status::done_if(write_examples(settings, folder, only, {.note = print_problem}) == 0);
}

}  // namespace winnow
