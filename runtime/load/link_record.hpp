// Decoding all of an extension is most of a warm load, and serves only to refuse bad code early.
// So the store remembers which code has passed, and how little of it a load must decode.
#pragma once

#include "runtime/load/build_context.hpp"
#include "runtime/vm/program.hpp"

namespace cubinet::detail::glue {

class LinkRecord {
 public:
  LinkRecord() = default;
  LinkRecord(const BuildContext& context, const std::string& extension, const std::string& digest);

  /// `at_once` if there is no record.
  [[nodiscard]] Program::Decoding decoding() const { return decoding_; }
  /// Whether there is a store, and it has no record.
  [[nodiscard]] bool is_wanted() const { return store_ && decoding_ == Program::Decoding::at_once; }
  /// Does nothing if it is not wanted or cannot be written.
  void write(Program::Decoding quickest);

 private:
  std::optional<Store> store_;
  Entry entry_;
  Program::Decoding decoding_ = Program::Decoding::at_once;
};

}  // namespace cubinet::detail::glue
