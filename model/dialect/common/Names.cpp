#include "model/dialect/common/Names.h"

#include "model/dialect/common/Entry.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace irscope {
namespace {

void collectNames(Location loc, SmallVectorImpl<StringRef> &names) {
  if (auto named = dyn_cast<NameLoc>(loc)) {
    StringRef name = named.getName();
    if (!name.empty())
      names.push_back(name);
  } else if (auto call = dyn_cast<CallSiteLoc>(loc)) {
    collectNames(call.getCallee(), names);
  } else if (auto fused = dyn_cast<FusedLoc>(loc)) {
    for (Location part : fused.getLocations()) {
      // TensorFlow puts the op's type, as "Conv2D:", before its name.
      auto type = dyn_cast<NameLoc>(part);
      if (!type || !type.getName().strref().ends_with(":"))
        collectNames(part, names);
    }
  }
}

std::string nameOf(Location loc) {
  SmallVector<StringRef> names;
  collectNames(loc, names);
  return llvm::join(names, ";");
}

/// One name of the comma-separated list `key` in tf.entry_function.
StringRef entryName(Operation *function, StringRef key, unsigned index) {
  auto entry = function->getAttrOfType<DictionaryAttr>(kEntryFunction);
  auto list = entry ? entry.getAs<StringAttr>(key) : nullptr;
  StringRef rest = list ? list.getValue() : "";
  // Of thousands of names, most are passed in blocks, which vectorizes.
  for (constexpr size_t kBlock = 128; index > kBlock && rest.size() > kBlock;
       rest = rest.drop_front(kBlock)) {
    uint8_t commas = 0;
    for (char letter : rest.take_front(kBlock))
      commas += letter == ',';
    index -= commas;
  }
  for (; index > 0 && !rest.empty(); --index)
    rest = rest.split(',').second;
  return rest.split(',').first.trim();
}

/// Whether `op` has a part of its location for each result.
FusedLoc partPerResult(Operation *op) {
  auto fused = dyn_cast<FusedLoc>(op->getLoc());
  if (!fused || fused.getLocations().size() != op->getNumResults())
    return {};
  auto first = dyn_cast<NameLoc>(fused.getLocations().front());
  return first && first.getName().strref().ends_with(":") ? nullptr : fused;
}

} // namespace

std::string tensorName(Value value) {
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    Block *block = argument.getOwner();
    if (Operation *owner = block->getParentOp(); owner && block->isEntryBlock())
      if (StringRef name = entryName(owner, "inputs", argument.getArgNumber());
          !name.empty())
        return name.str();
    return nameOf(argument.getLoc());
  }

  auto result = cast<OpResult>(value);
  unsigned index = result.getResultNumber();
  if (FusedLoc parts = partPerResult(result.getOwner()))
    return nameOf(parts.getLocations()[index]);
  std::string name = nameOf(result.getLoc());
  return index == 0 || name.empty() ? name : name + ":" + llvm::utostr(index);
}

std::string outputName(Operation *function, unsigned index) {
  return entryName(function, "outputs", index).str();
}

Location locationOfNames(MLIRContext *context, ArrayRef<StringRef> names) {
  if (llvm::all_of(names, [](StringRef name) { return name.empty(); }))
    return UnknownLoc::get(context);
  auto named = [&](const Twine &name) {
    return StringAttr::get(context, name);
  };
  if (names.size() == 1)
    return NameLoc::get(named(names.front()));

  SmallVector<Location> parts;
  llvm::SmallDenseSet<StringRef> seen;
  for (auto [index, name] : llvm::enumerate(names)) {
    // A FusedLoc drops repeated parts, so these are told apart.
    parts.push_back(
        seen.insert(name).second
            ? NameLoc::get(named(name))
            : NameLoc::get(named(name), NameLoc::get(named(Twine(index)))));
  }
  return FusedLoc::get(context, parts);
}

std::string mention(Operation *op) {
  std::string label = labelOf(op);
  return label.empty() ? "the " + titleOf(op) : label;
}

} // namespace irscope
