#include "runtime/driver/argument_place.hpp"

#include <cubinet/errors.hpp>

#include "runtime/base/dtypes.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {

std::size_t ArgumentPlace::member_count() const {
  if (parameter.form == Parameter::Form::array)
    return parameter.size / parameter.members.at(0).size;
  return parameter.form == Parameter::Form::plain ? parameter.members.size() : 0;
}

ArgumentPlace ArgumentPlace::member(std::size_t index) const {
  const bool are_alike =
      parameter.form == Parameter::Form::array || parameter.kind == Parameter::Kind::pointer;
  return {*this, parameter.members.at(are_alike ? 0 : index), index};
}

std::size_t ArgumentPlace::offset() const {
  return outer_->parameter.form == Parameter::Form::array ? index_ * parameter.size
                                                          : parameter.offset;
}

void ArgumentPlace::check_member_count(std::size_t count) const {
  if (member_count() == 0) {
    if (parameter.kind != Parameter::Kind::structure || parameter.form != Parameter::Form::plain)
      refuse_kind("a tuple or a list");
    refuse(concat("is a tuple, but the struct's members are not known.\nPass a buffer of ",
                  parameter.size,
                  " bytes, or use a struct of up to 32 public members, with no constructor, base, "
                  "union or bit-field"));
  }
  if (parameter.kind == Parameter::Kind::structure && count != member_count())
    refuse(concat("has ", count, " members.\nPass ", member_count()));
}

std::string ArgumentPlace::describe() const {
  return concat(outer_ != nullptr ? outer_->describe() + ", member " : "argument ", index_ + 1,
                " (", parameter.type, parameter.name.empty() ? "" : " ", parameter.name, ')');
}

void ArgumentPlace::refuse(const std::string& complaint) const {
  throw ArgumentError(concat(signature_.name, ": ", describe(), ' ', complaint, '.'));
}

void ArgumentPlace::refuse_kind(const std::string& given) const {
  std::string wanted = is_integer(parameter.dtype) ? "an integer" : "a real number";
  if (parameter.kind == Parameter::Kind::pointer) {
    wanted = concat(parameter.members.empty() ? "" : "a list of tensors, ",
                    "a CUDA tensor, None, or an address in cubinet.Pointer");
  } else if (parameter.form == Parameter::Form::view) {
    wanted = "a CUDA tensor, or None";
  } else if (parameter.kind == Parameter::Kind::structure) {
    wanted = concat("a buffer of ", parameter.size, " bytes");
    if (member_count() != 0) wanted += concat(", or a tuple of ", member_count());
    if (parameter.form == Parameter::Form::untyped) wanted += ", or a value of that size";
  }
  refuse(concat("is ", given, ".\nPass ", wanted));
}

}  // namespace cubinet::detail
