#include "runtime/clang/imports.hpp"

#include <clang/AST/Decl.h>
#include <llvm/IR/IRBuilder.h>

#include "runtime/base/library_names.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

constexpr const char* see_status = "cubinet_see_status";

enum ImportField : std::uint8_t { name_field, function_field, end_call_field };

bool is_cubinets(llvm::StringRef name) {
  return (name.starts_with("cubinet_") && name != "cubinet_raise") || is_answered(name);
}

/// A failed launch raises unless host code uses its status. The optimiser drops this call if not.
void watch_the_status(llvm::Function& launch) {
  llvm::Type* status = launch.getReturnType();
  for (llvm::User* user : llvm::make_early_inc_range(launch.users())) {
    auto* call = llvm::dyn_cast<llvm::CallBase>(user);
    if (call == nullptr || call->getCalledFunction() != &launch || call->use_empty()) continue;
    const auto after = call->getInsertionPointAfterDef();
    if (!after) continue;
    llvm::IRBuilder<> builder((*after)->getParent(), *after);
    builder.SetCurrentDebugLocation(call->getDebugLoc());
    llvm::CallInst* seen = builder.CreateCall(
        launch.getParent()->getOrInsertFunction(see_status, status, status), call);
    seen->setDoesNotAccessMemory();
    seen->setDoesNotThrow();
    seen->addFnAttr(llvm::Attribute::WillReturn);
    seen->setIsNoInline();
    call->replaceUsesWithIf(seen, [&](const llvm::Use& use) { return use.getUser() != seen; });
  }
}

/// Under g++, host code and torch share the number of OpenMP's threads. Here each has its own
/// OpenMP, so the runtime passes on any change of torch's before that number matters.
void follow_torchs_threads(llvm::Function& function) {
  for (llvm::User* user : function.users()) {
    auto* call = llvm::dyn_cast<llvm::CallBase>(user);
    if (call == nullptr) continue;
    llvm::IRBuilder<> builder(call);
    builder.CreateCall(
        function.getParent()->getOrInsertFunction("cubinet_follow_threads", builder.getVoidTy()));
  }
}

/// A struct that is passed by value may become several arguments, so this counts from the end.
std::optional<std::size_t> stream_argument(const llvm::Function& function,
                                           const clang::Decl* declaration) {
  const auto* declared = llvm::dyn_cast_or_null<clang::FunctionDecl>(declaration);
  std::size_t index = function.arg_size();
  if (declared == nullptr) return std::nullopt;
  const bool is_one_for_one = declared->getNumParams() == index;
  for (const clang::ParmVarDecl* parameter : llvm::reverse(declared->parameters())) {
    const clang::QualType type = parameter->getType();
    if (index-- == 0 || (type->isRecordType() && !is_one_for_one)) break;
    const auto* pointee = type->isPointerType() ? type->getPointeeType()->getAsTagDecl() : nullptr;
    if (pointee != nullptr && pointee->getName() == "CUstream_st") return index;
  }
  return std::nullopt;
}

class Thunk {
 public:
  Thunk(llvm::Function& function, llvm::Constant* import)
      : function_(function),
        import_(import),
        builder_(llvm::BasicBlock::Create(function.getContext(), "", &function)),
        arguments_(llvm::make_pointer_range(function.args())) {
    function.setUWTableKind(llvm::UWTableKind::Async);
    function.setDLLStorageClass(llvm::GlobalValue::DefaultStorageClass);
    function.setDSOLocal(true);
    function.setSubprogram(nullptr);
  }

  void call_cubinet() {
    function_.setLinkage(llvm::GlobalValue::InternalLinkage);
    arguments_.insert(arguments_.begin(), import_);
    finish(call(function_.getReturnType(), field(function_field), arguments_));
  }

  /// The user's own function of that name, in any file, takes its place.
  void call_nvidias(std::optional<std::size_t> stream_index) {
    function_.setLinkage(llvm::GlobalValue::WeakAnyLinkage);
    function_.setVisibility(llvm::GlobalValue::HiddenVisibility);
    llvm::PointerType* pointer = builder_.getPtrTy();
    llvm::Value* none = llvm::ConstantPointerNull::get(pointer);
    llvm::Value* state = builder_.CreateAlloca(pointer);
    llvm::Value* stream = stream_index ? builder_.CreateAlloca(pointer) : none;
    if (stream_index) builder_.CreateStore(arguments_[*stream_index], stream);
    const bool has_first = !arguments_.empty() && arguments_[0]->getType() == pointer;
    llvm::Value* real = call(pointer, field(function_field),
                             {import_, stream, has_first ? arguments_[0] : none, state});
    if (stream_index) arguments_[*stream_index] = builder_.CreateLoad(pointer, stream);

    llvm::CallInst* result = builder_.CreateCall(function_.getFunctionType(), real, arguments_);
    result->setAttributes(function_.getAttributes().removeFnAttributes(function_.getContext()));
    llvm::Value* status = builder_.getInt32(0);
    if (result->getType() == status->getType()) status = result;
    call(builder_.getVoidTy(), field(end_call_field),
         {builder_.CreateLoad(pointer, state), status});
    finish(result);
  }

 private:
  llvm::Value* field(ImportField index) {
    return builder_.CreateLoad(builder_.getPtrTy(),
                               builder_.CreateConstGEP1_32(builder_.getPtrTy(), import_, index));
  }

  llvm::Value* call(llvm::Type* result, llvm::Value* callee, llvm::ArrayRef<llvm::Value*> given) {
    llvm::SmallVector<llvm::Type*> types;
    for (const llvm::Value* each : given) types.push_back(each->getType());
    return builder_.CreateCall(llvm::FunctionType::get(result, types, false), callee, given);
  }

  void finish(llvm::Value* result) {
    result->getType()->isVoidTy() ? builder_.CreateRetVoid() : builder_.CreateRet(result);
  }

  llvm::Function& function_;
  llvm::Constant* import_;
  llvm::IRBuilder<> builder_;
  llvm::SmallVector<llvm::Value*> arguments_;
};

}  // namespace

llvm::Constant* text_in(llvm::Module& module, llvm::StringRef text) {
  return llvm::IRBuilder<>(module.getContext()).CreateGlobalString(text, "", 0, &module);
}

llvm::GlobalVariable* route_imports(clang::CodeGenerator& generator, ClangReport& report) {
  llvm::Module& module = *generator.GetModule();
  for (llvm::Function& function : module) {
    const llvm::StringRef name = function.getName();
    if (name.starts_with("cudaLaunch") && is_answered(name)) watch_the_status(function);
    if (is_one_of(name, {"__kmpc_fork_call", "omp_set_num_threads", "omp_get_max_threads"}))
      follow_torchs_threads(function);
  }
  std::vector<llvm::Function*> imported;
  for (llvm::Function& function : module) {
    const llvm::StringRef name = function.getName();
    if (!function.isDeclaration() || function.use_empty()) continue;
    report.uses_openmp |= name.starts_with("__kmpc_") || name.starts_with("omp_");
    report.starts_threads |= name.starts_with("__kmpc_fork") || name.contains("_M_start_thread") ||
                             is_one_of(name, {"pthread_create", "thrd_create", "CreateThread",
                                              "_beginthread", "_beginthreadex"});
    if (!function.isVarArg() && (is_cubinets(name) || library_of_function(name) != nullptr))
      imported.push_back(&function);
  }

  llvm::PointerType* pointer = llvm::PointerType::getUnqual(module.getContext());
  llvm::StructType* record = llvm::StructType::get(pointer, pointer, pointer, pointer);
  llvm::ArrayType* type = llvm::ArrayType::get(record, imported.size());
  auto* table = new llvm::GlobalVariable(module, type, false, llvm::GlobalValue::InternalLinkage,
                                         nullptr, "cubinet.imports");
  llvm::IRBuilder<> constants(module.getContext());
  llvm::Constant* none = llvm::ConstantPointerNull::get(pointer);
  std::vector<llvm::Constant*> rows;
  for (llvm::Function* function : imported) {
    const llvm::StringRef name = function->getName();
    Thunk thunk(*function, llvm::ConstantExpr::getGetElementPtr(record, table,
                                                                constants.getInt64(rows.size())));
    if (is_cubinets(name)) {
      thunk.call_cubinet();
    } else {
      thunk.call_nvidias(stream_argument(*function, generator.GetDeclForMangledName(name)));
    }
    rows.push_back(llvm::ConstantStruct::get(record, text_in(module, name), none, none, none));
    report.imports.emplace_back(name);
  }
  table->setInitializer(llvm::ConstantArray::get(type, rows));
  return table;
}

}  // namespace cubinet::detail
