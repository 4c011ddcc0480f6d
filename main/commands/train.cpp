#include <limits>

#include "host/system/usage_error.h"
#include "main/options.h"
#include "main/python_command.h"

namespace winnow {

int train_command(const Arguments& arguments) {
  std::string input;
  std::string output;
  std::string sequence;
  std::string geometry;
  std::vector<std::string> only;
  std::int64_t steps = 0;
  std::int64_t seed = 0;
  constexpr int largest = std::numeric_limits<int>::max();
  Options options("winnow train --mdf FILES --output DIR [OPTION]...",
                  "winnow train --mdf minbias.mdf,signal.mdf --sequence mine.py --output trained");
  options.text("mdf", "A,B", input, "simulated minimum bias and signals, or one text file that lists them");
  options.text("output", "DIR", output,
               "where to write the networks, for --parameters DIR; files already there are used");
  options.text("sequence", "NAME", sequence,
               "the sequence, or the .py file of one, that has the networks (default hlt1_pp)");
  options.texts("only", "NETWORK", only,
                "train this one; may be repeated (default a file's own networks, or else all)");
  options.text("geometry,g", "DIR", geometry, "folder of geometry dumps (default the built-in detector)");
  options.number("steps", "N", steps, 1, largest, "training steps for each network (default 20000)");
  options.number("seed", "N", seed, 1, largest, "of the random numbers (default 1)");
  if (!options.parse(arguments)) return exit_status::done;
  if (input.empty()) throw UsageError("no input: give --mdf FILES");
  if (output.empty()) throw UsageError("no output folder: give --output DIR");

  PythonCommand command("train");
  command.add("mdf", input);
  command.add("output", output);
  command.add("sequence", sequence);
  command.add("geometry", geometry);
  command.add("steps", steps);
  command.add("seed", seed);
  for (const std::string& network : only) command.add("only", network);
  command.become();
}

}  // namespace winnow
