// Decoding all of an extension is most of a warm load, and serves only to refuse bad code early.
// So the store remembers which code has passed, in an entry with no sections.
#pragma once

#include "runtime/compiler/build_context.hpp"

namespace cubinet::detail::glue {

class LinkRecord {
 public:
  LinkRecord() = default;
  LinkRecord(const BuildContext& context, const std::string& extension, const std::string& digest);

  [[nodiscard]] bool exists() const { return exists_; }
  /// Does nothing if it exists or cannot be written.
  void write() const;

 private:
  std::optional<Store> store_;
  Entry entry_;
  bool exists_ = false;
};

}  // namespace cubinet::detail::glue
