#include "model/dialect/common/Names.h"
#include "model/formats/graphdef/Messages.h"
#include "passes/fusion/Edits.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Passes.h"
#include "passes/quant/Scales.h"
#include "passes/quant/Stats.pb.h"
#include "passes/rewrite/Recorder.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Regex.h"

#include <cmath>

using namespace mlir;

namespace irscope {
namespace {

constexpr StringLiteral kImportRange = "import-range";

/// The converter takes the table from a flag, and not from a pass option.
llvm::cl::opt<std::string> &tableFlag() {
  static llvm::cl::opt<std::string> flag(
      "quant-test-stats", llvm::cl::desc("The ranges for quant-import-stats"));
  return flag;
}

struct Entry {
  /// The result that it is for; all of them if the op has no such result.
  unsigned port = UINT_MAX;
  std::vector<Range> ranges;
  int axis = -1;
};

class Table {
public:
  /// Throws Error.
  explicit Table(const stats::Table &message) {
    for (const stats::Entry &from : message.entries()) {
      bool isPattern = from.name().empty();
      StringRef whole = isPattern ? from.name_regex() : from.name();
      Entry entry;
      auto [name, port] = whole.rsplit(':');
      if (port.getAsInteger(10, entry.port))
        name = whole;
      for (const stats::Channel &channel : from.params()) {
        Range range{channel.min_max().min(), channel.min_max().max()};
        if (!std::isfinite(range.max - range.min) || range.min > range.max)
          throw Error("the range of '" + whole.str() +
                      "' is not a finite minimum and maximum");
        entry.ranges.push_back(range);
      }
      if (entry.ranges.size() > 1)
        entry.axis = std::max(from.meta().quantize_axis(), 0);
      if (whole.empty() || entry.ranges.empty())
        continue;
      if (!isPattern) {
        m_byName[name].push_back(entry);
        continue;
      }
      llvm::Regex pattern(name);
      if (std::string fault; !pattern.isValid(fault))
        throw Error("name_regex '" + name.str() + "': " + fault);
      m_byPattern.emplace_back(std::move(pattern), entry);
    }
  }

  /// A name beats a pattern, and an earlier entry a later one.
  const Entry *find(Value tensor) const {
    auto result = dyn_cast<OpResult>(tensor);
    auto fits = [&](const Entry &entry) {
      return !result || entry.port == result.getResultNumber() ||
             entry.port >= result.getOwner()->getNumResults();
    };
    std::string own = tensorName(tensor);
    StringRef op = result ? opName(result.getOwner()) : own;
    bool isNamed = false;
    for (StringRef name :
         {op, StringRef(own), StringRef(own).rsplit(':').first})
      if (auto found = m_byName.find(name); found != m_byName.end()) {
        isNamed = true;
        for (const Entry &entry : found->second)
          if (fits(entry))
            return &entry;
      }
    if (!isNamed && !op.empty())
      for (const auto &[pattern, entry] : m_byPattern)
        if (pattern.match(op))
          return fits(entry) ? &entry : nullptr;
    return nullptr;
  }

private:
  /// The first name in its location. One that ends in ':' is the kind of op.
  static StringRef opName(Operation *op) {
    Location location = op->getLoc();
    auto fused = dyn_cast<FusedLoc>(location);
    for (Location part : fused ? fused.getLocations() : ArrayRef(location))
      if (auto name = dyn_cast<NameLoc>(part);
          name && !name.getName().strref().ends_with(":"))
        return name.getName();
    return {};
  }

  llvm::StringMap<std::vector<Entry>> m_byName;
  std::vector<std::pair<llvm::Regex, Entry>> m_byPattern;
};

Table readTable(const PassOptions &options, MLIRContext *context) {
  const auto &path = options.get<std::string>("stats-file");
  const auto &text = options.get<std::string>("stats");
  stats::Table message;
  if (!path.empty())
    graphdef::parseText(*graphdef::mapFile(path), message, context);
  else
    graphdef::parseText(*llvm::MemoryBuffer::getMemBuffer(
                            text.empty() ? tableFlag().getValue() : text),
                        message, context);
  if (message.entries().empty())
    throw Error("the table has no entries; give it in stats or stats-file");
  return Table(message);
}

Outcome importRange(RewriterBase &rewriter, Value tensor, const Entry &entry) {
  Operation *producer = tensor.getDefiningOp();
  ArrayRef<int64_t> shape = shapeOf(tensor);
  if (entry.axis >= 0 && (size_t(entry.axis) >= shape.size() ||
                          shape[entry.axis] != int64_t(entry.ranges.size())))
    return refuse(producer, mentionTensor(tensor) + " does not have " +
                                Twine(entry.ranges.size()) +
                                " channels along axis " + Twine(entry.axis));
  Operation *note = setRange(rewriter, tensor, entry.ranges, entry.axis);
  return applied(note,
                 "Gave " + mentionTensor(tensor) +
                     (entry.axis < 0
                          ? " the range " + rangeText(entry.ranges.front())
                          : " a range for each channel") +
                     ".",
                 "It comes from the table of ranges.");
}

LogicalResult importInto(const PassOptions &options, ModuleOp module,
                         Recorder &recorder) {
  std::optional<Table> table;
  try {
    table.emplace(readTable(options, module.getContext()));
  } catch (const Error &error) {
    return emitError(module.getLoc())
           << "cannot read the ranges: " << error.what();
  }
  std::vector<Value> tensors;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (auto function = dyn_cast<func::FuncOp>(op);
        function && !function.isExternal())
      llvm::append_range(tensors, function.getArguments());
    else if (!isCastOrRange(op))
      // Each note goes right after the op, so the last comes first.
      for (Value result : llvm::reverse(op->getResults()))
        tensors.push_back(result);
  });
  for (Value tensor : tensors)
    if (const Entry *entry =
            isFloatTensor(tensor) ? table->find(tensor) : nullptr) {
      Operation *producer = tensor.getDefiningOp();
      recorder.step(kImportRange,
                    producer ? producer
                             : tensor.getParentBlock()->getParentOp(),
                    [&](RewriterBase &rewriter) {
                      return importRange(rewriter, tensor, *entry);
                    });
    }
  return success();
}

} // namespace

PassSpec importStats() {
  tableFlag();
  return {"quant-import-stats",
          "Note ranges that were measured elsewhere",
          {{"stats", std::string(),
            "entries { name: \"op\" params { min_max { min: -1 max: 1 } } } …"},
           {"stats-file", std::string(), "A file that holds such a table"}},
          [](const PassOptions &options) {
            return std::vector<Phase>{
                {{{kImportRange.str(), "Note a tensor's range from the table"}},
                 std::bind_front(importInto, options)}};
          }};
}

} // namespace irscope
