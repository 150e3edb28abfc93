#include "runtime/diagnosis/overloads.hpp"

#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

struct Call {
  std::optional<std::string> scope;  ///< nothing where the error does not say
  std::string name;
  std::vector<std::string> types;  ///< one for each argument, and empty where unknown
};

std::string_view text_of(Tokens tokens) {
  if (tokens.empty()) return {};
  return {tokens.front().text.data(), tokens.back().text.data() + tokens.back().text.size()};
}

std::string_view without_const(std::string_view type) {
  return type.substr(type.starts_with("const ") ? 6 : 0);
}

Call named_call(std::string_view whole_name, std::string_view message) {
  whole_name = whole_name.substr(0, whole_name.find(" [with"));
  const auto colons = whole_name.rfind("::");
  Call call{std::string(whole_name.substr(0, colons == std::string_view::npos ? 0 : colons)),
            std::string(last_part(whole_name)),
            {}};
  const auto list = tokenize(between(message, "argument types are: ", "\n").value_or(""));
  for (const Tokens type :
       split_list(list.size() > 2 ? Tokens(list).subspan(1, list.size() - 2) : Tokens()))
    call.types.emplace_back(text_of(type));
  return call;
}

/// The call that the caret is in, if it is all on that line.
std::optional<Call> call_at_caret(const LoggedError& error) {
  const auto tokens = tokenize(error.shown_line);
  const std::size_t caret = tokenize(error.before_caret()).size();
  for (std::size_t open = std::min(caret, tokens.size()); open-- > 1;) {
    const std::size_t close = tokens[open] == "(" ? closing_bracket(tokens, open) : 0;
    if (close < caret || close == tokens.size()) continue;
    const auto count = split_list(Tokens(tokens).subspan(open + 1, close - open - 1)).size();
    Call call{{}, std::string(tokens[open - 1].text), std::vector<std::string>(count)};
    if (open > 2 && tokens[open - 2] == "::" && is_library_scope(tokens[open - 3].text))
      call.scope = tokens[open - 3].text;
    return call;
  }
  return std::nullopt;
}

std::optional<Call> failed_call(const LoggedError& error) {
  const std::string& message = error.message;
  const auto quoted = split(message, '"');
  if (message.starts_with("no instance of") && quoted.size() > 2)
    return named_call(quoted[1], message);
  if (message.starts_with("no suitable") && quoted.size() > 4 &&
      is_library_scope(without_const(quoted[3]))) {
    const auto target = without_const(quoted[3]);
    return Call{std::string(target), std::string(last_part(target)), {std::string(quoted[1])}};
  }
  if (contains(message, "arguments in function call")) return call_at_caret(error);
  return std::nullopt;
}

bool mentions_type(std::string_view parameter, std::string_view type) {
  const auto mentions = [&](std::initializer_list<std::string_view> words) {
    return std::any_of(words.begin(), words.end(),
                       [&](auto word) { return contains(parameter, concat(' ', word, ' ')); });
  };
  const auto name = last_part(type);
  if (name == "char" || contains(name, "string"))
    return mentions({"char", "string", "string_view"});
  if (is_one_of(name, {"bool", "short", "int", "unsigned", "long", "float", "double"})) {
    return contains(type, "*") == contains(parameter, "*") &&
           mentions({"bool", "int", "int64_t", "long", "size_t", "float", "double", "Scalar",
                     "SymInt", "DeviceIndex"});
  }
  return mentions({name});
}

bool takes_so_many(const Overload& overload, const Call& call) {
  return overload.least <= call.types.size() && call.types.size() <= overload.most;
}

bool takes_those_types(const Overload& overload, const Call& call) {
  return takes_so_many(overload, call) && call.types.size() <= overload.parameters.size() &&
         std::equal(call.types.begin(), call.types.end(), overload.parameters.begin(),
                    [](auto& type, auto& parameter) { return mentions_type(parameter, type); });
}

bool only_real_fits(const Call& call, const DeclaredNames::Overloads& real,
                    const DeclaredNames::Overloads& ours) {
  const auto any = [&](const DeclaredNames::Overloads& overloads, auto fits) {
    return std::any_of(overloads.begin(), overloads.end(),
                       [&](const Overload& each) { return fits(each, call); });
  };
  const auto may_fit = [](const Overload& each, const Call& given) {
    return each.is_template ? takes_so_many(each, given) : takes_those_types(each, given);
  };
  if (ours.empty()) return false;  // a macro declares them, so they cannot be compared
  if (!any(ours, takes_so_many)) return any(real, takes_so_many);
  return any(real, takes_those_types) && !any(ours, may_fit);
}

bool has_operator_for(const DeclaredNames& names, const std::string& name, std::string_view type) {
  for (const auto home : names.homes_of(name)) {
    for (const Overload& each : names.overloads(home, name)) {
      if (contains(join(each.parameters, ""), concat(' ', last_part(type), ' '))) return true;
    }
  }
  return false;
}

bool lacks_an_operator(std::string_view message, const RealHeaders& real,
                       const DeclaredNames& stand_ins) {
  const std::string sign(between(message, "\"", "\"").value_or(""));
  const std::string name = "operator" + sign;
  const auto types = between(message, "operand types are: ", "\n").value_or("");
  const std::string separator = sign == "[]" ? " [ " : concat(' ', sign, ' ');
  const auto left = without_const(types.substr(0, types.find(separator)));
  const auto right = without_const(between(types, separator, "\n").value_or(""));
  if (is_library_scope(left) && real.names_for(left).has(last_part(left), name) &&
      !stand_ins.has(last_part(left), name) && !has_operator_for(stand_ins, name, left)) {
    return true;
  }
  const auto lacks_it_for = [&](std::string_view type) {
    return is_library_scope(type) && !type.starts_with("std::") &&
           has_operator_for(real.on_disk(), name, type) &&
           !has_operator_for(stand_ins, name, type) && !stand_ins.has(last_part(type), name);
  };
  return lacks_it_for(left) || lacks_it_for(right);
}

}  // namespace

bool lacks_an_overload(const ClangError& error, RealHeaders& real, const DeclaredNames& stand_ins) {
  if (real.is_operator(error.name)) return false;
  const Call call{{}, error.name, std::vector<std::string>(error.arguments)};
  const auto fits = [&](const DeclaredNames& names, std::string_view home) {
    return std::ranges::any_of(names.overloads(home, error.name),
                               [&](const Overload& each) { return takes_so_many(each, call); });
  };
  const auto homes = stand_ins.homes_of(error.name);
  return std::ranges::none_of(homes, [&](auto home) { return fits(stand_ins, home); }) &&
         std::ranges::any_of(homes, [&](auto home) { return fits(real.on_disk(), home); });
}

bool lacks_an_overload(const LoggedError& error, RealHeaders& real, const DeclaredNames& stand_ins,
                       const DeclaredNames& users) {
  if (error.message.starts_with("no operator"))
    return lacks_an_operator(error.message, real, stand_ins);
  const auto call = failed_call(error);
  if (!call) return false;
  const std::string scope = call->scope.value_or("");
  const std::string& name = call->name;
  const auto compare = [&](const DeclaredNames& names, std::string_view home) {
    return only_real_fits(*call, names.overloads(home, name), stand_ins.overloads(home, name));
  };
  if (real.is_operator(name) && is_one_of(last_part(scope), {"at", "torch", "Tensor"}))
    return false;
  if (is_library_scope(scope))
    return real.has(scope, name) && compare(real.names_for(scope), last_part(scope));
  if (!users.homes_of(name).empty()) return false;
  if (call->scope) return compare(real.on_disk(), last_part(scope));
  // It may be a member of any class that has that name, so all must agree.
  bool lacks = false;
  for (const auto home : stand_ins.homes_of(name)) {
    const bool fits_ours =
        std::ranges::any_of(stand_ins.overloads(home, name),
                            [&](const Overload& each) { return takes_so_many(each, *call); });
    if (fits_ours) return false;
    lacks |= compare(real.standard(), home) ||
             (!real.is_operator(name) && compare(real.on_disk(), home));
  }
  return lacks;
}

}  // namespace cubinet::detail
