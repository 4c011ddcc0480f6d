// The commands. Each takes the arguments after its name and returns the exit status, or throws.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace winnow {

using Arguments = std::vector<std::string>;

namespace exit_status {
inline constexpr int done = 0;
inline constexpr int failed = 1;
inline constexpr int wrong_usage = 2;
inline constexpr int done_with_damage = 3;
/// Plus the number of the signal.
inline constexpr int stopped = 128;

constexpr int done_if(bool is_sound) { return is_sound ? done : done_with_damage; }
}  // namespace exit_status

/// Names and file contents must neither break a line nor drive the terminal.
std::string printable(std::string_view text);

/// Throws if anything that was printed could not be written.
void flush_output(bool may_throw = true);

/// Writes one line to standard error.
void print_problem(std::string_view message);

int align_command(const Arguments& arguments);
int run_command(const Arguments& arguments);
int check_command(const Arguments& arguments);
int bench_command(const Arguments& arguments);
int compare_command(const Arguments& arguments);
int export_command(const Arguments& arguments);
int geometry_command(const Arguments& arguments);
int inspect_command(const Arguments& arguments);
int sequences_command(const Arguments& arguments);
int serve_command(const Arguments& arguments);
int simulate_command(const Arguments& arguments);
int survey_command(const Arguments& arguments);
int examples_command(const Arguments& arguments);
int thresholds_command(const Arguments& arguments);
int train_command(const Arguments& arguments);
int tune_command(const Arguments& arguments);

}  // namespace winnow
