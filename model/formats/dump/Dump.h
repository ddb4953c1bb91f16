#pragma once

#include "model/formats/dump/Body.h"
#include "model/formats/dump/Members.h"

#include <optional>

namespace irscope::dump {

/// One time that a compiler printed its IR.
struct Print {
  /// Start opens a pass manager's run, and Result is the compiler's output.
  enum When : uint8_t { Start, Before, After, AfterFailure, Result };

  When when = Start;
  /// "Canonicalizer", and "canonicalize" if the dump says so.
  std::string pass, argument;
  /// The symbol of the op that the pass ran on, which may lie within `head`'s.
  std::string target;
  Head head;
  /// The file to name in messages, and its lines before `text`.
  std::string file;
  unsigned linesBefore = 0;
  Extent text;
  /// What the log puts before each line.
  std::string stamp;
  /// Whether `text` is the IR and nothing else.
  bool isBare = false;
  /// Known to come before a pass that runs others, even if that never ends.
  bool opensOthers = false;
  /// What the compiler said when the pass failed.
  std::string complaint;

  /// The pass by which MLIR runs function passes does nothing of its own.
  bool isAdaptor() const {
    return llvm::StringRef(pass).ends_with("OpToOpPassAdaptor");
  }
};

/// The prints of one compilation, in order. None of them has been parsed.
struct Dump {
  std::vector<Print> prints;
  /// "TensorFlow dump", and whose passes it tells of.
  std::string format, origin;
  /// What the compiler said as it crashed, after the last print.
  std::string crash;
  /// Whether the crash broke the last print off.
  bool isLastBroken = false;
  /// What was unpacked, and logs that had to be made plain text.
  std::vector<std::shared_ptr<ScratchFile>> scratch;
};

/// Nothing when `path` is no dump.
llvm::Expected<std::optional<Dump>> openDump(const std::string &path);

} // namespace irscope::dump
