// The program, or the shared library, that holds the emulated kernels.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "device/backend/emulated/address_space.h"

namespace winnow::gpu {

struct LoadedProgram {
  std::string path;
  /// An address in memory, less this, is the address in the file.
  std::uintptr_t base = 0;
  std::vector<AddressRange> constants;
};

const LoadedProgram& loaded_program();
/// A user's kernels lie in libraries of their own, with their constants.
bool is_constant_of_any_library(std::uintptr_t address, std::size_t bytes);

/// The x86-64 instructions between two addresses in memory, as objdump lists them. Throws if it cannot.
class MachineCode {
 public:
  MachineCode(std::uintptr_t first, std::uintptr_t last);

  /// The instructions of the basic block whose hook returns to `start`. Hooks, calls and range checks are left out, and
  /// so are all moves: a GPU keeps its locals in registers, and the loads and stores that remain are counted apart.
  int length_of_block(std::uintptr_t start) const;

 private:
  enum class Kind { work, free, comparison, branch, jump, call, block_hook, failure, exit };

  struct Instruction {
    Kind kind;
    std::uintptr_t target;
  };

  static Instruction parse(const std::string& text);
  bool only_fails(std::uintptr_t address, int calls_to_follow = 1) const;

  std::map<std::uintptr_t, Instruction> instructions_;  // by address in the file
};

}  // namespace winnow::gpu
