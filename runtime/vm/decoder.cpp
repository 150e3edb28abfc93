#include "runtime/vm/decoder.hpp"

#include <map>
#include <span>
#include <unordered_map>

#include "runtime/base/text.hpp"
#include "runtime/vm/control.hpp"
#include "runtime/vm/emitter.hpp"
#include "runtime/vm/machine.hpp"

namespace cubinet::detail::glue {
namespace {

using control::When;
using ptx::Unreadable;

/// In blocks, a call may be under way when another constant turns up, so its frame has only these.
constexpr std::int64_t least_in_frame = -1;
constexpr std::int64_t most_in_frame = 16;

class Decoder final : public BlockDecoder {
 public:
  Decoder(const ptx::Function& source, Function& function, Surroundings& surroundings)
      : body_(source.body.value_or("")),
        function_(function),
        surroundings_(surroundings),
        layout_(function),
        emitter_(code_, layout_) {
    function.parameters.clear();
    function.calls.clear();
    for (const auto& parameter : source.parameters)
      function.parameters.push_back(layout_.add_memory(parameter));
    if (source.result) function.result = layout_.add_memory(*source.result);
  }

  void decode_whole() {
    auto code = code_of(body_, nullptr);
    if (is_refused_) return;
    function_.code = std::move(code);
    layout_.finish();
  }

  void decode_first_block() {
    Block& first = blocks_.emplace(body_).all()[0];
    for (auto each = least_in_frame; each <= most_in_frame; ++each)
      layout_.constant(static_cast<std::uint64_t>(each));
    function_.code = code_of(first.text, after(first));
    layout_.finish_with_room_for_blocks();
  }

  void decode(Block& block) override {
    layout_.empty_the_room();
    block.code = code_of(block.text, after(block));
  }

  void decode_other_blocks() {
    for (Block& block : std::span(blocks_->all()).subspan(1)) decode(block);
  }

 private:
  using Offsets = Emitter::Offsets;

  /// Labels belong to their braces, since inline assembly may repeat them.
  struct Scope {
    std::unordered_map<std::string_view, std::size_t> labels;
    std::vector<std::pair<std::string_view, std::size_t>> jumps;
  };

  Block* after(Block& block) { return &block == &blocks_->all().back() ? nullptr : &block + 1; }

  std::vector<Instruction> code_of(std::string_view text, Block* next) {
    constexpr std::size_t usual_length = 24;  // of an instruction's text
    code_.clear();
    code_.reserve(text.size() / usual_length + 2);
    jump_tables_.clear();
    scopes_.assign(1, {});
    for (reader_ = ptx::Reader(text); !reader_.done();) {
      try {
        statement();
      } catch (const Unreadable& error) {
        if (blocks_) throw;
        surroundings_.refuse(error);
        is_refused_ = true;
        reader_.rest_of_statement();
      }
    }
    if (scopes_.size() != 1) throw Unreadable("PTX with unbalanced braces");
    close_scope();
    code_.push_back(next != nullptr ? control::jump_to_block(control::jump(), *next)
                                    : control::trap());
    return std::exchange(code_, {});
  }

  void close_scope() {
    const Scope scope = std::move(scopes_.back());
    scopes_.pop_back();
    for (const auto& [label, at] : scope.jumps) {
      if (const auto found = scope.labels.find(label); found != scope.labels.end()) {
        code_[at].out = static_cast<Offset>(found->second) - static_cast<Offset>(at);
      } else if (!scopes_.empty()) {
        scopes_.back().jumps.emplace_back(label, at);
      } else if (Block* block = blocks_ ? blocks_->find(label) : nullptr) {
        code_[at] = control::jump_to_block(code_[at], *block);
      } else {
        throw Unreadable(concat("a jump to the unknown label ", label));
      }
    }
  }

  void statement() {
    const auto word = reader_.next();
    if (word == "{") {
      scopes_.emplace_back();
      return layout_.open_scope();
    }
    if (word == "}" && scopes_.size() > 1) {
      close_scope();
      return layout_.close_scope();
    }
    if (word == ";") return;
    if (word.starts_with('.')) return directive(word);
    if (reader_.accept(":")) return label(word);
    layout_.release_temporaries();
    if (word != "@") return instruction(word);

    const bool when = !reader_.accept("!");
    const Offset predicate = target();
    const auto guarded = reader_.next();
    if (guarded == "bra" || guarded == "bra.uni") {
      add_jump(control::jump(when ? When::if_true : When::if_false, predicate), reader_.next());
      return reader_.expect(";");
    }
    const std::size_t skip = code_.size();
    code_.push_back(control::jump(when ? When::if_false : When::if_true, predicate));
    instruction(guarded);
    code_[skip].out = static_cast<Offset>(code_.size() - skip);
  }

  void label(std::string_view name) {
    if (reader_.accept(".callprototype")) {
      reader_.rest_of_statement();
    } else if (reader_.accept(".branchtargets")) {
      auto& table = jump_tables_[name] = {};
      do {
        table.push_back(reader_.next());
      } while (reader_.accept(","));
    } else {
      scopes_.back().labels[name] = code_.size();
    }
  }

  void directive(std::string_view word) {
    if (word == ".loc") {
      const auto file = static_cast<int>(reader_.number());
      surroundings_.move_to(file, leading_number(reader_.rest_of_line()).value_or(0));
    } else if (word == ".local" || word == ".param") {
      const Slot slot = layout_.add_memory(ptx::read_storage(reader_));
      if (word == ".local") code_.push_back(control::clear(slot));
    } else if (word == ".reg" || word.starts_with(".reg.")) {
      const auto type = word == ".reg" ? reader_.next() : word.substr(4);
      if (const auto size = ptx::type_size(type.substr(1)); size == 0 || size > 8)
        throw Unreadable(concat("a register of type ", type));
      do {
        const auto name = reader_.next();
        const bool numbered = reader_.accept("<");
        layout_.add_registers(name, numbered ? reader_.number() : 0);
        if (numbered) reader_.expect(">");
      } while (reader_.accept(","));
    } else if (word == ".pragma") {
      reader_.rest_of_statement();
    } else {
      throw Unreadable(word == ".shared" ? "shared memory" : concat("the PTX directive ", word));
    }
  }

  void add_jump(Instruction jump, std::string_view label) {
    scopes_.back().jumps.emplace_back(label, code_.size());
    code_.push_back(jump);
  }

  void instruction(std::string_view text) {
    const Opcode& opcode = opcodes_.try_emplace(text, text).first->second;
    using Kind = Opcode::Kind;
    switch (opcode.kind) {
      case Kind::compute: compute(opcode); break;
      case Kind::load:
      case Kind::store: memory(opcode); break;
      case Kind::move: move(opcode); break;
      case Kind::call: call(); break;
      case Kind::jump: add_jump(control::jump(), reader_.next()); break;
      case Kind::jump_by_index: jump_through_table(); break;
      case Kind::leave: code_.push_back(control::leave()); break;
      case Kind::trap: code_.push_back(control::trap()); break;
      case Kind::of_the_gpu: opcode.refuse();
    }
    reader_.expect(";");
  }

  void jump_through_table() {
    const Offset index = value();
    reader_.expect(",");
    const auto& labels = jump_tables_[reader_.next()];
    if (labels.empty()) throw Unreadable("a switch with no table of labels");
    code_.push_back(control::jump_by_index(index, labels.size()));
    for (const auto each : labels) add_jump(control::jump(), each);
  }

  void compute(const Opcode& opcode) {
    if (opcode.types.empty()) opcode.refuse();
    outs_.assign({target()});
    if (reader_.accept("|")) outs_.push_back(target());
    inputs_.clear();
    while (reader_.accept(",")) {
      if (reader_.peek() == "[" || reader_.peek() == "{") opcode.refuse();
      inputs_.push_back(value(opcode.is_predicate));
    }
    emitter_.compute(opcode, outs_, inputs_);
  }

  /// A register to write.
  Offset target() {
    const auto name = reader_.next();
    if (name == "_") return layout_.temporary();
    const auto found = layout_.find(name);
    if (!found || !found->is_register) throw Unreadable(concat("PTX that writes to '", name, "'"));
    return found->slot.offset;
  }

  /// A register, a number, or the address of something.
  Offset value(bool is_predicate = false) {
    if (reader_.accept("!")) return emitter_.negation(target());
    if (reader_.peek() == "-" || (!reader_.done() && is_digit(reader_.peek()[0]))) {
      const std::uint64_t number = reader_.number();
      return constant(is_predicate ? number != 0 : number);
    }
    const auto name = reader_.next();
    const auto found = layout_.find(name);
    if (found && found->is_register) return found->slot.offset;
    if (!found) return constant(outside(name) + displacement());
    const Offset address = layout_.temporary();
    code_.push_back(
        control::frame_address(address, found->slot.offset + static_cast<Offset>(displacement())));
    return address;
  }

  Offset constant(std::uint64_t bits) {
    const auto number = static_cast<std::int64_t>(bits);
    if (!blocks_ || (number >= least_in_frame && number <= most_in_frame))
      return layout_.constant(bits);
    const Offset place = layout_.temporary();
    code_.push_back(control::set_bits(place, bits));
    return place;
  }

  std::uint64_t outside(std::string_view name) {
    if (name.starts_with('%')) throw Unreadable(concat("the GPU's register ", name));
    return surroundings_.address_of(name);
  }

  std::uint64_t displacement() {
    return reader_.accept("+") || reader_.peek() == "-" ? reader_.number() : 0;
  }

  /// One operand, or several in braces.
  const Offsets& group(bool to_write, bool is_predicate = false) {
    const bool braced = reader_.accept("{");
    Offsets& operands = to_write ? outs_ : inputs_;
    operands.clear();
    do {
      operands.push_back(to_write ? target() : value(is_predicate));
    } while (braced && reader_.accept(","));
    if (braced) reader_.expect("}");
    return operands;
  }

  /// All address spaces are the host's, so converting between them is a move.
  void move(const Opcode& opcode) {
    if (opcode.is_shared) throw Unreadable("shared memory");
    const std::size_t size = opcode.is_pair ? 4 : size_of(opcode.type());
    const Offsets& outs = group(true);
    reader_.expect(",");
    const Offsets& inputs = group(false, opcode.is_predicate);
    const std::size_t parts = outs.size() * inputs.size();
    if (parts == 1) return emitter_.move(outs[0], inputs[0]);
    if ((opcode.verb == "mov" && opcode.name != "mov") || size % parts != 0 ||
        (outs.size() > 1 && inputs.size() > 1))
      opcode.refuse();
    if (outs.size() == 1) return emitter_.pack(outs[0], inputs, size / parts);
    emitter_.unpack(outs, inputs[0], size / parts);
  }

  void memory(const Opcode& opcode) {
    if (opcode.is_shared) throw Unreadable("shared memory");
    const bool is_store = opcode.kind == Opcode::Kind::store;
    const Type type = opcode.is_pair ? Type::u32 : opcode.type();
    const Offsets& values = is_store ? inputs_ : outs_;
    if (!is_store) {
      group(true);
      reader_.expect(",");
    }
    reader_.expect("[");
    const auto named = layout_.find(reader_.peek());
    const bool in_frame = named && !named->is_register;
    if (named) reader_.next();
    Offset base = named ? named->slot.offset : value();
    auto offset = static_cast<Offset>(displacement());
    reader_.expect("]");
    if (is_store) {
      reader_.expect(",");
      group(false);
    } else if (!in_frame && values.size() > 1 &&
               std::count(values.begin(), values.end(), base) != 0) {
      const Offset address = std::exchange(base, layout_.temporary());
      emitter_.move(base, address);
    }
    const Handler handler = is_store ? store_handler(type, in_frame) : load_handler(type, in_frame);
    for (const Offset each : values) {
      code_.push_back({handler, each, in_frame ? base + offset : base, offset});
      offset += static_cast<Offset>(size_of(type));
    }
  }

  std::vector<Slot> slots() {
    std::vector<Slot> found;
    reader_.expect("(");
    while (!reader_.accept(")")) {
      reader_.accept(",");
      const auto named = layout_.find(reader_.peek());
      if (named) reader_.next();
      found.push_back(named ? named->slot : Slot{value(), 8});
    }
    return found;
  }

  void call() {
    CallSite site;
    if (reader_.peek() == "(") {
      for (const Slot result : slots()) site.result = result;
      reader_.expect(",");
    }
    const auto name = reader_.next();
    const auto pointer = layout_.find(name);
    if (!pointer) site.target = &surroundings_.function_named(name);
    if (reader_.accept(",")) site.arguments = slots();
    if (reader_.accept(",")) reader_.next();  // the prototype
    if (site.target != nullptr && site.target->parameters.size() != site.arguments.size()) {
      throw Unreadable(concat("a call of ", site.target->name, " with ", site.arguments.size(),
                              " arguments, which does not match its definition"));
    }
    code_.push_back({Machine::call_handler, 0, static_cast<Offset>(function_.calls.size()),
                     pointer ? pointer->slot.offset : 0});
    function_.calls.push_back(std::move(site));
  }

  std::string_view body_;
  bool is_refused_ = false;
  std::optional<Blocks> blocks_;
  ptx::Reader reader_{""};
  Function& function_;
  std::vector<Instruction> code_;
  Surroundings& surroundings_;
  FrameLayout layout_;
  Emitter emitter_;
  Offsets outs_, inputs_;  ///< of the current instruction, kept for their memory
  std::vector<Scope> scopes_;
  std::unordered_map<std::string_view, Opcode> opcodes_;
  std::map<std::string_view, std::vector<std::string_view>> jump_tables_;
};

}  // namespace

void decode(const ptx::Function& source, Function& function, Surroundings& surroundings) {
  Decoder(source, function, surroundings).decode_whole();
}

std::unique_ptr<BlockDecoder> decode_first_block(const ptx::Function& source, Function& function,
                                                 Surroundings& surroundings) {
  auto decoder = std::make_unique<Decoder>(source, function, surroundings);
  decoder->decode_first_block();
  return decoder;
}

bool can_decode_in_blocks(const ptx::Function& source, Surroundings& surroundings) {
  try {
    Function unused;
    Decoder decoder(source, unused, surroundings);
    decoder.decode_first_block();
    decoder.decode_other_blocks();
    return true;
  } catch (const Unreadable&) {
    return false;
  }
}

}  // namespace cubinet::detail::glue
