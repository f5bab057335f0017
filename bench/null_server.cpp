// A PostgreSQL-protocol server that does no work: it stores nothing and answers every
// statement at once. What pgbench reaches against it is the ceiling that the kernel and
// the client set for any real server on this machine.
//
//   null_server PORT THREADS
//   pgbench -h 127.0.0.1 -p PORT -n -s 100 -f workloads/tpcb.sql ...

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <strings.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>
#include <thread>
#include <unordered_map>
#include <vector>

namespace {

using namespace std::literals;

enum class Verb { kSelect, kBegin, kEnd, kOther };

Verb VerbOf(const char* sql) {
  while (*sql == ' ' || *sql == '\n') ++sql;
  if (strncasecmp(sql, "select", 6) == 0) return Verb::kSelect;
  if (strncasecmp(sql, "begin", 5) == 0) return Verb::kBegin;
  if (strncasecmp(sql, "end", 3) == 0 || strncasecmp(sql, "commit", 6) == 0) return Verb::kEnd;
  return Verb::kOther;
}

uint32_t ReadU32(const char* bytes) {
  uint32_t value;
  std::memcpy(&value, bytes, sizeof value);
  return ntohl(value);
}

class Connection {
 public:
  explicit Connection(int fd) : fd_(fd) {}
  ~Connection() { close(fd_); }

  // Answers what has arrived. False once the client has gone.
  bool Serve() {
    char chunk[16384];
    const ssize_t got = recv(fd_, chunk, sizeof chunk, 0);
    if (got <= 0) return false;
    in_.append(chunk, got);
    size_t at = 0;
    while (true) {
      const size_t type_size = started_ ? 1 : 0;
      if (in_.size() - at < type_size + 4) break;
      const size_t size = type_size + ReadU32(&in_[at + type_size]);
      if (size < type_size + 4) return false;
      if (in_.size() - at < size) break;
      if (started_) {
        Answer(in_[at], &in_[at + 5]);
      } else {
        Start(&in_[at + 4]);
      }
      at += size;
    }
    in_.erase(0, at);
    const bool sent = out_.empty() || send(fd_, out_.data(), out_.size(), MSG_NOSIGNAL) > 0;
    out_.clear();
    return sent;
  }

 private:
  void Start(const char* body) {
    if (ReadU32(body) >> 16 != 3) {  // A request for TLS or GSS: decline.
      out_ += 'N';
      return;
    }
    started_ = true;
    Put('R', "\0\0\0\0"sv);
    Put('S', "server_version\00015.0\0"sv);
    Put('S', "client_encoding\0UTF8\0"sv);
    Ready();
  }

  void Answer(char type, const char* body) {
    const auto after = [](const char* text) { return text + std::strlen(text) + 1; };
    switch (type) {
      case 'Q':
        verb_ = VerbOf(body);
        if (verb_ == Verb::kSelect) Describe();
        Execute();
        return Ready();
      case 'P':
        statements_[body] = VerbOf(after(body));
        return Put('1', "");
      case 'B':
        verb_ = statements_[after(body)];
        return Put('2', "");
      case 'D':
        return Describe();
      case 'E':
        return Execute();
      case 'S':
        return Ready();
      default:
        return;
    }
  }

  void Describe() {
    if (verb_ != Verb::kSelect) return Put('n', "");
    Put('T', "\0\1a\0\0\0\0\0\0\0\0\0\0\x17\0\4\xff\xff\xff\xff\0\0"sv);  // One int4 column.
  }

  void Execute() {
    if (verb_ == Verb::kBegin) status_ = 'T';
    if (verb_ == Verb::kEnd) status_ = 'I';
    if (verb_ == Verb::kSelect) Put('D', "\0\1\0\0\0\0010"sv);
    Put('C', verb_ == Verb::kSelect ? "SELECT 1\0"sv : "UPDATE 1\0"sv);
  }

  void Ready() { Put('Z', {&status_, 1}); }

  void Put(char type, std::string_view body) {
    const uint32_t size = htonl(body.size() + 4);
    out_ += type;
    out_.append(reinterpret_cast<const char*>(&size), sizeof size);
    out_ += body;
  }

  int fd_;
  bool started_ = false;
  char status_ = 'I';
  Verb verb_ = Verb::kOther;
  std::string in_, out_;
  std::unordered_map<std::string, Verb> statements_;
};

void Work(int poll_fd) {
  epoll_event events[256];
  while (true) {
    const int ready = epoll_wait(poll_fd, events, 256, -1);
    for (int i = 0; i < ready; ++i) {
      auto* connection = static_cast<Connection*>(events[i].data.ptr);
      if (!connection->Serve()) delete connection;
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  const long port = argc == 3 ? std::strtol(argv[1], nullptr, 10) : 0;
  const long threads = argc == 3 ? std::strtol(argv[2], nullptr, 10) : 0;
  if (port < 1 || port > 65535 || threads < 1) {
    std::fputs("usage: null_server PORT THREADS\n", stderr);
    return 2;
  }
  const int on = 1;
  const int listener = socket(AF_INET, SOCK_STREAM, 0);
  setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
  if (bind(listener, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0 ||
      listen(listener, 4096) != 0) {
    std::perror("null_server");
    return 1;
  }
  std::vector<int> polls(threads);
  for (int& poll_fd : polls) {
    poll_fd = epoll_create1(0);
    std::thread(Work, poll_fd).detach();
  }
  for (size_t next = 0;; ++next) {
    const int fd = accept(listener, nullptr, nullptr);
    if (fd < 0) continue;
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    epoll_event event{EPOLLIN, {.ptr = new Connection(fd)}};
    epoll_ctl(polls[next % polls.size()], EPOLL_CTL_ADD, fd, &event);
  }
}
