#pragma once

struct ssl_ctx_st;
struct ssl_st;

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace throngdb::inline server_layer {

// A certificate and its key. Any thread may use it.
class TlsIdentity {
 public:
  // Throws if a file is unreadable, they do not match, or others may read the key.
  TlsIdentity(const std::string& certificate_file, const std::string& key_file);

  // RFC 5929's tls-server-end-point. Empty if the certificate's signature has no such hash.
  const std::string& binding() const { return binding_; }

 private:
  friend class TlsStream;

  std::shared_ptr<ssl_ctx_st> context_;
  std::string binding_;
};

// TLS over a transport that never waits. No call waits either.
class TlsStream {
 public:
  class Transport {
   public:
    // These return 0 if nothing can pass now.
    virtual size_t ReceiveRaw(std::span<char> buffer) = 0;
    virtual size_t SendRaw(std::string_view bytes) = 0;

   protected:
    ~Transport() = default;
  };
  enum class Step : uint8_t { kDone, kNeedsInput, kNeedsRoom };

  TlsStream(const TlsIdentity& identity, Transport& transport);
  TlsStream(const TlsStream&) = delete;
  TlsStream& operator=(const TlsStream&) = delete;
  ~TlsStream();

  // Throws 08P01 if it fails.
  Step Handshake();
  size_t Read(std::span<char> buffer);
  // The first call after a short one must start with the bytes that were left.
  size_t Write(std::string_view bytes);
  // How many of those there must be at least.
  size_t committed_bytes() const { return committed_bytes_; }
  bool has_buffered_input() const;
  // The peer has closed the stream, or broken it.
  bool ended() const { return ended_; }
  void SayGoodbye();

  const char* version() const;
  const char* cipher() const;

 private:
  void NoteFailure(int result);

  ssl_st* ssl_;
  size_t committed_bytes_ = 0;
  bool ended_ = false;
};

}  // namespace throngdb::inline server_layer
