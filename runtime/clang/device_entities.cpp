#include "runtime/clang/device_entities.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Mangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>

#include "runtime/clang/kernel_names.hpp"

namespace cubinet::detail {
namespace {

using namespace clang;

bool is_on_the_device(const VarDecl& variable) {
  const auto* constant = variable.getAttr<CUDAConstantAttr>();
  return !variable.isLocalVarDecl() &&
         (variable.hasAttr<CUDADeviceAttr>() || (constant != nullptr && !constant->isImplicit()));
}

// NOLINTNEXTLINE(misc-no-recursion)
bool holds_a_pointer(const Type& type) {
  const Type* element = type.getBaseElementTypeUnsafe();
  const CXXRecordDecl* record = element->getAsCXXRecordDecl();
  if (record == nullptr) return !element->isArithmeticType() && !element->isEnumeralType();
  for (const CXXBaseSpecifier& base : record->bases()) {
    if (holds_a_pointer(*base.getType())) return true;
  }
  for (const FieldDecl* field : record->fields()) {
    if (holds_a_pointer(*field->getType())) return true;
  }
  return record->isDynamicClass();
}

std::string symbol_of(GlobalDecl entity) {
  const auto* named = cast<NamedDecl>(entity.getDecl());
  const std::unique_ptr<MangleContext> mangler(named->getASTContext().createMangleContext());
  std::string symbol;
  llvm::raw_string_ostream stream(symbol);
  if (!mangler->shouldMangleDeclName(named)) return named->getNameAsString();
  mangler->mangleName(entity, stream);
  return symbol;
}

/// A launcher only lists its arguments' addresses, and a file may have thousands.
void spare_the_optimiser(llvm::Function& launcher) {
  using llvm::Attribute;
  for (const auto kind : {Attribute::AlwaysInline, Attribute::MinSize, Attribute::OptimizeForSize})
    launcher.removeFnAttr(kind);
  launcher.addFnAttr(Attribute::NoInline);
  launcher.addFnAttr(Attribute::OptimizeNone);
  llvm::stripDebugInfo(launcher);
}

}  // namespace

void name_launchers_as_kernels(CodeGenerator& generator) {
  for (llvm::Function& launcher : *generator.GetModule()) {
    const auto* kernel =
        dyn_cast_or_null<FunctionDecl>(generator.GetDeclForMangledName(launcher.getName()));
    if (kernel != nullptr && kernel->hasAttr<CUDAGlobalAttr>())
      launcher.setName(symbol_of({kernel, KernelReferenceKind::Kernel}));
  }
}

// NOLINTNEXTLINE(misc-no-recursion)
void DeviceEntities::prepare_variables(const DeclContext& scope, ClangReport& report) {
  for (Decl* each : scope.noload_decls()) {
    if (isa<NamespaceDecl, LinkageSpecDecl>(each))
      prepare_variables(*cast<DeclContext>(each), report);
    auto* variable = dyn_cast<VarDecl>(each);
    if (variable == nullptr || !is_on_the_device(*variable)) continue;
    const ASTContext& context = variable->getASTContext();
    if (context.getSourceManager().isInSystemHeader(variable->getLocation())) continue;
    report.has_mutable_device_variables |= !variable->getType().isConstant(context);
    // Under nvcc the host's copy has the initial value too, where Clang would leave it undefined.
    if (variable->isTemplated() || !variable->hasInit() || !variable->hasConstantInitialization() ||
        holds_a_pointer(*variable->getType()))
      continue;
    for (VarDecl* declared : variable->redecls()) {
      declared->dropAttr<CUDADeviceAttr>();
      declared->dropAttr<CUDAConstantAttr>();
      unmarked_.insert(declared);
    }
  }
}

std::vector<HostSide> DeviceEntities::list(CodeGenerator& generator, bool is_relocatable,
                                           ClangReport& report) const {
  std::vector<HostSide> found;
  const auto add = [&](DeviceEntity entity, llvm::GlobalObject& object) {
    object.setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::None);
    found.push_back({entity.symbol, &object});
    report.entities.push_back(std::move(entity));
  };
  const auto make_private = [](llvm::GlobalObject& object) {
    object.setComdat(nullptr);
    object.setDLLStorageClass(llvm::GlobalValue::DefaultStorageClass);
    object.setLinkage(llvm::GlobalValue::InternalLinkage);
  };

  for (llvm::Function& launcher : *generator.GetModule()) {
    const auto* kernel =
        dyn_cast_or_null<FunctionDecl>(generator.GetDeclForMangledName(launcher.getName()));
    if (kernel == nullptr || !kernel->hasAttr<CUDAGlobalAttr>() || launcher.isDeclaration())
      continue;
    // As under nvcc, each file launches its own instance of a template.
    if (launcher.hasLinkOnceLinkage()) make_private(launcher);
    spare_the_optimiser(launcher);
    DeviceEntity entity{symbol_of({kernel, KernelReferenceKind::Kernel}), kernel->getNameAsString(),
                        expression_for(*kernel)};
    for (const ParmVarDecl* parameter : kernel->parameters()) {
      const TypeInfoChars layout = kernel->getASTContext().getTypeInfoInChars(parameter->getType());
      entity.parameter_sizes.push_back(layout.Width.getQuantity());
      entity.alignment = std::max<std::size_t>(entity.alignment, layout.Align.getQuantity());
    }
    add(std::move(entity), launcher);
  }

  for (llvm::GlobalVariable& copy : generator.GetModule()->globals()) {
    const auto* variable =
        dyn_cast_or_null<VarDecl>(generator.GetDeclForMangledName(copy.getName()));
    if (variable == nullptr || !(is_on_the_device(*variable) || unmarked_.contains(variable)))
      continue;
    const bool is_extern = copy.isDeclaration();
    if (is_extern && is_relocatable) continue;
    if (is_extern || isa<llvm::UndefValue>(copy.getInitializer()))
      copy.setInitializer(llvm::Constant::getNullValue(copy.getValueType()));
    // Without -rdc, nvcc makes an extern one private too, and the runtime's calls cannot find it.
    if (!is_relocatable) make_private(copy);
    if (is_extern || (copy.use_empty() && copy.hasLocalLinkage())) continue;
    add({symbol_of(variable), variable->getNameAsString(), expression_for(*variable), false}, copy);
  }
  return found;
}

}  // namespace cubinet::detail
