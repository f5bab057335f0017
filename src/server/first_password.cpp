#include "server/first_password.h"

#include <absl/strings/escaping.h>

#include <filesystem>
#include <fstream>
#include <system_error>

#include "auth/password.h"
#include "base/log.h"
#include "runtime/io/disk.h"

namespace throngdb::inline server_layer {
namespace {

std::string ReadPassword(const std::string& path, std::string_view role) {
  std::ifstream file(path);
  if (!file)
    throw Error(sqlstate::kConfigFileError, "could not open password file \"{}\": {}", path,
                std::generic_category().message(errno));
  std::string line;
  std::getline(file, line);
  if (line.ends_with('\r')) line.pop_back();
  if (IsEmptyPassword(line, role))
    throw Error(sqlstate::kConfigFileError, "password file \"{}\" is empty", path);
  return line;
}

void SetFirstPassword(Instance& instance, std::string_view password) {
  const std::string verifier = MakePasswordVerifier(password);
  instance.catalog().Change([&](CatalogSession& catalog) {
    catalog.Alter<Role>(kBootstrapRole, [&](Role& role) { role.password_verifier = verifier; });
  });
}

}  // namespace

std::string FirstPasswordPath(const Settings& settings) {
  return fmt::format("{}/password", settings.Get("data_directory"));
}

void SecureFolder(Instance& instance) {
  const Settings& settings = instance.settings();
  const std::string folder(settings.Get("data_directory"));
  std::filesystem::permissions(folder, std::filesystem::perms::owner_all);

  Disk& disk = instance.store().disk();
  const Role role = instance.catalog().Newest(0).Get<Role>(kBootstrapRole);
  const std::string path = FirstPasswordPath(settings);
  if (const std::string given(settings.Get("password_file")); !given.empty()) {
    const std::string password = ReadPassword(given, role.name);
    if (PasswordMatches(role.password_verifier, role.name, password)) return;
    disk.Remove(path);
    return SetFirstPassword(instance, password);
  }

  // The file gets its name last, so that no crash leaves a password that nobody knows, and a
  // password that was removed on purpose stays removed.
  const std::string draft = path + ".new";
  if (role.password_verifier.empty() && settings.Get("authentication") != "trust" &&
      !disk.Exists(path)) {
    constexpr size_t kRandomBytes = 18;
    const std::string password = absl::WebSafeBase64Escape(RandomBytes(kRandomBytes));
    WriteWholeFile(disk, draft, password + "\n");
    SetFirstPassword(instance, password);
  }
  if (!disk.Exists(draft)) return;
  disk.Rename(draft, path);
  disk.SyncDirectory(folder);
  Log(LogLevel::kInfo, "the password of {} is in {}", role.name, path);
}

}  // namespace throngdb::inline server_layer
