#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <thread>

#include "host/system/usage_error.h"
#include "integration/farm/ranks.h"

namespace winnow {
namespace {

/// Messages are sent in pieces, since MPI counts bytes in an int.
constexpr std::size_t longest_piece = std::size_t{1} << 30;

int piece_at(std::size_t begin, const std::string& message) {
  return static_cast<int>(std::min(longest_piece, message.size() - begin));
}

}  // namespace

std::optional<Ranks> join_ranks() {
  if (!is_started_as_rank()) return std::nullopt;
  int threading = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
  if (threading < MPI_THREAD_FUNNELED) throw std::runtime_error("this MPI does not allow threads, which winnow needs");
  Ranks ranks{};
  MPI_Comm_rank(MPI_COMM_WORLD, &ranks.own);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks.count);
  // Under a launcher that this MPI does not know, each process believes that it is alone.
  if (const char* const launched = std::getenv("PMI_SIZE");
      launched != nullptr && launched != std::to_string(ranks.count))
    throw UsageError(std::string(launched) +
                     " ranks were started, but MPI cannot find them; use its own mpirun, or srun --mpi=pmix");
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &ranks.local);
  MPI_Comm_size(machine, &ranks.local_count);
  MPI_Comm_free(&machine);
  return ranks;
}

void abort_ranks(int status) {
  int has_joined = 0;
  int has_left = 0;
  MPI_Initialized(&has_joined);
  MPI_Finalized(&has_left);
  int ranks = 1;
  if (has_joined != 0 && has_left == 0) MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks > 1) MPI_Abort(MPI_COMM_WORLD, status);
}

/// Polls and sleeps, since MPI's own waits keep a core busy that a slower rank may need.
void wait_for_all_ranks() {
  constexpr std::chrono::milliseconds nap{2};
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  for (int is_done = 0; MPI_Test(&request, &is_done, MPI_STATUS_IGNORE) == MPI_SUCCESS && is_done == 0;)
    std::this_thread::sleep_for(nap);
}

std::vector<std::string> gather_and_leave(const Ranks& ranks, const std::string& message) {
  wait_for_all_ranks();
  const std::uint64_t size = message.size();
  std::vector<std::uint64_t> sizes(ranks.count);
  MPI_Gather(&size, 1, MPI_UINT64_T, sizes.data(), 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);

  std::vector<std::string> messages;
  if (ranks.own == 0) {
    messages.push_back(message);
    for (int rank = 1; rank < ranks.count; ++rank) {
      std::string& other = messages.emplace_back(sizes[rank], '\0');
      for (std::size_t begin = 0; begin < other.size(); begin += longest_piece)
        MPI_Recv(&other[begin], piece_at(begin, other), MPI_BYTE, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
  } else {
    for (std::size_t begin = 0; begin < size; begin += longest_piece)
      MPI_Send(&message[begin], piece_at(begin, message), MPI_BYTE, 0, 0, MPI_COMM_WORLD);
  }
  MPI_Finalize();
  return messages;
}

}  // namespace winnow
