#pragma once

#include <cubinet/signature.hpp>
#include <string>

namespace cubinet::detail {

/// A parameter, or a member of one.
class ArgumentPlace {
 public:
  ArgumentPlace(const Signature& signature, std::size_t index)
      : parameter(signature.parameters[index]), signature_(signature), index_(index) {}

  /// How many it takes. A `T**` takes any number.
  [[nodiscard]] std::size_t member_count() const;
  /// It refers to this one.
  [[nodiscard]] ArgumentPlace member(std::size_t index) const;
  /// Within the struct or the array that it is a member of.
  [[nodiscard]] std::size_t offset() const;
  /// Throws unless it takes that many members.
  void check_member_count(std::size_t count) const;

  /// Throws `ArgumentError`: `<kernel>: argument 2 (float* x) <complaint>`.
  [[noreturn]] void refuse(const std::string& complaint) const;
  /// The same, for a value of the wrong kind altogether. `given` is such as `a float`.
  [[noreturn]] void refuse_kind(const std::string& given) const;

  const Parameter& parameter;

 private:
  ArgumentPlace(const ArgumentPlace& outer, const Parameter& own, std::size_t index)
      : parameter(own), signature_(outer.signature_), index_(index), outer_(&outer) {}
  [[nodiscard]] std::string describe() const;

  const Signature& signature_;
  std::size_t index_;
  const ArgumentPlace* outer_ = nullptr;
};

}  // namespace cubinet::detail
