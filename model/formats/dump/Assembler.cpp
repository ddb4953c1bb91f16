#include "model/formats/dump/Assembler.h"

#include "model/dialect/common/Foreign.h"
#include "model/formats/Limits.h"
#include "model/formats/MlirText.h"
#include "model/formats/Soundness.h"

#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace irscope::dump {
namespace {

constexpr StringLiteral kPrintPrefix = "<print>";

Head headOf(Operation *op) {
  StringAttr symbol = symbolNameOf(op);
  return {op->getName().getStringRef().str(), symbol ? symbol.str() : ""};
}

SmallVector<Operation *> opsLike(const Head &head, ModuleOp module) {
  SmallVector<Operation *> found;
  module->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op != module && op->getName().getStringRef() == head.kind &&
        headOf(op) == head)
      found.push_back(op);
    return isa<FunctionOpInterface>(op) ? WalkResult::skip()
                                        : WalkResult::advance();
  });
  return found;
}

/// Puts `op` in its namesake's place, or else last.
LogicalResult splice(Operation *op, ModuleOp into) {
  SmallVector<Operation *> namesakes = opsLike(headOf(op), into);
  if (namesakes.size() > 1)
    return emitError(op->getLoc())
           << "the module has several ops that this may be; print with "
              "-mlir-print-ir-module-scope";
  // Nothing is verified yet, and what is around the op is about to go.
  SetVector<Value> captured;
  getUsedValuesDefinedAbove(op->getRegions(), captured);
  if (op->getNumResults() || op->getNumOperands() || op->getNumSuccessors() ||
      !captured.empty() || (!namesakes.empty() && !namesakes[0]->use_empty()))
    return emitError(op->getLoc()) << "this op cannot stand on its own";
  if (op->getBlock())
    op->remove();
  if (namesakes.empty()) {
    into.push_back(op);
  } else {
    OpBuilder(namesakes[0]).insert(op);
    namesakes[0]->erase();
  }
  return success();
}

} // namespace

Assembler::Assembler(const Dump &dump, MLIRContext &context)
    : m_dump(dump), m_context(context) {
  for (size_t print = 0; print < dump.prints.size(); ++print)
    m_printNames.push_back((kPrintPrefix + Twine(print)).str());
}

const Print *Assembler::printNamed(StringRef name) const {
  size_t print = 0;
  return name.consume_front(kPrintPrefix) && !name.getAsInteger(10, print) &&
                 print < m_dump.prints.size()
             ? &m_dump.prints[print]
             : nullptr;
}

Assembler::Resource &Assembler::resourceNamed(StringRef name) {
  if (auto found = m_resources.find(name); found != m_resources.end())
    return found->second;
  auto &manager = DenseResourceElementsHandle::getManagerInterface(&m_context);
  return m_resources.try_emplace(name, Resource{manager.insert(name)})
      .first->second;
}

/// Each parse declares resources of its own, which would all differ.
void Assembler::shareResources(Operation *op) {
  auto shared = [&](DictionaryAttr attributes) {
    NamedAttrList all(attributes);
    for (NamedAttribute named : attributes)
      if (auto data = dyn_cast<DenseResourceElementsAttr>(named.getValue())) {
        StringRef name =
            data.getRawHandle().getKey().rsplit(kEndOfResourceName).first;
        all.set(named.getName(),
                DenseResourceElementsAttr::get(data.getType(),
                                               resourceNamed(name).handle));
      }
    return all.getDictionary(&m_context);
  };
  DictionaryAttr attributes = op->getAttrDictionary();
  if (DictionaryAttr now = shared(attributes); now != attributes)
    op->setAttrs(now);
  if (auto properties = dyn_cast_if_present<DictionaryAttr>(
          op->isRegistered() ? nullptr : op->getPropertiesAsAttribute()))
    (void)op->setPropertiesFromAttribute(shared(properties),
                                         [op] { return op->emitError(); });
}

OwningOpRef<ModuleOp> Assembler::parse(size_t index) {
  const Print &print = m_dump.prints[index];
  Location start = FileLineColLoc::get(&m_context, m_printNames[index], 1, 1);
  auto buffer = print.text.read();
  if (!buffer) {
    emitError(start, llvm::toString(buffer.takeError()));
    return {};
  }
  StringRef text = (*buffer)->getBuffer();
  Body body = bodyOf(text, print.stamp, Weights::SetAside);
  if (!body.isClosed) {
    emitError(start, print.head.kind.empty() ? "no IR was printed here"
                                             : "the IR here is cut short");
    return {};
  }
  for (const Weight &weight : body.weights)
    if (Resource &resource = resourceNamed(weight.name);
        !resource.handle.getBlob())
      resource.digits = print.text.of(weight.hexDigits, text);

  OwningOpRef<ModuleOp> module = readMlirText(*llvm::MemoryBuffer::getMemBuffer(
                                                  body.ir, m_printNames[index]),
                                              m_context, 0, Verify::Later)
                                     .module;
  if (!module || failed(checkLimits(*module)) ||
      failed(checkTypeNesting(*module)) || failed(checkSoundness(*module)))
    return {};
  if (StringRef(body.ir).contains("dense_resource<"))
    module->walk([this](Operation *op) { shareResources(op); });
  return module;
}

OwningOpRef<ModuleOp> Assembler::assemble(OwningOpRef<ModuleOp> module,
                                          ArrayRef<Piece> pieces) {
  for (const Piece &piece : pieces) {
    OwningOpRef<ModuleOp> parsed = parse(piece.print);
    if (!parsed)
      return {};
    const Head &head = m_dump.prints[piece.print].head;
    bool isOnly = !piece.only.kind.empty();
    if (piece.isWhole ||
        (!isOnly && head.isModule() && opsLike(head, *module).empty())) {
      module = std::move(parsed);
    } else if (!isOnly && head.isModule()) {
      if (failed(splice(*parsed, *module)))
        return {};
      parsed.release();
    } else {
      for (Operation *op :
           isOnly ? opsLike(piece.only, *parsed)
                  : SmallVector<Operation *>(
                        llvm::make_pointer_range(*parsed->getBody())))
        if (failed(splice(op, *module)))
          return {};
    }
  }
  return module;
}

llvm::Error Assembler::loadWeights(ModuleOp module) {
  std::vector<Resource *> wanted;
  auto want = [&](Attribute attributes) {
    if (auto all = dyn_cast_if_present<DictionaryAttr>(attributes))
      for (NamedAttribute named : all)
        if (auto data = dyn_cast<DenseResourceElementsAttr>(named.getValue()))
          wanted.push_back(&resourceNamed(data.getRawHandle().getKey()));
  };
  module.walk([&](Operation *op) {
    want(op->getRawDictionaryAttrs());
    want(op->getPropertiesAsAttribute());
  });
  for (Resource *resource : wanted) {
    if (!resource->digits)
      continue;
    auto digits = resource->digits->read();
    if (!digits)
      return digits.takeError();
    std::string bytes;
    if (!llvm::tryGetFromHex((*digits)->getBuffer(), bytes))
      return llvm::createStringError(
          "a constant's digits are not all hexadecimal");
    resource->handle.getResource()->setBlob(
        HeapAsmResourceBlob::allocateAndCopyWithAlign(
            {bytes.data(), bytes.size()}, alignof(std::max_align_t)));
    resource->digits.reset();
  }
  return llvm::Error::success();
}

} // namespace irscope::dump
