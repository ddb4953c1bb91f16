#include "model/dialect/common/Foreign.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace irscope {
namespace {

bool isForeign(Operation *op) { return !op->getDialect(); }

} // namespace

bool isViewOnly(Operation *root) {
  return root
      ->walk<WalkOrder::PreOrder>([](Operation *op) {
        return op->getDiscardableAttr(kSpelling) ? WalkResult::interrupt()
                                                 : WalkResult::advance();
      })
      .wasInterrupted();
}

bool isNameOfConstant(StringRef opName) {
  return llvm::any_of(llvm::split(opName.split('.').second, '.'),
                      [](StringRef part) {
                        return part.equals_insensitive("constant") ||
                               part == "const" || part == "literal";
                      });
}

bool isNameOfExit(StringRef opName) {
  std::string verb = opName.substr(opName.rfind('.') + 1).lower();
  return StringRef(verb).contains("return") ||
         StringRef(verb).contains("yield") ||
         llvm::is_contained(
             {"output", "result", "condition", "terminator", "unreachable"},
             verb);
}

bool isForeignConstant(Operation *op) {
  return isForeign(op) && !op->getNumRegions() &&
         isNameOfConstant(op->getName().getStringRef());
}

bool isForeignExit(Operation *op) {
  return isForeign(op) && !op->getNextNode() && !op->getNumResults() &&
         !op->getNumRegions() && !op->getNumSuccessors() &&
         isNameOfExit(op->getName().getStringRef());
}

bool isForeignFunctionOrModule(Operation *op) {
  if (!isForeign(op) || op->getNumRegions() != 1 || op->getNumOperands() ||
      op->getNumResults())
    return false;
  // Within a function it is a step of that, even if it has a name.
  Operation *parent = op->getParentOp();
  if (parent && !isa<ModuleOp>(parent) &&
      (!isForeign(parent) || op->getBlock()->getNumArguments()))
    return false;
  return symbolNameOf(op) ||
         llvm::any_of(op->getRegion(0).getOps(), [](Operation &inner) {
           return inner.getNumRegions() && symbolNameOf(&inner);
         });
}

DictionaryAttr allAttributes(Operation *op) {
  auto properties = dyn_cast_if_present<DictionaryAttr>(
      op->isRegistered() ? nullptr : op->getPropertiesAsAttribute());
  if (!properties)
    return op->getAttrDictionary();
  NamedAttrList all(op->getAttrDictionary());
  for (NamedAttribute named : properties)
    all.set(named.getName(), named.getValue());
  return all.getDictionary(op->getContext());
}

StringAttr symbolNameOf(Operation *op) {
  return op->isRegistered() ? op->getAttrOfType<StringAttr>("sym_name")
                            : allAttributes(op).getAs<StringAttr>("sym_name");
}

} // namespace irscope
