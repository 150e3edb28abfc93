// Gives each of a function's registers, parameters, local arrays and constants a place in its
// frame.
#pragma once

#include <map>
#include <unordered_map>

#include "runtime/ir/module.hpp"
#include "runtime/ir/ptx_outline.hpp"

namespace cubinet::detail::ir {

class FrameLayout {
 public:
  struct Named {
    Slot slot;
    bool is_register;
  };

  void open_scope() { scopes_.push_back(names_.size()); }
  void close_scope();

  Slot add_memory(const ptx::Storage& storage);
  /// With a `count`, declares `name0`, `name1` and so on.
  void add_registers(std::string_view name, std::size_t count);
  [[nodiscard]] std::optional<Named> find(std::string_view name) const;
  [[nodiscard]] bool has(std::int64_t place) const {
    return place >= 0 && place < static_cast<std::int64_t>(size_);
  }

  Offset constant(std::uint64_t bits);
  /// A constant that the linker fills in. `position` is that of its first use.
  Offset address_of(Index symbol, std::uint64_t addend, Index position);
  /// A register that is free until `release_temporaries`.
  Offset temporary();
  void release_temporaries() { temporaries_in_use_ = 0; }
  Offset carry();

  void finish(Function& function, std::vector<Relocation>& relocations) const;

 private:
  struct Name {
    std::string_view text;
    std::size_t count;
    Named named;
  };

  Offset allocate(std::size_t size, std::size_t alignment);
  Offset add_constant(std::uint64_t bits);

  std::size_t size_ = 0;
  std::size_t alignment_ = 16;
  std::vector<Name> names_;
  std::vector<std::size_t> scopes_;
  std::vector<std::uint64_t> constants_;  ///< from the highest place down
  std::unordered_map<std::uint64_t, Offset> numbers_;
  std::map<std::pair<Index, std::uint64_t>, Offset> addresses_;
  std::vector<std::pair<Offset, Relocation>> relocations_;
  std::vector<Offset> temporaries_;
  std::size_t temporaries_in_use_ = 0;
  std::optional<Offset> carry_;
};

}  // namespace cubinet::detail::ir
