#include "runtime/clang/throwing_destructors.hpp"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <llvm/Support/SaveAndRestore.h>

#include "runtime/clang/file_system.hpp"

namespace cubinet::detail {
namespace {

using namespace clang;

const CXXDestructorDecl* destructor_of(QualType type) {
  const CXXRecordDecl* record =
      type.isNull() ? nullptr : type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  const bool has_one = record != nullptr && record->hasDefinition() && !record->isDependentType() &&
                       !record->hasTrivialDestructor();
  return has_one ? record->getDestructor() : nullptr;
}

bool may_throw_as_it_ends(QualType type) {
  const CXXDestructorDecl* destructor = destructor_of(type);
  if (destructor == nullptr) return false;
  const auto* prototype = destructor->getType()->castAs<FunctionProtoType>();
  return !isUnresolvedExceptionSpec(prototype->getExceptionSpecType()) && !prototype->isNothrow();
}

/// The class of such a temporary in an initialiser, other than the object that it makes.
// NOLINTNEXTLINE(misc-no-recursion)
QualType throwing_temporary_in(const Stmt* part) {
  if (part == nullptr || isa<LambdaExpr>(part)) return {};
  if (const auto* given = dyn_cast<CXXDefaultArgExpr>(part))
    return throwing_temporary_in(given->getExpr());
  const auto* made = dyn_cast<MaterializeTemporaryExpr>(part);
  if (made != nullptr && made->getStorageDuration() == SD_FullExpression &&
      may_throw_as_it_ends(made->getType()))
    return made->getType();
  const auto* call = dyn_cast<CallExpr>(part);
  const auto* construction = dyn_cast<CXXConstructExpr>(part);
  const auto* comma = dyn_cast<BinaryOperator>(part);
  for (const Stmt* child : part->children()) {
    const auto* value = dyn_cast_or_null<Expr>(child);
    const bool ends_with_it = call != nullptr || construction != nullptr ||
                              (comma != nullptr && child == comma->getLHS());
    if (ends_with_it && value != nullptr && value->isPRValue() &&
        may_throw_as_it_ends(value->getType()))
      return value->getType();
    if (const QualType found = throwing_temporary_in(child); !found.isNull()) return found;
  }
  return {};
}

class LostObjects final : public DynamicRecursiveASTVisitor {
 public:
  explicit LostObjects(ASTContext& tree) : tree_(tree) { ShouldVisitTemplateInstantiations = true; }

  bool TraverseDecl(Decl* declaration) override {
    if (declaration == nullptr ||
        !users_file(file_at(tree_.getSourceManager(), declaration->getLocation())))
      return true;
    if (!isa<FunctionDecl>(declaration))
      return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
    const llvm::SaveAndRestore outer(live_, QualType());
    return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }
  bool TraverseLambdaExpr(LambdaExpr* lambda) override {
    const llvm::SaveAndRestore outer(live_, QualType());
    return DynamicRecursiveASTVisitor::TraverseLambdaExpr(lambda);
  }
  bool TraverseCompoundStmt(CompoundStmt* block) override {
    const llvm::SaveAndRestore outer(live_);
    return DynamicRecursiveASTVisitor::TraverseCompoundStmt(block);
  }

  bool VisitVarDecl(VarDecl* variable) override {
    if (isa<ParmVarDecl>(variable) || !variable->hasLocalStorage()) return true;
    const Expr* value = variable->getInit();
    // A reference may keep a temporary alive.
    const bool is_reference = variable->getType()->isReferenceType();
    const auto* kept = is_reference && value != nullptr ? value->IgnoreImplicit() : nullptr;
    const QualType type =
        kept != nullptr && kept->isPRValue() ? kept->getType() : variable->getType();
    check(type, throwing_temporary_in(value), variable->getLocation());
    if (may_throw_as_it_ends(type) && !variable->isNRVOVariable()) live_ = type;
    return true;
  }
  bool VisitReturnStmt(ReturnStmt* statement) override {
    const Expr* value = statement->getRetValue();
    if (value != nullptr && value->isPRValue()) {
      check(value->getType(), live_.isNull() ? throwing_temporary_in(value) : live_,
            statement->getReturnLoc());
    }
    return true;
  }
  bool TraverseConstructorInitializer(CXXCtorInitializer* part) override {
    check(part->getInit()->getType(), throwing_temporary_in(part->getInit()),
          part->getSourceLocation());
    return DynamicRecursiveASTVisitor::TraverseConstructorInitializer(part);
  }

 private:
  void check(QualType made, QualType throwing, SourceLocation place) {
    if (throwing.isNull() || destructor_of(made) == nullptr) return;
    DiagnosticsEngine& engine = tree_.getDiagnostics();
    engine.Report(place,
                  engine.getCustomDiagID(
                      DiagnosticsEngine::Error,
                      "cubinet does not support a destructor that may throw here: if that of "
                      "%0 did, this %1 would never be destroyed. Remove its noexcept(false), "
                      "or end that object's life in a statement of its own"))
        << throwing << made;
  }

  ASTContext& tree_;
  QualType live_;  ///< the class of a local variable whose destructor may throw
};

}  // namespace

void refuse_lost_objects(ASTContext& tree) {
  LostObjects search(tree);
  for (Decl* each : tree.getTranslationUnitDecl()->noload_decls()) search.TraverseDecl(each);
}

}  // namespace cubinet::detail
