#include "runtime/clang/file_record.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "runtime/clang/imports.hpp"
#include "runtime/stand_ins/library_abi.h"

namespace cubinet::detail {
namespace {

using Rows = std::vector<llvm::Constant*>;

llvm::Constant* number_in(llvm::Module& module, std::uint64_t value) {
  return llvm::ConstantInt::get(llvm::Type::getInt64Ty(module.getContext()), value);
}

llvm::GlobalVariable* constant_in(llvm::Module& module, const Rows& parts) {
  llvm::Constant* value = llvm::ConstantStruct::getAnon(module.getContext(), parts);
  return new llvm::GlobalVariable(module, value->getType(), true, llvm::GlobalValue::PrivateLinkage,
                                  value);
}

Rows take_starts(llvm::Module& module, Job::Host host) {
  Rows starts;
  const auto add = [&](llvm::Function& function, std::uint64_t priority) {
    // One that initialises an inline variable has a guard, so each file may keep its own.
    function.setComdat(nullptr);
    starts.push_back(llvm::ConstantStruct::getAnon({&function, number_in(module, priority)}));
  };
  if (llvm::GlobalVariable* list = module.getNamedGlobal("llvm.global_ctors")) {
    for (const llvm::Use& use : list->getInitializer()->operands()) {
      const auto* entry = llvm::cast<llvm::ConstantStruct>(use.get());
      add(*llvm::cast<llvm::Function>(entry->getOperand(1)),
          llvm::cast<llvm::ConstantInt>(entry->getOperand(0))->getZExtValue());
    }
    list->eraseFromParent();
  }
  if (host != Job::Host::stand_ins) return starts;  // Python itself calls `PyInit_`
  for (llvm::Function& function : module) {
    const llvm::StringRef name = function.getName();
    if (function.isDeclaration() ||
        !(name.contains("cubinet_entry_") || name.starts_with("PyInit_")))
      continue;
    function.setDLLStorageClass(llvm::GlobalValue::DefaultStorageClass);
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
    add(function, cubinet_abi::priority_of_bindings);
  }
  return starts;
}

}  // namespace

void add_file_record(llvm::Module& module, Job::Host host, llvm::GlobalVariable& imports,
                     const std::vector<HostSide>& entities) {
  Rows kernels;
  Rows variables;
  for (const auto& [symbol, object] : entities) {
    const bool is_kernel = llvm::isa<llvm::Function>(object);
    const std::uint64_t size =
        is_kernel ? 0
                  : module.getDataLayout().getTypeAllocSize(object->getValueType()).getFixedValue();
    (is_kernel ? kernels : variables)
        .push_back(llvm::ConstantStruct::getAnon(
            {text_in(module, symbol), object, number_in(module, size)}));
  }
  Rows fields{&imports, number_in(module, imports.getValueType()->getArrayNumElements())};
  for (const Rows& rows : {kernels, variables, take_starts(module, host)})
    fields.insert(fields.end(), {constant_in(module, rows), number_in(module, rows.size())});
  llvm::GlobalVariable* record = constant_in(module, fields);
  record->setName("cubinet.file");  // what is listed as used must have one
  record->setConstant(false);
  record->setSection(module.getTargetTriple().isOSWindows() ? ".cubinet$m" : "cubinet_files");
  record->setAlignment(llvm::Align(alignof(cubinet_abi::FileRecord)));
  llvm::appendToUsed(module, record);
}

}  // namespace cubinet::detail
