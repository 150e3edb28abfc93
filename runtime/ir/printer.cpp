#include "runtime/ir/printer.hpp"

#include "runtime/base/text.hpp"

namespace cubinet::detail::ir {
namespace {

using Texts = std::vector<std::string>;

std::string text_of_flags(std::uint8_t flags) {
  constexpr std::array roundings{"", ".rz", ".rm", ".rp"};
  return concat(roundings.at(flags & flag::rounding),
                (flags & flag::to_integer) != 0 ? ".whole" : "",
                (flags & flag::flush_subnormals) != 0 ? ".ftz" : "",
                (flags & flag::saturate) != 0 ? ".sat" : "");
}

class SymbolPrinter {
 public:
  SymbolPrinter(const Module& module, const Symbol& symbol) : module_(module), symbol_(symbol) {}

  [[nodiscard]] std::string text() const {
    constexpr std::array linkages{"internal ", "visible ", "weak "};
    std::string text = concat(linkages.at(static_cast<std::size_t>(symbol_.linkage)),
                              symbol_.is_defined ? "" : "undefined ",
                              std::visit([&](auto& value) { return print(value); }, symbol_.value));
    for (const Refusal& each : symbol_.refusals)
      text += concat("  refused: ", each.what, comment_on(each.position), '\n');
    return text;
  }

 private:
  static std::string slot(Slot each) { return concat('[', each.offset, ':', each.size, ']'); }

  [[nodiscard]] std::string heading(std::string_view kind, const std::vector<Slot>& slots) const {
    Texts parameters;
    for (const Slot each : slots) parameters.push_back(slot(each));
    return concat(kind, ' ', symbol_.name, '(', join(parameters, ", "), ')');
  }

  [[nodiscard]] std::string comment_on(Index position) const {
    constexpr std::size_t longest_name = 120;  // that of a nested lambda can fill pages
    const Sources& sources = module_.sources;
    std::string text;
    for (; position != none; position = sources.positions[position].inlined_at) {
      const Position& each = sources.positions[position];
      text += concat(text.empty() ? "  ; " : ", from ", sources.files[each.file], ':', each.line,
                     " in ", sources.functions[each.function].substr(0, longest_name));
    }
    return text;
  }

  [[nodiscard]] std::string address(const Relocation& each) const {
    return concat('&', module_.symbols[each.symbol].name,
                  each.addend == 0 ? "" : concat('+', static_cast<std::int64_t>(each.addend)));
  }

  [[nodiscard]] std::string print(const Kernel& kernel) const {
    return heading("kernel", kernel.parameters) + '\n';
  }

  [[nodiscard]] std::string print(const Variable& variable) const {
    std::string text = concat("variable ", symbol_.name, ", ", variable.size, " bytes");
    if (!variable.initial.empty()) text += " =";
    for (const unsigned char byte : variable.initial) text += concat(' ', unsigned{byte});
    for (const Relocation& each : symbol_.relocations)
      text +=
          concat("\n  ", slot({static_cast<Offset>(each.offset), each.size}), ' ', address(each));
    return text + '\n';
  }

  [[nodiscard]] std::string print(const Function& function) const {
    std::string text = heading("function", function.parameters);
    if (function.result.size != 0) text += " -> " + slot(function.result);
    if (!symbol_.is_defined) return text + '\n';
    text += concat(", frame of ", function.frame_size, '\n');
    auto span = function.spans.begin();
    for (Index at = 0; at < function.code.size(); ++at) {
      for (; span != function.spans.end() && span->start <= at; ++span)
        text += comment_on(span->position) + '\n';
      text += concat("  ", at, ": ", instruction(function, at), '\n');
    }
    return text;
  }

  [[nodiscard]] std::string value(const Function& function, Offset offset) const {
    if (offset >= 0) return concat('r', offset);
    const std::size_t start = 8 * function.constants.size() + offset;
    for (const Relocation& each : symbol_.relocations) {
      if (each.offset == start) return address(each);
    }
    return concat(static_cast<std::int64_t>(function.constants[start / 8] >> start % 8 * 8));
  }

  [[nodiscard]] std::string call(const Function& function, const Instruction& each) const {
    const Call& site = function.calls[each.a];
    Texts arguments;
    for (Index i = 0; i < site.arguments; ++i) {
      const Slot argument = function.arguments[site.first_argument + i];
      arguments.push_back(argument.offset < 0 ? value(function, argument.offset) : slot(argument));
    }
    return concat(
        "call ", site.symbol == none ? value(function, each.b) : module_.symbols[site.symbol].name,
        '(', join(arguments, ", "), ')', site.result.size == 0 ? "" : " -> " + slot(site.result));
  }

  [[nodiscard]] std::string instruction(const Function& function, Index at) const {
    const Instruction& each = function.code[at];
    if (each.op == Op::call || each.op == Op::call_pointer) return call(function, each);
    const OpInfo& info = *describe(each.op);
    Texts operands;
    for (std::size_t i = 0; i < info.operands.size(); ++i) {
      const Offset offset = each.operands()[i];
      const char kind = info.operands[i];
      if (kind == '-') continue;
      operands.push_back(kind == 'n'   ? concat(offset)
                         : kind == 'j' ? concat(at + offset)
                         : kind == 'p' && (offset >= 0 || each.op == Op::address)
                             ? concat('[', offset, ']')
                             : value(function, offset));
    }
    return concat(info.name, text_of_flags(each.flags),
                  info.domain == Domain::none ? "" : concat('.', name_of(each.type)),
                  each.op == Op::convert ? concat('.', name_of(each.from)) : "",
                  operands.empty() ? "" : " ", join(operands, ", "));
  }

  const Module& module_;
  const Symbol& symbol_;
};

}  // namespace

std::string to_text(const Module& module) {
  constexpr std::array kinds{"constructor", "initialiser", "binding", "destructor"};
  Texts parts;
  for (const auto& [symbol, kind, number] : module.entry_points) {
    parts.push_back(concat(kinds.at(static_cast<std::size_t>(kind)), ' ', number, ": ",
                           module.symbols[symbol].name, '\n'));
  }
  for (const Symbol& symbol : module.symbols) parts.push_back(SymbolPrinter(module, symbol).text());
  return join(parts, "\n");
}

}  // namespace cubinet::detail::ir
