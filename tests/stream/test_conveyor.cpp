#include <stdexcept>
#include <thread>

#include "stream/conveyor.h"
#include "tests/support/catch.h"

namespace winnow::testing {
namespace {

enum class Stage { none, read, start, work, collect };

/// Doubles the numbers below `count`, and throws in one stage.
std::vector<int> doubled(int count, int workers, Stage failing = Stage::none) {
  std::vector<int> places(Conveyor::jobs_in_flight(workers));
  std::vector<int> results;
  int next = 0;
  const auto pass = [&](Stage stage, int number) {
    if (stage == failing && number == count / 2) throw std::runtime_error("planned");
  };
  const auto read = [&](int job) {
    pass(Stage::read, next);
    return (places.at(job) = next++) < count;
  };
  const auto work = [&](int job) {
    pass(Stage::work, places.at(job));
    if (places.at(job) % 3 == 0) std::this_thread::yield();
    places.at(job) *= 2;
  };
  const auto make_worker = [&](int /*worker*/) -> Conveyor::Work {
    pass(Stage::start, count / 2);
    return work;
  };
  const auto collect = [&](int job) {
    pass(Stage::collect, places.at(job) / 2);
    results.push_back(places.at(job));
  };
  Conveyor{read, make_worker, collect}.run(workers);
  return results;
}

TEST_CASE("a conveyor returns each job once and in order") {
  std::vector<int> expected(GENERATE(0, 1, 200));
  for (int number = 0; int& value : expected) value = 2 * number++;
  CHECK(doubled(static_cast<int>(expected.size()), GENERATE(1, 5)) == expected);
}

TEST_CASE("a failure in any stage stops a conveyor and reaches the caller") {
  CHECK_THROWS_WITH(doubled(50, 3, GENERATE(Stage::read, Stage::start, Stage::work, Stage::collect)), "planned");
}

}  // namespace
}  // namespace winnow::testing
