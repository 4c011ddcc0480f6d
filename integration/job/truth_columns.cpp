#include "integration/job/truth_columns.h"

#include <array>
#include <bit>

#include "checker/truth/signal.h"
#include "checker/truth/track_owners.h"
#include "device/event_model/units.h"
#include "stream/results/reconstruction.h"

namespace winnow {
namespace {

using checker::TrueParticle;
using checker::TrueVertex;

constexpr std::array matched_tracks{std::pair{"velo_tracks", TrackType::velo},
                                    std::pair{"long_tracks", TrackType::long_track},
                                    std::pair{"downstream_tracks", TrackType::downstream}};

template <class Item>
struct CollectionWriter {
  CollectionWriter(Objects& all, std::string collection, const std::vector<Item>& its_items)
      : objects(all), name(std::move(collection)), items(its_items) {
    objects.columns[name].bits = {static_cast<std::uint32_t>(items.size())};
  }

  template <class Get>
  void add(const char* field, Get get) {
    using Value = std::decay_t<std::invoke_result_t<Get, const Item&>>;
    using Stored = std::conditional_t<std::is_floating_point_v<Value>, float, int>;
    Objects::Values& values = objects.columns[name + '.' + field] = {std::is_floating_point_v<Value>};
    for (const Item& item : items)
      values.bits.push_back(std::bit_cast<std::uint32_t>(static_cast<Stored>(std::invoke(get, item))));
  }

  Objects& objects;
  std::string name;
  const std::vector<Item>& items;
};

void add_particles(Objects& objects, const std::vector<TrueParticle>& true_particles) {
  CollectionWriter particles(objects, "true_particles", true_particles);
  particles.add("key", &TrueParticle::key);
  particles.add("mother_key", &TrueParticle::mother_key);
  particles.add("pid", &TrueParticle::pid);
  particles.add("mother_pid", &TrueParticle::mother_pid);
  particles.add("charge", &TrueParticle::charge);
  particles.add("p", &TrueParticle::p);
  particles.add("pt", &TrueParticle::pt);
  particles.add("eta", &TrueParticle::eta);
  particles.add("phi", &TrueParticle::phi);
  for (int axis = 0; const char* const name : {"x", "y", "z"}) {
    particles.add(name, [index = axis++](const TrueParticle& particle) { return particle.origin[index]; });
  }
  particles.add("is_long", &TrueParticle::is_long);
  particles.add("is_from_b", &TrueParticle::from_b);
  particles.add("is_signal", &TrueParticle::from_signal);
}

void add_vertices(Objects& objects, const std::vector<TrueVertex>& true_vertices) {
  CollectionWriter vertices(objects, "true_pvs", true_vertices);
  vertices.add("x", &TrueVertex::x);
  vertices.add("y", &TrueVertex::y);
  vertices.add("z", &TrueVertex::z);
  vertices.add("track_count", &TrueVertex::track_count);
}

void add_signal(Objects& objects, const std::vector<checker::SignalMember>& members) {
  using Member = checker::SignalMember;
  CollectionWriter signal(objects, "true_signal", members);
  signal.add("key", &Member::key);
  signal.add("mother", &Member::mother);
  signal.add("pid", &Member::pid);
  signal.add("charge", &Member::charge);
  signal.add("mass", &Member::mass);
  signal.add("lifetime", [](const Member& member) { return member.lifetime_ps * ps; });
  signal.add("is_final", [](const Member& member) { return !member.has_decayed; });
  for (int next = 0; const std::string name : {"x", "y", "z"}) {
    const int axis = next++;
    signal.add(name.c_str(), [axis](const Member& member) { return member.origin[axis]; });
    signal.add(("end_" + name).c_str(), [axis](const Member& member) { return member.end[axis]; });
    signal.add(('p' + name).c_str(), [axis](const Member& member) { return member.momentum[axis]; });
  }
}

}  // namespace

void add_truth(Objects& objects, RawEvent banks, const EventResult& result) {
  const bool has_scifi = result.sequence.detectors().test(static_cast<int>(Detector::scifi));
  const checker::EventTruth truth(banks, has_scifi ? &result.conditions.scifi : nullptr);
  add_particles(objects, truth.particles);
  add_vertices(objects, checker::read_true_vertices(banks));

  const ReconstructedEvent event = collect_reconstruction(result);
  const checker::FoundSignal signal(banks, truth, event, result.conditions.ecal);
  add_signal(objects, signal.members);
  CollectionWriter(objects, "candidates", event.selected).add("is_signal", [&](const SelectedCandidate& it) {
    return signal.holds(it);
  });
  for (const auto& [name, type] : matched_tracks) {
    if (!objects.columns.contains(name)) continue;
    std::vector<const TrueParticle*> owners = checker::owners_behind_scifi(truth.matcher.match(event.tracks, type));
    owners.resize(objects.columns[name].bits[0]);
    CollectionWriter(objects, name, owners).add("true_particle", [&](const TrueParticle* owner) {
      return owner != nullptr ? owner - truth.particles.data() : none;
    });
  }
}

void add_truth_of_no_event(Objects& objects) {
  add_particles(objects, {});
  add_vertices(objects, {});
  add_signal(objects, {});
  objects.columns["candidates.is_signal"] = {};
  for (const auto& [name, type] : matched_tracks) {
    if (objects.columns.contains(name)) objects.columns[std::string(name) + ".true_particle"] = {};
  }
  for (auto& [name, values] : objects.columns) values.bits.clear();
}

}  // namespace winnow
