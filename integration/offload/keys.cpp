#include "integration/offload/keys.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <zmq.h>

#include <array>

#include "host/system/file.h"
#include "host/system/json_file.h"
#include "host/system/usage_error.h"
#include "integration/offload/offload.h"

namespace winnow {
namespace {

constexpr int format_version = 1;
constexpr std::size_t key_letters = 40;
constexpr std::size_t key_bytes = 32;

struct KeyPair {
  KeyPair() {
    if (zmq_curve_keypair(open.data(), secret.data()) != 0) throw std::runtime_error("this ZeroMQ has no CURVE");
  }

  std::array<char, key_letters + 1> open{};
  std::array<char, key_letters + 1> secret{};
};

}  // namespace

offload::Keys offload::Keys::read(const std::string& path, const std::string& role) {
  constexpr std::size_t max_bytes = 4096;
  const nlohmann::ordered_json file = read_json(path, max_bytes);
  const auto field = [&](const char* name) { return file.contains(name) ? file[name] : nullptr; };
  const auto refuse = [&] {
    throw UsageError(fmt::format("{} is not the {}.json that winnow serve --make-keys writes", path, role));
  };
  const auto key = [&](const char* name) {
    std::string text = field(name).is_string() ? field(name).get<std::string>() : "";
    std::array<std::uint8_t, key_bytes> decoded{};
    if (text.size() != key_letters || zmq_z85_decode(decoded.data(), text.c_str()) == nullptr) refuse();
    return text;
  };
  if (field("format_version") != format_version || field("role") != role) refuse();
  return {key("secret"), key("public"), key("other_public")};
}

void make_keys(const std::string& folder) {
  const auto path_of = [&](const char* role) { return fmt::format("{}/{}.json", folder, role); };
  for (const char* role : {"server", "client"}) {
    if (path_kind(path_of(role)) != PathKind::missing) throw UsageError(path_of(role) + " exists already");
  }
  create_folder(folder);
  umask(S_IRWXG | S_IRWXO);
  const auto write = [&](const char* role, const KeyPair& own, const KeyPair& other) {
    const nlohmann::ordered_json file{{"format_version", format_version},
                                      {"role", role},
                                      {"secret", own.secret.data()},
                                      {"public", own.open.data()},
                                      {"other_public", other.open.data()}};
    write_text(path_of(role), file.dump(2) + '\n');
  };
  const KeyPair server;
  const KeyPair client;
  write("server", server, client);
  write("client", client, server);
}

}  // namespace winnow
