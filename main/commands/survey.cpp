#include <fmt/format.h>

#include "integration/training/sample_survey.h"
#include "main/commands.h"
#include "main/options.h"

namespace winnow {

int survey_command(const Arguments& arguments) {
  std::string input;
  DetectorChoice detector;
  Options options("winnow survey --mdf FILES [OPTION]...", "winnow survey --mdf events.mdf");
  options.text("mdf", "A,B", input, "input files with truth, one text file that lists them, or - for a pipe");
  options.text("geometry,g", "DIR", detector.folder, "folder of geometry dumps (default the built-in detector)");
  options.text("field", "FILE", detector.field_file,
               "the field that the events were made in (default that of -g, or built in)");
  if (!options.parse(arguments)) return exit_status::done;
  if (input.empty()) throw UsageError("no input: give --mdf FILES");

  const SampleSurvey survey = survey_sample(input, detector, {.note = print_problem});
  fmt::print("{}", survey.table);
  return exit_status::done_if(survey.flagged_events == 0);
}

}  // namespace winnow
