#include "model/dialect/common/Entry.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace irscope {

func::FuncOp entryFunction(ModuleOp module) {
  func::FuncOp marked;
  func::FuncOp firstPublic;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function.isExternal())
      continue;
    if (function.getName() == "main")
      return function;
    if (!marked && function->hasAttr(kEntryFunction))
      marked = function;
    if (!firstPublic && function.isPublic())
      firstPublic = function;
  }
  return marked ? marked : firstPublic;
}

SmallVector<StringRef> signatureKeys(func::FuncOp function) {
  SmallVector<StringRef> names;
  if (auto keys = function->getAttrOfType<ArrayAttr>(kExportedNames))
    for (Attribute key : keys)
      if (auto name = dyn_cast<StringAttr>(key))
        names.push_back(name);
  return names;
}

Operation *findSignature(ModuleOp module, StringRef name) {
  for (auto function : module.getOps<func::FuncOp>())
    if (llvm::is_contained(signatureKeys(function), name))
      return function;
  return module.lookupSymbol<FunctionOpInterface>(name);
}

func::FuncOp chosenFunction(ModuleOp module, StringRef name) {
  if (name.empty())
    return entryFunction(module);
  auto function = dyn_cast_or_null<func::FuncOp>(findSignature(module, name));
  return function && !function.isExternal() ? function : nullptr;
}

std::string noSuchSignature(ModuleOp module, StringRef name) {
  constexpr size_t kMostListed = 20;
  SmallVector<StringRef> known;
  for (auto function : module.getOps<func::FuncOp>())
    llvm::append_range(known, signatureKeys(function));
  std::string list =
      known.empty() ? "; its functions are " : "; its signatures are ";
  if (known.empty())
    for (auto function : module.getOps<FunctionOpInterface>())
      known.push_back(function.getName());
  list += llvm::join(ArrayRef(known).take_front(kMostListed), ", ") +
          (known.size() > kMostListed ? " and more" : "");
  return "it has no signature or function '" + name.str() + "'" +
         (known.empty() ? "" : list);
}

} // namespace irscope
