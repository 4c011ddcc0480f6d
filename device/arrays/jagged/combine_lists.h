// Kernels over several elements of a list at a time.
#pragma once

#include "device/arrays/jagged/arrays.h"

namespace winnow::jagged {

inline constexpr int max_members = 6;

/// The offsets of the lists of all combinations of so many `members`.
void combination_offsets(Job& job, Offsets offsets, int members, bool with_replacement, Span<Index> out);
/// Lists the combinations in lexicographic order. `out` has the first members of all, then the second members, and so
/// on.
void combinations(Job& job, Offsets offsets, Offsets combined, int members, bool with_replacement, Span<Index> out);

/// For each combination, how far the mass of its members is from `mass`. That is infinite if a `mask` leaves
/// one out, or if too few are `tagged`.
void mass_offsets(Job& job, Span<const Index> combined, Span<const double> px, Span<const double> py,
                  Span<const double> pz, Span<const double> energy, Span<const bool> mask, Span<const bool> tagged,
                  int min_tagged, double mass, Span<double> masses, Span<double> offsets);

/// For each element, the place in the same list of `others` of the one that is nearest in η and φ, or −1, and the
/// square of its ΔR.
void nearest_in_delta_r(Job& job, Offsets offsets, Span<const double> eta, Span<const double> phi, Offsets others,
                        Span<const double> other_eta, Span<const double> other_phi, Span<Index> nearest,
                        Span<double> delta_r2);

}  // namespace winnow::jagged
