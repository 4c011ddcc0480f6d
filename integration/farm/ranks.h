// The processes of a job that mpirun or srun started. They meet only at its start and its end.
#pragma once

#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

namespace winnow {

inline bool is_started_as_rank() {
  return std::getenv("OMPI_COMM_WORLD_SIZE") != nullptr || std::getenv("PMIX_RANK") != nullptr ||
         std::getenv("PMI_RANK") != nullptr;
}

struct Ranks {
  int own;
  int count;
  /// This rank's number, and the number of ranks, among those on this machine.
  int local;
  int local_count;
};

/// Joins the MPI job. Gives nothing for a process that was started alone.
std::optional<Ranks> join_ranks();

/// Ends the whole job, whose other ranks would wait for this one. It does nothing unless this process is now one of
/// several ranks.
void abort_ranks(int status);

void wait_for_all_ranks();

/// Waits for all ranks, gives rank 0 the messages of all, and leaves the MPI job.
std::vector<std::string> gather_and_leave(const Ranks& ranks, const std::string& message);

}  // namespace winnow
