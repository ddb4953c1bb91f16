#include "model/capture/Listing.h"

#include "model/capture/Counting.h"
#include "model/capture/Spelling.h"
#include "model/dialect/common/Foreign.h"
#include "model/wire/Describe.h"

#include "mlir/IR/AsmState.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace irscope {
namespace {

DictionaryAttr withoutBookkeeping(DictionaryAttr attributes) {
  if (!attributes || llvm::none_of(attributes, isBookkeeping))
    return attributes;
  SmallVector<NamedAttribute> shown;
  llvm::copy_if(attributes, std::back_inserter(shown),
                std::not_fn(isBookkeeping));
  return DictionaryAttr::getWithSorted(attributes.getContext(), shown);
}

void hideBookkeeping(Operation *root) {
  root->walk([](Operation *op) {
    op->setDiscardableAttrs(
        withoutBookkeeping(op->getDiscardableAttrDictionary()));
    if (auto function = dyn_cast<FunctionOpInterface>(op))
      for (unsigned i = 0; i < function.getNumArguments(); ++i)
        function.setArgAttrs(i, withoutBookkeeping(function.getArgAttrDict(i)));
  });
}

/// The line of each op, from 0.
using Lines = DenseMap<Operation *, size_t>;

Lines print(Operation *function, std::string &text) {
  IRMapping clones;
  OwningOpRef<Operation *> shown = function->clone(clones);
  hideBookkeeping(*shown);
  AsmState::LocationMap places;
  AsmState state(*shown, briefFlags(invalidOpsIn(function).empty()), &places);
  llvm::raw_string_ostream out(text);
  shown->print(out, state);
  Lines lines;
  for (auto [op, clone] : clones.getOperationMap())
    if (auto place = places.find(clone); place != places.end())
      lines[op] = place->second.first - 1;
  return lines;
}

/// Lists a view-only state in the words of the text that it was read from.
struct Quoter {
  std::string &text;
  Lines lines = Lines();
  size_t count = 0;

  void quote(Operation *op, size_t indent) {
    auto parts = op->getAttrOfType<ArrayAttr>(kSpelling);
    // The module around the file, and what a parser added, were not written.
    if (!parts) {
      for (Region &region : op->getRegions())
        if (isa<ModuleOp>(op))
          quote(region, indent);
      return;
    }
    for (Attribute part : parts)
      if (auto piece = dyn_cast<StringAttr>(part))
        add(op, piece, indent);
      else if (auto number = dyn_cast<IntegerAttr>(part);
               number && number.getValue().ult(op->getNumRegions()))
        quote(op->getRegion(number.getValue().getZExtValue()), indent + 2);
  }

  void quote(Region &region, size_t indent) {
    for (Operation &inner : region.getOps())
      quote(&inner, indent);
  }

  void add(Operation *op, StringRef piece, size_t indent) {
    if (piece.starts_with("^"))
      indent -= std::min<size_t>(indent, 2);
    else
      lines.try_emplace(op, count);
    for (StringRef line : llvm::split(piece, '\n')) {
      text.append(indent, ' ').append(line) += '\n';
      ++count;
    }
  }
};

Lines quote(Operation *function, std::string &text) {
  Quoter quoter{text};
  quoter.quote(function, 0);
  return std::move(quoter.lines);
}

} // namespace

std::string listBriefly(Operation *op) {
  OwningOpRef<Operation *> shown = op->clone();
  hideBookkeeping(*shown);
  std::string text;
  llvm::raw_string_ostream out(text);
  shown->print(out, briefFlags(invalidOpsIn(op).empty()));
  return text;
}

wire::TextT listGraph(const Capture &capture, uint64_t graphId) {
  const wire::SnapshotT &snapshot = capture.snapshot;
  wire::TextT listing;
  int graph = wire::findGraph(snapshot, graphId);
  if (graph < 0)
    return listing;
  Operation *function = capture.graphs[graph]->getParentOp();
  while (!isFunctionOrModule(function))
    function = function->getParentOp();

  Lines places = (isViewOnly(function) ? quote : print)(function, listing.text);
  size_t lines = llvm::count(listing.text, '\n') + 1;
  listing.lineOps.assign(lines, -1);
  listing.lineValues.assign(lines, -1);
  auto tie = [&](std::vector<int> &column, Operation *op, int index) {
    if (auto place = places.find(op);
        place != places.end() && place->second < lines)
      column[place->second] = index;
  };
  DenseMap<uint32_t, std::vector<Operation *>> exits;
  auto exitOf = [&](const wire::OpT &output) {
    auto [ofGraph, isNew] = exits.try_emplace(output.graph);
    if (isNew)
      for (Block &block : *capture.graphs[output.graph])
        ofGraph->second.push_back(block.empty() ? nullptr : &block.back());
    return ofGraph->second[output.block];
  };
  for (int index = 0; index < capture.ops.size(); ++index) {
    const wire::OpT &op = *snapshot.ops[index];
    if (capture.ops[index])
      tie(listing.lineOps, capture.ops[index], index);
    else if (kindOf(snapshot, op).family == wire::Family::Output)
      tie(listing.lineOps, exitOf(op), index);
  }
  for (int index = 0; index < capture.values.size(); ++index)
    if (snapshot.values[index]->kind == wire::ValueKind::Constant)
      tie(listing.lineValues, capture.values[index].getDefiningOp(), index);
  return listing;
}

} // namespace irscope
