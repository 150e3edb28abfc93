// Length-prefixed messages over a stream of bytes.
#pragma once

#include <cstring>
#include <utility>

#include "runtime/base/platform/process.hpp"

namespace cubinet::detail {

/// `Stream` has `bool write(bytes)`, and `Received read(text, patience)`, which appends to `text`.
template <class Stream>
class Channel {
 public:
  explicit Channel(Stream stream) : stream_(std::move(stream)) {}

  bool send(std::string_view message) {
    const std::uint64_t size = message.size();
    return stream_.write({reinterpret_cast<const char*>(&size), sizeof size}) &&
           stream_.write(message);
  }

  Received receive(std::string& message, std::chrono::milliseconds patience) {
    while (!take(message)) {
      const Received received = stream_.read(pending_, patience);
      if (received != Received::message) return received;
    }
    return Received::message;
  }

  /// The child's half of `serve_parent`. Returns when the parent has gone or is idle.
  void serve(const Answer& answer, std::chrono::milliseconds idle_limit) {
    std::string request;
    const Tell tell = [this](std::string_view news) { send(news); };
    while (accept(request, idle_limit) && send(answer(request, tell))) {
    }
  }

  /// Waits for a request, and acknowledges it.
  bool accept(std::string& request, std::chrono::milliseconds idle_limit) {
    return receive(request, idle_limit) == Received::message && send({});
  }

 private:
  bool take(std::string& message) {
    std::uint64_t size = 0;
    if (pending_.size() < sizeof size) return false;
    std::memcpy(&size, pending_.data(), sizeof size);
    if (pending_.size() - sizeof size < size) return false;
    message = pending_.substr(sizeof size, size);
    pending_.erase(0, sizeof size + size);
    return true;
  }

  Stream stream_;
  std::string pending_;
};

}  // namespace cubinet::detail
