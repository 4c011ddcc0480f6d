#include "input/generator/decay_descriptor.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <map>

#include "device/event_model/units.h"
#include "host/system/text.h"
#include "host/system/usage_error.h"
#include "input/generator/decay_kinematics.h"
#include "input/generator/decay_table.h"
#include "input/generator/particle_data.h"

namespace winnow {
namespace {

constexpr std::size_t max_letters = 1000;
constexpr double max_own_mass = 1000 * GeV;
constexpr double max_own_lifetime_ps = 1e6;

[[noreturn]] void refuse(const std::string& cause) { throw UsageError("in the decay, " + cause); }

std::string hint_for(std::string_view name) {
  if (const std::optional<int> pid = find_pid(name)) return fmt::format(" (did you mean {}?)", pdg::name_of(*pid));
  std::vector<std::string> names;
  for (const pdg::Particle& particle : pdg::all_particles) {
    names.emplace_back(particle.name);
    if (!particle.antiparticle_name.empty()) names.emplace_back(particle.antiparticle_name);
  }
  const std::string hint = suggestion(name, names);
  return hint.empty() ? fmt::format("; for one of your own, write {}{{mass=MEV,lifetime=PS}}", name) : hint;
}

int charge_in_name(std::string_view name) {
  const std::string_view signs = name.substr(name.find_last_not_of("+-") + 1);
  return static_cast<int>(std::ranges::count(signs, '+') - std::ranges::count(signs, '-'));
}

class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {}

  bool take(std::string_view word) {
    skip_blanks();
    const bool is_next = rest_.starts_with(word);
    rest_.remove_prefix(is_next ? word.size() : 0);
    return is_next;
  }

  void expect(bool is_there, std::string_view what) const {
    if (is_there) return;
    refuse(fmt::format("{} must come {}", what, rest_.empty() ? "at the end" : fmt::format("before '{}'", rest_)));
  }

  bool has_ended() {
    skip_blanks();
    return rest_.empty();
  }

  DescribedParticle decay() {
    DescribedParticle parent = particle();
    expect(take("->") || take("-->") || take("=>") || take("==>") || take("→"), "'->'");
    while (!has_ended() && rest_.front() != ')' && rest_.front() != ']') {
      take("^");
      const bool is_decay = take("(");
      parent.daughters.push_back(is_decay ? decay() : particle());
      if (is_decay) expect(take(")"), "')'");
    }
    if (parent.daughters.size() < 2 || parent.daughters.size() > max_daughters)
      refuse(fmt::format("{} must have 2 to {} daughters", parent.name, max_daughters));
    return parent;
  }

 private:
  void skip_blanks() {
    while (!rest_.empty() && std::isspace(static_cast<unsigned char>(rest_.front())) != 0) rest_.remove_prefix(1);
  }

  /// A name may hold pairs of brackets, as in "K*(892)0".
  std::string name() {
    skip_blanks();
    std::string letters;
    for (int depth = 0; !rest_.empty() && !rest_.starts_with("->"); rest_.remove_prefix(1)) {
      const auto letter = static_cast<unsigned char>(rest_.front());
      depth += letter == '(' ? 1 : letter == ')' ? -1 : 0;
      if (depth < 0 ||
          (std::isalnum(letter) == 0 && std::string_view("()+-*~/_'").find(rest_.front()) == std::string::npos))
        break;
      letters += rest_.front();
    }
    expect(!letters.empty(), "the name of a particle");
    return letters;
  }

  DescribedParticle particle() {
    const std::string given = name();
    if (take("{")) return own_[given] = own_particle(given);
    if (own_.contains(given)) return own_[given];
    const std::optional<int> pid = pdg::pid_of_name(given);
    const std::optional<ParticleData> data = pid ? any_particle_data(*pid) : std::nullopt;
    if (!data) refuse(fmt::format("there is no particle '{}'{}", given, hint_for(given)));
    return {given, *pid, {data->mass, data->width, data->mass}, data->decay_length};
  }

  DescribedParticle own_particle(const std::string& given) {
    if (pdg::pid_of_name(given) || own_.contains(given))
      refuse(fmt::format("the name {} is taken; give a particle of your own another", given));
    if (std::abs(charge_in_name(given)) > 2) refuse(given + " has a charge above 2");
    std::map<std::string, double> values{{"lifetime", 0}, {"mass", 0}, {"width", 0}};
    do {
      const std::string key = name();
      if (!values.contains(key)) refuse(fmt::format("{} takes a mass, a lifetime and a width, not '{}'", given, key));
      expect(take("=") && !has_ended(), "'=' and a number");
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), values[key]);
      expect(error == std::errc{} && values[key] >= 0, "a number in MeV or ps");
      rest_.remove_prefix(end - rest_.data());
    } while (take(","));
    expect(take("}"), "'}', after numbers in MeV and ps without their units,");
    const double mass = values["mass"];
    if (mass == 0 || mass > max_own_mass || values["width"] > mass || values["lifetime"] > max_own_lifetime_ps) {
      refuse(fmt::format("{} needs a mass of up to {:g} MeV, a smaller width, and a lifetime of up to {:g} ps", given,
                         max_own_mass, max_own_lifetime_ps));
    }
    const int pid = own_pid(static_cast<int>(own_.size()), charge_in_name(given));
    return {given, pid, {mass, values["width"], mass}, values["lifetime"] * light_speed * ps};
  }

  std::string_view rest_;
  std::map<std::string, DescribedParticle> own_;
};

void check_charges(const DescribedParticle& parent) {
  if (parent.daughters.empty()) {
    // A neutral particle of the user's own may leave unseen.
    const bool leaves = !any_particle_data(parent.pid) && charge_of(parent.pid) == 0;
    if (find_particle_data(parent.pid) == nullptr && !leaves)
      refuse(fmt::format("{0} needs its own decay, as in ({0} -> ...)", parent.name));
    return;
  }
  int charge = 0;
  for (const DescribedParticle& daughter : parent.daughters) {
    check_charges(daughter);
    charge += charge_of(daughter.pid);
  }
  if (charge != charge_of(parent.pid))
    refuse(fmt::format("{} has the charge {}, but its daughters have {}", parent.name, charge_of(parent.pid), charge));
}

/// Sets how far the line shapes reach down. Returns the first parent that is too light for its daughters, or null.
const DescribedParticle* open_line_shapes(DescribedParticle& parent, bool goes_far_off_shell) {
  const double peak = parent.shape.peak();
  const double width = parent.shape.width();
  double threshold = 0;
  for (DescribedParticle& daughter : parent.daughters) {
    if (const DescribedParticle* const closed = open_line_shapes(daughter, goes_far_off_shell)) return closed;
    threshold += daughter.shape.lowest();
  }
  if (threshold >= parent.shape.highest() && !parent.daughters.empty()) return &parent;
  if (parent.daughters.empty() && find_particle_data(parent.pid) != nullptr) threshold = lowest_mass_of(parent.pid);
  const double reach = goes_far_off_shell && width > 0 ? peak : LineShape::cutoff_widths * width;
  parent.shape = {peak, width, std::max(threshold, peak - reach)};
  return nullptr;
}

}  // namespace

DecayDescriptor::DecayDescriptor(std::string_view text) {
  if (text.size() > max_letters) throw UsageError(fmt::format("a decay may have up to {} letters", max_letters));
  Parser parser(text);
  has_conjugate = parser.take("[");
  const bool is_enclosed = parser.take("(");
  head = parser.decay();
  if (is_enclosed) parser.expect(parser.take(")"), "')'");
  if (has_conjugate) parser.expect(parser.take("]cc") || parser.take("]CC"), "']cc'");
  parser.expect(parser.has_ended(), "its end");
  check_charges(head);
  // In H → ZZ, one of the two lies far below its peak.
  if (open_line_shapes(head, /*goes_far_off_shell=*/false) == nullptr) return;
  if (const DescribedParticle* const closed = open_line_shapes(head, /*goes_far_off_shell=*/true)) {
    double needed = 0;
    for (const DescribedParticle& daughter : closed->daughters) needed += daughter.shape.lowest();
    refuse(fmt::format("{} has a mass of {:.1f} MeV, but its daughters need {:.1f}", closed->name, closed->shape.peak(),
                       needed));
  }
}

}  // namespace winnow
