#include "server/host_rules.h"

#include <absl/strings/numbers.h>
#include <arpa/inet.h>
#include <ifaddrs.h>
#include <netinet/in.h>

#include <fstream>
#include <system_error>

#include "base/bytes.h"

namespace throngdb::inline server_layer {
namespace {

// Empty if the text is no address.
std::string AddressBytes(const std::string& text) {
  std::string bytes(sizeof(in6_addr), '\0');
  if (inet_pton(AF_INET, text.c_str(), bytes.data()) == 1) return bytes.substr(0, sizeof(in_addr));
  return inet_pton(AF_INET6, text.substr(0, text.find('%')).c_str(), bytes.data()) == 1 ? bytes
                                                                                        : "";
}

std::string AddressBytes(const sockaddr* address) {
  if (address == nullptr) return {};
  if (address->sa_family == AF_INET)
    return std::string(BytesOf(reinterpret_cast<const sockaddr_in*>(address)->sin_addr));
  return address->sa_family == AF_INET6
             ? std::string(BytesOf(reinterpret_cast<const sockaddr_in6*>(address)->sin6_addr))
             : "";
}

// Empty if the length does not suit the address.
std::string PrefixMask(const std::string& length, size_t bytes) {
  uint32_t bits = 0;
  if (!absl::SimpleAtoi(length, &bits) || bits > 8 * bytes) return {};
  std::string mask(bytes, '\0');
  for (uint32_t bit = 0; bit < bits; ++bit) mask[bit / 8] |= static_cast<char>(0x80 >> bit % 8);
  return mask;
}

AuthenticationMethod MethodNamed(std::string_view name) {
  using enum AuthenticationMethod;
  constexpr std::pair<std::string_view, AuthenticationMethod> kMethods[] = {
      {"trust", kTrust}, {"reject", kReject},      {"scram-sha-256", kScram},
      {"md5", kMd5},     {"password", kClearText}, {"peer", kPeer}};
  for (const auto& [known, method] : kMethods) {
    if (known == name) return method;
  }
  throw Unsupported(fmt::format("authentication method \"{}\"", name))
      .Hint("The methods are scram-sha-256, md5, password, peer, trust and reject.");
}

Error BadRule(std::string_view fault) { return {sqlstate::kConfigFileError, "{}", fault}; }

}  // namespace

bool HostRules::Network::Contains(std::string_view other) const {
  if (other.size() != address.size()) return false;
  for (size_t i = 0; i < other.size(); ++i) {
    if (((other[i] ^ address[i]) & mask[i]) != 0) return false;
  }
  return true;
}

std::vector<HostRules::Field> HostRules::Split(std::string_view line) {
  std::vector<Field> fields;
  bool in_name = false;
  bool in_quotes = false;
  bool after_comma = false;
  for (const char c : line) {
    if (!in_quotes && c == '#') break;
    if (!in_quotes && (c == ',' || c == ' ' || c == '\t' || c == '\r')) {
      after_comma |= c == ',' && in_name;
      in_name = false;
      continue;
    }
    if (!std::exchange(in_name, true)) {
      if (!std::exchange(after_comma, false)) fields.emplace_back();
      fields.back().push_back({.quoted = c == '"'});
    }
    if (c == '"') {
      in_quotes = !in_quotes;
    } else {
      fields.back().back().text += c;
    }
  }
  if (in_quotes) throw BadRule("a quote is not closed");
  return fields;
}

std::vector<HostRules::Network> HostRules::OwnNetworks(bool whole) {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) throw BadRule("could not list the network interfaces");
  std::vector<Network> networks;
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    const std::string address = AddressBytes(entry->ifa_addr);
    const std::string mask =
        whole ? AddressBytes(entry->ifa_netmask) : std::string(address.size(), '\xFF');
    if (!address.empty() && mask.size() == address.size()) networks.push_back({address, mask});
  }
  freeifaddrs(first);
  return networks;
}

HostRules::Rule HostRules::ParseRule(std::span<const Field> fields) {
  const auto take = [&]() -> const Field& {
    if (fields.empty()) throw BadRule("the line ends too early");
    const Field& field = std::exchange(fields, fields.subspan(1)).front();
    for (const Name& name : field) {
      if (!name.quoted && name.text.find_first_of("@/") == 0)
        throw Unsupported("a file or a regular expression in place of a name");
    }
    return field;
  };
  const auto take_word = [&]() -> const std::string& {
    const Field& field = take();
    if (field.size() != 1) throw BadRule("only databases and users may be lists");
    return field.front().text;
  };

  Rule rule;
  const std::string& type = take_word();
  rule.local = type == "local";
  rule.plain = type == "host" || type == "hostnossl" || type == "hostnogssenc";
  rule.encrypted = type == "host" || type == "hostssl" || type == "hostnogssenc";
  if (!rule.local && !rule.plain && !rule.encrypted && type != "hostgssenc")
    throw BadRule(fmt::format("invalid connection type \"{}\"", type));
  rule.databases = take();
  rule.users = take();
  const std::string where = rule.local ? "all" : take_word();
  if (where == "samehost" || where == "samenet") {
    rule.networks = OwnNetworks(where == "samenet");
  } else if (where != "all") {
    const size_t slash = where.find('/');
    Network network{AddressBytes(where.substr(0, slash))};
    if (network.address.empty())
      throw BadRule(
          fmt::format("\"{}\" is not an IP address; host names are not supported", where));
    network.mask = slash == std::string::npos
                       ? AddressBytes(take_word())
                       : PrefixMask(where.substr(slash + 1), network.address.size());
    if (network.mask.size() != network.address.size())
      throw BadRule(fmt::format("invalid mask for \"{}\"", where));
    rule.networks = {{network}};
  }
  rule.method = MethodNamed(take_word());
  if (rule.method == AuthenticationMethod::kPeer && !rule.local)
    throw BadRule("peer authentication is only supported on local sockets");
  if (!fields.empty())
    throw Unsupported(fmt::format("authentication option \"{}\"", fields.front().front().text));
  return rule;
}

HostRules HostRules::FromFile(const std::string& path) {
  std::ifstream file(path);
  if (!file)
    throw Error(sqlstate::kConfigFileError, "could not open \"{}\": {}", path,
                std::generic_category().message(errno));
  HostRules rules;
  int number = 0;
  for (std::string line, more; ++number, std::getline(file, line);) {
    for (; line.ends_with('\\') && std::getline(file, more); ++number)
      line.replace(line.size() - 1, 1, more);
    try {
      if (const std::vector<Field> fields = Split(line); !fields.empty())
        rules.rules_.push_back(ParseRule(fields));
    } catch (Error& error) {
      error.diagnostic().message.insert(0, fmt::format("{}, line {}: ", path, number));
      throw;
    }
  }
  if (rules.rules_.empty()) throw Error(sqlstate::kConfigFileError, "\"{}\" has no entries", path);
  return rules;
}

HostRules HostRules::ForEveryone(AuthenticationMethod local, AuthenticationMethod remote) {
  HostRules rules;
  rules.rules_ = {{.local = true, .method = local},
                  {.plain = true, .encrypted = true, .method = remote}};
  return rules;
}

std::optional<AuthenticationMethod> HostRules::MethodFor(const SessionRequest& request,
                                                         const CatalogView& catalog) const {
  // Being a superuser is not enough here.
  const auto is_member_of = [&](std::string_view name) {
    const Role* user = catalog.FindRole(request.user);
    const Role* group = catalog.FindRole(name);
    return user != nullptr && group != nullptr &&
           std::ranges::count(RolesOf(catalog, user->oid, Through::kAny), group->oid) > 0;
  };
  const auto names_database = [&](const Name& name) {
    if (name.Is("sameuser")) return request.database == request.user;
    if (name.Is("samerole") || name.Is("samegroup")) return is_member_of(request.database);
    return name.Is("all") || (!name.Is("replication") && name.text == request.database);
  };
  const auto names_user = [&](const Name& name) {
    if (!name.quoted && name.text.starts_with('+')) return is_member_of(name.text.substr(1));
    return name.Is("all") || name.text == request.user;
  };
  const Route& route = request.route;
  const std::string address = AddressBytes(route.client_host);
  const auto has_client = [&](const Network& network) { return network.Contains(address); };
  for (const Rule& rule : rules_) {
    const bool suits = route.client_host.empty()    ? rule.local
                       : *route.tls_version != '\0' ? rule.encrypted
                                                    : rule.plain;
    if (suits && (!rule.networks || std::ranges::any_of(*rule.networks, has_client)) &&
        std::ranges::any_of(rule.databases, names_database) &&
        std::ranges::any_of(rule.users, names_user)) {
      return rule.method;
    }
  }
  return std::nullopt;
}

}  // namespace throngdb::inline server_layer
