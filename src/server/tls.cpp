#include "server/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/stat.h>

#include <array>
#include <system_error>

#include "base/error.h"

namespace throngdb::inline server_layer {
namespace {

std::string TakeOpenSslError() {
  const auto code = ERR_get_error();
  ERR_clear_error();
  if (ERR_SYSTEM_ERROR(code)) return std::generic_category().message(ERR_GET_REASON(code));
  const char* reason = ERR_reason_error_string(code);
  return reason != nullptr ? reason : "unknown error";
}

TlsStream::Transport& TransportOf(BIO* bio) {
  BIO_clear_retry_flags(bio);
  return *static_cast<TlsStream::Transport*>(BIO_get_data(bio));
}

int ReadTransport(BIO* bio, char* buffer, size_t size, size_t* count) {
  *count = TransportOf(bio).ReceiveRaw({buffer, size});
  if (*count == 0) BIO_set_retry_read(bio);
  return *count != 0 ? 1 : 0;
}

int WriteTransport(BIO* bio, const char* bytes, size_t size, size_t* count) {
  *count = TransportOf(bio).SendRaw({bytes, size});
  if (*count == 0) BIO_set_retry_write(bio);
  return *count != 0 ? 1 : 0;
}

const BIO_METHOD* TransportMethod() {
  static const BIO_METHOD* const kMethod = [] {
    BIO_METHOD* method = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "socket");
    BIO_meth_set_read_ex(method, ReadTransport);
    BIO_meth_set_write_ex(method, WriteTransport);
    BIO_meth_set_ctrl(
        method, [](BIO*, int command, long, void*) { return command == BIO_CTRL_FLUSH ? 1L : 0L; });
    return method;
  }();
  return kMethod;
}

// As in PostgreSQL, root may share a key with a group.
void RequirePrivate(const std::string& key_file) {
  struct stat status{};
  if (stat(key_file.c_str(), &status) != 0) return;
  const mode_t forbidden = status.st_uid == 0 ? S_IWGRP | S_IXGRP | S_IRWXO : S_IRWXG | S_IRWXO;
  if ((status.st_mode & forbidden) == 0) return;
  throw Error(sqlstate::kConfigFileError, "private key file \"{}\" has group or world access",
              key_file)
      .Hint("Run chmod 600 on it.");
}

std::string BindingOf(X509* certificate) {
  int digest = NID_undef;
  X509_get_signature_info(certificate, &digest, nullptr, nullptr, nullptr);
  const EVP_MD* method =
      digest == NID_md5 || digest == NID_sha1 ? EVP_sha256() : EVP_get_digestbynid(digest);
  std::array<unsigned char, EVP_MAX_MD_SIZE> hash{};
  unsigned size = 0;
  if (method == nullptr || X509_digest(certificate, method, hash.data(), &size) != 1) return {};
  return {hash.begin(), hash.begin() + size};
}

}  // namespace

TlsIdentity::TlsIdentity(const std::string& certificate_file, const std::string& key_file)
    : context_(SSL_CTX_new(TLS_server_method()), SSL_CTX_free) {
  SSL_CTX* context = context_.get();
  const auto expect = [](bool succeeded, std::string_view what, const std::string& path) {
    if (!succeeded)
      throw Error(sqlstate::kConfigFileError, "could not load {} \"{}\": {}", what, path,
                  TakeOpenSslError());
  };
  RequirePrivate(key_file);
  expect(context != nullptr &&
             SSL_CTX_use_certificate_chain_file(context, certificate_file.c_str()) == 1,
         "certificate file", certificate_file);
  SSL_CTX_set_default_passwd_cb(context,
                                [](char*, int, int, void*) { return 0; });  // Never prompt.
  expect(SSL_CTX_use_PrivateKey_file(context, key_file.c_str(), SSL_FILETYPE_PEM) == 1 &&
             SSL_CTX_check_private_key(context) == 1,
         "private key file", key_file);
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET | SSL_OP_NO_COMPRESSION |
                                   SSL_OP_CIPHER_SERVER_PREFERENCE);
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(context, 0);
  SSL_CTX_set_mode(context, SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER |
                                SSL_MODE_RELEASE_BUFFERS);
  SSL_CTX_set_read_ahead(context, 1);
  binding_ = BindingOf(SSL_CTX_get0_certificate(context));
}

TlsStream::TlsStream(const TlsIdentity& identity, Transport& transport)
    : ssl_(SSL_new(identity.context_.get())) {
  BIO* bio = ssl_ != nullptr ? BIO_new(TransportMethod()) : nullptr;
  if (bio == nullptr) {
    SSL_free(ssl_);
    throw std::bad_alloc();
  }
  BIO_set_data(bio, &transport);
  SSL_set_bio(ssl_, bio, bio);
}

TlsStream::~TlsStream() { SSL_free(ssl_); }

TlsStream::Step TlsStream::Handshake() {
  ERR_clear_error();
  switch (SSL_get_error(ssl_, SSL_accept(ssl_))) {
    case SSL_ERROR_NONE:
      return Step::kDone;
    case SSL_ERROR_WANT_READ:
      return Step::kNeedsInput;
    case SSL_ERROR_WANT_WRITE:
      return Step::kNeedsRoom;
    default:
      ended_ = true;
      throw Error(sqlstate::kProtocolViolation, "could not accept TLS connection: {}",
                  TakeOpenSslError());
  }
}

void TlsStream::NoteFailure(int result) {
  const int reason = SSL_get_error(ssl_, result);
  ended_ = reason != SSL_ERROR_WANT_READ && reason != SSL_ERROR_WANT_WRITE;
}

size_t TlsStream::Read(std::span<char> buffer) {
  ERR_clear_error();
  size_t total = 0;
  for (size_t count = 0; total < buffer.size() && !ended_; total += count) {
    if (SSL_read_ex(ssl_, buffer.data() + total, buffer.size() - total, &count) == 1) continue;
    NoteFailure(0);
    break;
  }
  return total;
}

size_t TlsStream::Write(std::string_view bytes) {
  ERR_clear_error();
  size_t total = 0;
  for (size_t count = 0; total < bytes.size() && !ended_; total += count) {
    if (SSL_write_ex(ssl_, bytes.data() + total, bytes.size() - total, &count) == 1) continue;
    NoteFailure(0);
    break;
  }
  committed_bytes_ = bytes.size() - total;
  return total;
}

bool TlsStream::has_buffered_input() const { return SSL_has_pending(ssl_) == 1; }

void TlsStream::SayGoodbye() {
  if (!ended_) SSL_shutdown(ssl_);
}

const char* TlsStream::version() const { return SSL_get_version(ssl_); }
const char* TlsStream::cipher() const { return SSL_get_cipher_name(ssl_); }

}  // namespace throngdb::inline server_layer
