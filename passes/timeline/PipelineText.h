#pragma once

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <map>

namespace irscope {

struct PipelinePart;

/// One pass as it is written in a pipeline. MLIR's own parser keeps this to
/// itself, and we need the passes one at a time.
struct PassText {
  using Options = llvm::MapVector<std::string, std::string,
                                  std::map<std::string, unsigned>>;

  /// The ops that it is nested under, outermost first, without the module.
  std::vector<std::string> anchors;
  std::string name;
  /// Values as written, with their quotes or braces.
  Options options;
  /// Null unless an upstream pipeline was unfolded into it.
  std::shared_ptr<const PipelinePart> part;

  std::string optionsText() const;
  std::string text() const;
};

/// A pipeline may give a pass settings that its text does not show, so the pass
/// is run as the pipeline builds it.
struct PipelinePart {
  PassText pipeline;
  /// Which of the pipeline's entries it is; none if it shares one.
  std::optional<size_t> entry;
  /// As the pipeline set them.
  PassText::Options options;
  bool isFirst;
};

llvm::Expected<std::vector<PassText>> splitPipeline(llvm::StringRef pipeline);

/// `value` in the form that MLIR reads back as one value.
std::string quotedOption(llvm::StringRef value);

} // namespace irscope
