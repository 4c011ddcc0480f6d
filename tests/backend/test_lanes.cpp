#include <cfloat>
#include <cmath>
#include <random>

#include "tests/backend/lane_trials.h"
#include "tests/support/catch.h"

namespace winnow::testing {
namespace {

constexpr float denormal = FLT_TRUE_MIN;

/// Every triple of awkward values, then random bit patterns, then numbers of similar size.
std::vector<Operands> make_operands() {
  std::vector<float> awkward{NAN};
  for (const float x : {0.F, denormal, FLT_MIN, 0.5F, 1.F, 8.F, 8388609.F, 2147483648.F, FLT_MAX, INFINITY}) {
    awkward.insert(awkward.end(), {x, -x});
  }
  std::vector<Operands> operands;
  for (const float a : awkward) {
    for (const float b : awkward) {
      for (const float c : awkward) operands.push_back({a, b, c});
    }
  }
  std::mt19937 random(1);
  const auto any_bits = [&] { return float_from_bits(static_cast<int>(random())); };
  const auto modest = [&] { return std::uniform_real_distribution{-10.F, 10.F}(random); };
  for (int i = 0; i < 10'000; ++i) {
    operands.push_back({any_bits(), any_bits(), any_bits()});
    operands.push_back({modest(), modest(), modest()});
  }
  return operands;
}

/// Compares bits, but for those of NaN, on which processors disagree.
template <class Expected>
void check_bits(Operation operation, Expected expected) {
  static const std::vector<Operands> operands = make_operands();
  const std::vector<int> results = apply_on_device(operation, operands);
  const auto is_nan = [&](int bits) { return operation < Operation::to_int && std::isnan(float_from_bits(bits)); };
  const auto agrees = [&](std::size_t i) {
    const int bits = expected(operands[i]);
    return results[i] == bits || (is_nan(results[i]) && is_nan(bits));
  };
  std::size_t i = 0;
  while (i + 1 < operands.size() && agrees(i)) ++i;
  INFO("operation " << static_cast<int>(operation) << " on " << operands[i].a << ", " << operands[i].b << ", "
                    << operands[i].c << " gives " << results[i] << " for " << expected(operands[i]));
  CHECK(agrees(i));
}

int int_from(Operation operation, float a, float b = 0, float c = 0) {
  return apply_on_device(operation, {{a, b, c}})[0];
}

float float_from(Operation operation, float a, float b = 0, float c = 0) {
  return float_from_bits(int_from(operation, a, b, c));
}

TEST_CASE("lanes on the device give the bits of scalars on the host") {
  const auto operation = static_cast<Operation>(GENERATE(range(0, static_cast<int>(Operation::int_extremes) + 1)));
  check_bits(operation, [=](Operands x) { return apply(operation, x.a, x.b, x.c); });
}

// A double has more than twice the digits of a float, so rounding through one is the same as rounding once.
TEST_CASE("division and the square root are correctly rounded") {
  check_bits(Operation::divide, [](Operands x) { return bits_of(static_cast<float>(double{x.a} / double{x.b})); });
  check_bits(Operation::sqrt, [](Operands x) { return bits_of(static_cast<float>(std::sqrt(double{x.a}))); });
}

TEST_CASE("fma rounds once, and a product and a sum are never fused") {
  const float x = 1 + 0x1p-12F;
  const float rounded_square = 1 + 0x1p-11F;
  CHECK(float_from(Operation::fma, x, x, -rounded_square) == 0x1p-24F);
  CHECK(float_from(Operation::multiply_then_add, x, x, -rounded_square) == 0);
  // The product lies halfway between two floats, and only the tiny term says which way to round.
  CHECK(float_from(Operation::fma, x, x, 0x1p-100F) == rounded_square + 0x1p-23F);
}

TEST_CASE("min and max give their second argument for NaN and for two zeros") {
  const Operation operation = GENERATE(Operation::min, Operation::max);
  CHECK(float_from(operation, NAN, 3) == 3);
  CHECK(std::isnan(float_from(operation, 3, NAN)));
  CHECK(std::signbit(float_from(operation, 0.F, -0.F)));
  CHECK(!std::signbit(float_from(operation, -0.F, 0.F)));
}

TEST_CASE("denormals are kept") {
  CHECK(int_from(Operation::add, denormal, denormal) == 2);
  CHECK(int_from(Operation::multiply, FLT_MIN, 0.5F) == 0x400000);
  CHECK(int_from(Operation::divide, FLT_MIN, 4) == 0x200000);
  CHECK(int_from(Operation::fma, denormal, 2, denormal) == 3);
  CHECK(float_from(Operation::sqrt, 0x1p-148F) == 0x1p-74F);
  CHECK(float_from(Operation::floor, -denormal) == -1);
}

TEST_CASE("floor keeps the sign of zero") { CHECK(std::signbit(float_from(Operation::floor, -0.F))); }

TEST_CASE("conversion to an integer truncates and saturates") {
  constexpr int largest = 2147483520;
  CHECK(int_from(Operation::to_int, 2.9F) == 2);
  CHECK(int_from(Operation::to_int, -2.9F) == -2);
  CHECK(int_from(Operation::to_int, 0x1p31F) == largest);
  CHECK(int_from(Operation::to_int, INFINITY) == largest);
  CHECK(int_from(Operation::to_int, -1e20F) == -largest);
  CHECK(int_from(Operation::to_int, NAN) == -largest);
}

TEST_CASE("the small helpers keep to their limits") {
  CHECK(float_from(Operation::clamp, NAN) == -1);
  CHECK(float_from(Operation::clamp, 5) == 2);
  CHECK(float_from(Operation::with_sign_of, 3, -0.F) == 9);
  CHECK(float_from(Operation::with_sign_of, 3, -denormal) == -9);
  CHECK(float_from(Operation::polynomial, 10) == 321);
  CHECK(int_from(Operation::bin_of, 0) == 16);
  CHECK(int_from(Operation::bin_of, -0.1F) == 15);
  CHECK(int_from(Operation::bin_of, INFINITY) == 31);
  CHECK(int_from(Operation::bin_of, NAN) == 0);
  CHECK(float_from(Operation::exp, 1000) == float_from(Operation::exp, 87));
  CHECK(std::isnormal(float_from(Operation::exp, -1000)));
  CHECK(float_from(Operation::log, NAN) == float_from(Operation::log, FLT_MIN));
  CHECK(float_from(Operation::log, -1) == float_from(Operation::log, FLT_MIN));
  CHECK(float_from(Operation::log, 1) == 0);
  CHECK(float_from(Operation::atan2, 0, 0) == 0);
}

/// The largest `error(result, operands)` over `draw(u, v)`, for u and v uniform from −1 to 1.
template <class Draw, class Error>
double worst_error(Operation operation, Draw draw, Error error) {
  std::mt19937 random(2);
  std::uniform_real_distribution uniform{-1.F, 1.F};
  std::vector<Operands> operands(100'000);
  for (Operands& drawn : operands) {
    const float u = uniform(random);
    drawn = draw(u, uniform(random));
  }
  const std::vector<int> results = apply_on_device(operation, operands);
  double worst = 0;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const double size = std::abs(error(float_from_bits(results[i]), operands[i]));
    if (std::isnan(size) || size > worst) worst = size;
  }
  return worst;
}

TEST_CASE("exp, log and atan2 are as accurate as they say") {
  const float reach = GENERATE(0.5F, 87.F);
  const auto linear = [=](float u, float) { return Operands{reach * u}; };
  const auto logarithmic = [=](float u, float v) { return Operands{std::exp(reach * u) * (1 + v / 8)}; };
  const auto planar = [=](float u, float v) { return Operands{reach * u, v}; };
  const auto exp_error = [](double y, Operands x) { return y / std::exp(double{x.a}) - 1; };
  const auto log_error = [](double y, Operands x) { return x.a == 1 ? y : y / std::log(double{x.a}) - 1; };
  const auto atan2_error = [](double y, Operands x) { return y - std::atan2(double{x.a}, double{x.b}); };
  CHECK(worst_error(Operation::exp, linear, exp_error) < 2e-7);
  CHECK(worst_error(Operation::log, logarithmic, log_error) < 3e-7);
  CHECK(worst_error(Operation::atan2, planar, atan2_error) < 1e-6);
}

}  // namespace
}  // namespace winnow::testing
