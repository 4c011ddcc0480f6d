#include "device/backend/emulated/machine_code.h"

#include <fmt/format.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <memory>
#include <span>
#include <stdexcept>
#include <string_view>

namespace winnow::gpu {
namespace {

/// An upper bound on the length of a kernel's function.
constexpr std::uintptr_t longest_function_bytes = 1 << 20;

std::vector<AddressRange> constants_of(const dl_phdr_info& object) {
  std::vector<AddressRange> constants;
  for (const auto& segment : std::span{object.dlpi_phdr, object.dlpi_phnum}) {
    if (segment.p_type == PT_GNU_RELRO || (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) == 0)) {
      constants.push_back({object.dlpi_addr + segment.p_vaddr, segment.p_memsz});
    }
  }
  return constants;
}

int take_if_own(dl_phdr_info* object, std::size_t /*size*/, void* found) {
  LoadedProgram program{.path = object->dlpi_name, .base = object->dlpi_addr, .constants = constants_of(*object)};
  const auto own = reinterpret_cast<std::uintptr_t>(&take_if_own);
  if (std::ranges::none_of(program.constants, [&](AddressRange range) { return range.holds(own, 1); })) return 0;
  if (program.path.empty()) program.path = "/proc/self/exe";
  *static_cast<LoadedProgram*>(found) = std::move(program);
  return 1;
}

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

}  // namespace

bool is_constant_of_any_library(std::uintptr_t address, std::size_t bytes) {
  std::pair wanted{address, bytes};
  const auto holds = [](dl_phdr_info* object, std::size_t /*size*/, void* data) {
    const auto& place = *static_cast<std::pair<std::uintptr_t, std::size_t>*>(data);
    return std::ranges::any_of(constants_of(*object),
                               [&](AddressRange it) { return it.holds(place.first, place.second); })
               ? 1
               : 0;
  };
  return dl_iterate_phdr(holds, &wanted) != 0;
}

const LoadedProgram& loaded_program() {
  // Never destroyed, since the profile reads it as the program ends.
  static const LoadedProgram* const program = [] {
    auto* const found = new LoadedProgram;
    dl_iterate_phdr(take_if_own, found);
    return found;
  }();
  return *program;
}

MachineCode::MachineCode(std::uintptr_t first, std::uintptr_t last) {
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  const LoadedProgram& program = loaded_program();
  // The shell sees the file's descriptor, and so need not be trusted with its name.
  const File file(std::fopen(program.path.c_str(), "re"), std::fclose);
  if (!file) throw std::runtime_error("cannot read " + program.path);
  const std::string command =
      fmt::format("objdump -d --no-show-raw-insn --start-address={} --stop-address={} /proc/{}/fd/{}",
                  std::max(first - program.base, longest_function_bytes) - longest_function_bytes,
                  last - program.base + longest_function_bytes, getpid(), fileno(file.get()));
  const File listing(popen(command.c_str(), "r"), pclose);  // NOLINT(bugprone-command-processor)
  bool has_hooks = false;
  for (std::array<char, 4096> line; listing && std::fgets(line.data(), line.size(), listing.get()) != nullptr;) {
    char* rest = nullptr;
    const std::uintptr_t address = std::strtoull(line.data(), &rest, 16);
    if (line[0] != ' ' || !std::string_view(rest).starts_with(":\t")) continue;
    const Instruction instruction = parse(rest + 2);
    has_hooks = has_hooks || instruction.kind == Kind::block_hook;
    instructions_.emplace_hint(instructions_.end(), address, instruction);
  }
  if (!has_hooks)
    throw std::runtime_error("counting instructions needs objdump, and an x86-64 program with its symbols");
}

MachineCode::Instruction MachineCode::parse(const std::string& text) {
  const auto has = [&](const char* part) { return text.find(part) != std::string::npos; };
  const std::uintptr_t target = std::strtoull(text.c_str() + std::min(text.find(' '), text.size()), nullptr, 16);
  if (text.starts_with("call")) {
    if (has("<__sanitizer_cov_trace_pc")) return {Kind::block_hook};
    if (has("assert_fail")) return {Kind::failure};
    // A GPU's compiler inlines everything, and has one instruction for each of these.
    return {has("barrier") || has("ballot") || has("shuffle") ? Kind::work : Kind::call, target};
  }
  if (starts_with_any(text, {"ret", "ud2", "notrack"}) || (text.starts_with("jmp") && has("*"))) return {Kind::exit};
  if (text.starts_with("j")) return {text.starts_with("jmp") ? Kind::jump : Kind::branch, target};
  if (starts_with_any(text, {"cmp", "test"})) return {Kind::comparison};
  const bool moves =
      starts_with_any(text, {"mov", "vmov", "kmov", "cltq", "xchg", "push", "pop ", "vunpck", "vinsert"});
  const bool keeps_house = has("nop") || has(",%rsp") || starts_with_any(text, {"leave", "vzeroupper", "endbr"});
  const bool is_hook_argument = has("),%rdi") && text.find(',') > text.find(')');
  const bool names_place = text.starts_with("lea ") && (has("(%rsp)") || has("(%rip)") || is_hook_argument);
  return {moves || keeps_house || names_place ? Kind::free : Kind::work};
}

bool MachineCode::only_fails(std::uintptr_t address, int calls_to_follow) const {
  int hooks = 0;
  for (auto at = instructions_.find(address); at != instructions_.end();) {
    const auto [kind, target] = at->second;
    if (kind == Kind::failure) return true;
    // The compiler may have made a function of the failure.
    if (kind == Kind::call && calls_to_follow > 0 && only_fails(target, calls_to_follow - 1)) return true;
    hooks += kind == Kind::block_hook ? 1 : 0;
    if (hooks > 1 || kind == Kind::work || kind == Kind::comparison || kind == Kind::branch || kind == Kind::exit)
      break;
    at = kind == Kind::jump ? instructions_.find(target) : std::next(at);
  }
  return false;
}

int MachineCode::length_of_block(std::uintptr_t start) const {
  int length = 0;
  bool has_compared = false;
  for (auto at = instructions_.find(start - loaded_program().base); at != instructions_.end();) {
    const auto [kind, target] = at->second;
    ++at;
    if (kind == Kind::block_hook || kind == Kind::failure || kind == Kind::exit) break;
    if (kind == Kind::jump) {
      at = instructions_.find(target);
    } else if (kind == Kind::branch && at != instructions_.end() && (only_fails(target) || only_fails(at->first))) {
      length -= has_compared ? 1 : 0;
      has_compared = false;
    } else if (kind != Kind::free && kind != Kind::call) {
      ++length;
      has_compared = kind == Kind::comparison;
    }
  }
  return length;
}

}  // namespace winnow::gpu
