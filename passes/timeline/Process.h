#pragma once

#include "model/formats/dump/Members.h"

namespace irscope {

struct Finished {
  std::shared_ptr<dump::ScratchFile> output;
  /// The start of what it wrote to standard error.
  std::string messages;
  /// "crashed (Segmentation fault)"; empty when it succeeded.
  std::string failure;
};

/// Runs a program, without a shell, with the file `input` as its standard
/// input. It and all that it starts end with this call, or with this process.
llvm::Expected<Finished> runProgram(const std::string &program,
                                    std::vector<std::string> arguments,
                                    const std::string &input);

} // namespace irscope
