#include "server/scram.h"

#include <algorithm>

#include "base/error.h"

namespace throngdb::inline server_layer {
namespace {

constexpr std::string_view kUnbound = "SCRAM-SHA-256";
constexpr std::string_view kBound = "SCRAM-SHA-256-PLUS";
constexpr size_t kNonceBytes = 18;

void ExpectInScram(bool holds, std::string_view fault) {
  if (!holds)
    throw Error(sqlstate::kProtocolViolation, "malformed SCRAM message").Detail(std::string(fault));
}

std::string_view TakePart(std::string_view& message) {
  const std::string_view part = message.substr(0, message.find(','));
  message.remove_prefix(std::min(part.size() + 1, message.size()));
  return part;
}

std::string_view TakeAttribute(std::string_view& message, char name) {
  const std::string_view part = TakePart(message);
  ExpectInScram(part.size() >= 2 && part[0] == name && part[1] == '=',
                fmt::format("Expected attribute \"{}\".", name));
  return part.substr(2);
}

}  // namespace

std::vector<std::string_view> ScramExchange::Mechanisms() const {
  return binding_.empty() ? std::vector{kUnbound} : std::vector{kBound, kUnbound};
}

std::string ScramExchange::Challenge(std::string_view mechanism, std::string_view message) {
  ExpectInScram(std::ranges::count(Mechanisms(), mechanism) > 0, "The mechanism was not offered.");
  const std::string_view flag = TakePart(message);
  // "y" says that the client saw no offer to bind. If there was one, someone has removed it.
  ExpectInScram(mechanism == kBound ? flag == "p=tls-server-end-point"
                                    : flag == "n" || (flag == "y" && binding_.empty()),
                "The channel binding flag does not suit the mechanism.");
  ExpectInScram(TakePart(message).empty(), "An authorization identity is not supported.");
  expected_channel_ = ToBase64(fmt::format("{},,{}", flag, mechanism == kBound ? binding_ : ""));

  transcript_ = message;
  TakeAttribute(message, 'n');  // The startup packet has named the user.
  nonce_ = TakeAttribute(message, 'r');
  ExpectInScram(
      !nonce_.empty() && std::ranges::all_of(nonce_, [](char c) { return c > ' ' && c <= '~'; }),
      "The nonce is not printable.");
  nonce_ += ToBase64(RandomBytes(kNonceBytes));
  std::string challenge =
      fmt::format("r={},s={},i={}", nonce_, ToBase64(secret_.salt), secret_.iterations);
  transcript_ += "," + challenge + ",";
  return challenge;
}

std::optional<std::string> ScramExchange::Conclude(std::string_view message) {
  const size_t proof_at = message.rfind(",p=");
  ExpectInScram(proof_at != std::string_view::npos, "There is no proof.");
  std::string client_key = FromBase64(message.substr(proof_at + 3)).value_or("");
  message = message.substr(0, proof_at);
  transcript_ += message;
  if (TakeAttribute(message, 'c') != expected_channel_)
    throw Error(sqlstate::kInvalidAuthorizationSpecification, "SCRAM channel binding check failed");
  ExpectInScram(TakeAttribute(message, 'r') == nonce_, "The nonce does not match.");

  const std::string signature = HmacSha256(secret_.stored_key, transcript_);
  ExpectInScram(client_key.size() == signature.size(), "The proof is malformed.");
  for (size_t i = 0; i < client_key.size(); ++i) client_key[i] ^= signature[i];
  if (!SecretsEqual(Sha256(client_key), secret_.stored_key)) return std::nullopt;
  return "v=" + ToBase64(HmacSha256(secret_.server_key, transcript_));
}

}  // namespace throngdb::inline server_layer
