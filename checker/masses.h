// The particles whose masses the checker needs.
#pragma once

#include <array>

namespace winnow::checker {

struct Kind {
  int pid;
  double mass;  // MeV
};

namespace kind {
inline constexpr Kind photon{22, 0};
inline constexpr Kind electron{11, 0.511};
inline constexpr Kind pi0{111, 134.977};
inline constexpr Kind muon{13, 105.658};
inline constexpr Kind pion{211, 139.570};
inline constexpr Kind kaon{321, 493.677};
inline constexpr Kind proton{2212, 938.272};
inline constexpr Kind k_short{310, 497.611};
inline constexpr Kind lambda{3122, 1115.683};
inline constexpr Kind d0{421, 1864.84};
inline constexpr Kind ds{431, 1968.35};
inline constexpr Kind jpsi{443, 3096.9};
inline constexpr Kind b0{511, 5279.72};
inline constexpr Kind b_plus{521, 5279.41};
inline constexpr Kind bs{531, 5366.93};

/// The signal parents that fly before they decay.
inline constexpr std::array long_lived{k_short, lambda, d0, ds, b0, b_plus, bs};
}  // namespace kind

}  // namespace winnow::checker
