#include "winnow/engine.h"

#include "host/mdf/mdf_format.h"
#include "host/system/usage_error.h"
#include "integration/job/job.h"
#include "integration/job/memory_source.h"
#include "integration/trigger/trigger.h"
#include "integration/trigger/warnings.h"
#include "stream/results/reports.h"

namespace winnow {
namespace {

RunSettings run_settings_of(const EngineSettings& settings) {
  if (settings.pool_megabytes < 0 || settings.pool_megabytes > RunSettings::max_pool_megabytes)
    throw UsageError("pool_megabytes must be from 0 to " + std::to_string(RunSettings::max_pool_megabytes));
  return {.geometry_folder = settings.geometry_folder,
          .parameter_folder = settings.parameter_folder,
          .sequence = settings.sequence,
          .configuration_file = settings.configuration_file,
          .property_settings = settings.properties,
          .pool_megabytes = settings.pool_megabytes,
          .devices = {settings.device}};
}

Decision decision_of(RawEvent event, const EventResult& result, const OutputFormat& format) {
  const AcceptedEvent judged = judged_event(event, result);
  const EventState& state = judged.state;
  Decision decision{state.id.run, state.id.event, state.is_accepted(), state.faults != 0 ? cause_of_flag(result) : ""};
  for (int line = 0; line < std::ssize(format.line_names); ++line) decision.fired.push_back(result.bits.fired(line));

  std::vector<std::byte> bytes;
  append_trigger_record(bytes, judged, format);
  MdfRecord record = std::move(records_in(bytes, "the trigger's banks").front());
  record.unpack();
  for (const Bank& bank : record.events().front().banks())
    decision.banks.push_back({bank.type, bank.version, bank.source, {bank.body.begin(), bank.body.end()}});
  return decision;
}

}  // namespace

struct Engine::State {
  explicit State(const EngineSettings& settings)
      : geometry(settings.geometry_folder, readout_named(settings.readout)),
        trigger(run_settings_of(settings), geometry),
        format(trigger.output_format()),
        tally(trigger.sequence),
        sink(Download::for_output,
             [this](const JobEvent& event) {
               decisions.push_back(decision_of(banks[decisions.size()], event.result, format));
             }),
        job(source, trigger, {&sink}) {
    job.take_memory();
  }

  RunGeometry geometry;
  Trigger trigger;
  OutputFormat format;
  Tally tally;
  MemorySource source;
  EventSink sink;
  Job job;

  // These two belong to the batch that is being processed.
  std::span<const std::vector<Bank>> banks;
  std::vector<Decision> decisions;
};

Engine::Engine(const EngineSettings& settings) : state_(std::make_unique<State>(settings)) {}
Engine::Engine(Engine&& other) noexcept = default;
Engine& Engine::operator=(Engine&& other) noexcept = default;
Engine::~Engine() = default;

const std::vector<std::string>& Engine::lines() const { return state_->trigger.sequence.lines; }
std::uint32_t Engine::configuration_key() const { return state_->trigger.key(); }

std::vector<std::string> Engine::warnings() const {
  std::vector<std::string> lines = state_->trigger.notes;
  std::ranges::copy(warnings_of(state_->trigger.sequence, state_->tally), std::back_inserter(lines));
  return lines;
}

Decision Engine::process(std::span<const InputBank> event) {
  const std::vector<InputBank> banks(event.begin(), event.end());
  return std::move(process_batch({&banks, 1}).front());
}

std::vector<Decision> Engine::process_batch(std::span<const std::vector<InputBank>> events) {
  std::vector<std::vector<Bank>> banks;
  for (const std::vector<InputBank>& event : events) {
    std::vector<Bank>& own = banks.emplace_back();
    for (const InputBank& bank : event) {
      if (!mdf::fits_a_bank(bank.type, bank.version, bank.source, bank.body.size()))
        throw UsageError("a bank's type, version, source or length is beyond what its header can hold");
      own.push_back({bank.type, bank.version, bank.source, bank.body});
    }
  }
  const std::vector<OwnedEvent> copies(banks.begin(), banks.end());
  std::vector<Feeder::Entry> entries(copies.size());
  std::ranges::transform(copies, entries.begin(),
                         [](const OwnedEvent& copy) { return Feeder::Entry{&copy.indexed()}; });
  state_->banks = banks;
  state_->decisions.clear();
  state_->source.offer(entries);
  state_->job.step(&state_->tally);
  return std::move(state_->decisions);
}

}  // namespace winnow
