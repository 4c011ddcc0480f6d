// Runs a generated kernel of lines on constructed candidates.
#pragma once

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include "device/event_model/impact_parameters.h"
#include "device/event_model/primary_vertices.h"
#include "device/event_model/two_track_vertices.h"
#include "stream/sequence/loading.h"
#include "stream/sequence/properties.h"
#include "tests/support/harness.h"

namespace winnow::testing {

struct TestTrack {
  float px = 1 * GeV;
  float py = 0;
  float pz = 20 * GeV;
  float charge = 1;
  float z = 5;
  float chi2_per_ndf = 1;
  float ip = 5;
  float chi2_ip = 1000;
  int is_muon = 0;
};

/// Its primary vertex lies `flight` before it.
struct TestVertex {
  std::array<TestTrack, 2> tracks;
  std::array<float, 3> position{4, 0, 100};
  std::array<float, 3> flight{4, 0, 80};
  float chi2 = 1;
  float doca = 0.01F;
  bool has_primary_vertex = true;
};

template <class Lines>
class LineHarness : public Harness<Lines> {
 public:
  /// Every step counts as done, and no line is prescaled.
  explicit LineHarness(const CompiledSequence& compiled)
      : Harness<Lines>(1024), sequence_(load_sequence(compiled, built_in_algorithms())) {
    std::fill_n(this->bits().done(), this->bit_layout.step_words, ~0U);
    const Declarations declared = Declarations::of(this->algorithm);
    for (const auto& line : declared.lines) line.slot->number = number_of(line.name);
    for (const Step& step : sequence_.steps) {
      for (const Step::Part& part : step.parts) {
        if (std::ranges::count(part.instance.declared.lines, declared.lines.front().name,
                               &Declarations::DeclaredLine::name) != 0)
          std::ranges::copy(part.steps, declared.needed_steps);
      }
    }
    const PropertyValues values = values_of(sequence_);
    for (const Property& property : declared.properties)
      set_value(property, property.name.ends_with(".prescale") ? "1" : values.at(property.name));
  }

  float& property(const std::string& name) {
    for (const Property& property : properties()) {
      if (property.name == name) return *std::get<float*>(property.value);
    }
    throw std::out_of_range("no property " + name);
  }

  void undo(const std::string& step_name) {
    const auto step = std::ranges::find(sequence_.steps, step_name, &Step::name);
    if (step == sequence_.steps.end()) throw std::out_of_range("no step " + step_name);
    this->bits().set_done(step->number, false);
  }

  bool fires(const std::string& line_name) {
    std::fill_n(this->bits().decisions(), this->bit_layout.line_words, 0U);
    if (this->run() != Outcome::done) throw std::runtime_error("the kernel did not finish");
    return this->bits().fired(number_of(line_name));
  }

  /// Calls `fill(table)` if the kernel reads a table of that type.
  template <class SomeTable, class Fill>
  void with(int row_count, Fill fill) {
    Finder<SomeTable> finder;
    visit_fields(this->algorithm, finder);
    if (finder.found != nullptr) fill(this->rows(*finder.found, row_count));
  }

  void set_tracks(const std::vector<TestTrack>& tracks) {
    const int count = static_cast<int>(tracks.size());
    with<FittedTracks>(count, [&](FittedTracks& table) {
      for (int row = 0; row < count; ++row) {
        const TestTrack& track = tracks[row];
        table.z[row] = track.z;
        table.tx[row] = track.px / track.pz;
        table.ty[row] = track.py / track.pz;
        table.qop[row] = track.charge / std::hypot(track.px, track.py, track.pz);
        table.chi2[row] = 8 * track.chi2_per_ndf;
        table.ndf[row] = 8;
      }
    });
    with<ImpactParameters>(count, [&](ImpactParameters& table) {
      for (int row = 0; row < count; ++row) {
        table.distance[row] = tracks[row].ip;
        table.chi2[row] = tracks[row].chi2_ip;
      }
    });
    with<MuonIds>(count, [&](MuonIds& table) {
      for (int row = 0; row < count; ++row) table.is_muon[row] = tracks[row].is_muon;
    });
  }

  /// Row 0 of the tracks and of the primary vertices is a decoy. The two vertices' covariances add up to
  /// 0.01 mm² × {{2, 1, 1}, {1, 3, 2}, {1, 2, 4}}.
  void set_vertex(const TestVertex& vertex) {
    set_tracks({{}, vertex.tracks[0], vertex.tracks[1]});
    const auto place = [](auto& table, int row, std::array<float, 3> position, float scale) {
      table.x[row] = position[0];
      table.y[row] = position[1];
      table.z[row] = position[2];
      table.var_x[row] = table.cov_yz[row] = 2 * scale;
      table.cov_xy[row] = table.cov_xz[row] = scale;
      table.var_y[row] = 3 * scale;
      table.var_z[row] = 4 * scale;
    };
    with<TwoTrackVertices>(1, [&](TwoTrackVertices& table) {
      place(table, 0, vertex.position, 0.007F);
      table.track[0][0] = 1;
      table.track[1][0] = 2;
      table.primary_vertex[0] = vertex.has_primary_vertex ? 1 : none;
      table.chi2[0] = vertex.chi2;
      table.doca[0] = vertex.doca;
    });
    with<PrimaryVertices>(vertex.has_primary_vertex ? 2 : 0, [&](PrimaryVertices& table) {
      const auto& [x, y, z] = vertex.position;
      place(table, 1, {x - vertex.flight[0], y - vertex.flight[1], z - vertex.flight[2]}, 0.003F);
    });
  }

 private:
  template <class Wanted>
  struct Finder : FieldVisitor {
    Wanted* found = nullptr;

    template <class SomeTable>
    void table(const char* /*name*/, SomeTable& field, Role /*role*/, const char* /*relations*/) {
      if constexpr (std::is_same_v<SomeTable, Wanted>) found = &field;
    }
  };

  std::vector<Property> properties() { return Declarations::of(this->algorithm).properties; }

  int number_of(std::string_view line_name) const {
    const auto line = std::ranges::find(sequence_.lines, line_name);
    if (line == sequence_.lines.end()) throw std::out_of_range("no line " + std::string(line_name));
    return static_cast<int>(line - sequence_.lines.begin());
  }

  Sequence sequence_;
};

}  // namespace winnow::testing
