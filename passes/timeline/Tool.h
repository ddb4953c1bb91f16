#pragma once

#include "model/formats/dump/Members.h"
#include "passes/timeline/Pipeline.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace irscope {

/// A module as a tool printed it. That, and not our reading of it, is what the
/// tool is given next.
using Printed = std::shared_ptr<dump::ScratchFile>;

/// The user's own *-opt program. It is run once for each pass.
class Tool {
public:
  /// `name` is a path, or is looked for along PATH.
  static llvm::Expected<Tool> find(const std::string &name);

  /// "mlir-opt", without its folder.
  std::string name() const;
  /// Only the tool knows its passes, so no name or option is checked here.
  llvm::Expected<Plan> plan(const wire::SourceT &source) const;

  /// Has the tool read a file, in dialects that only it may know.
  llvm::Expected<Printed> print(const std::string &file) const;
  llvm::Expected<Printed> print(mlir::ModuleOp module) const;
  /// Gives `input` itself when the pass changes nothing, and null after an
  /// error diagnostic. Lists in `step` the options that the tool says it has.
  Printed run(const PassText &pass, const Printed &input, wire::StepT &step,
              mlir::MLIRContext &context) const;

  /// Null after an error diagnostic.
  static mlir::OwningOpRef<mlir::ModuleOp> read(const Printed &printed,
                                                mlir::MLIRContext &context);

private:
  struct Answer {
    Printed printed;
    /// The pipeline that it ran, with all options; and what else it said.
    std::string pipeline, messages;
  };

  explicit Tool(std::string path) : m_path(std::move(path)) {}
  llvm::Expected<Answer> ask(const std::string &passes,
                             const std::string &input) const;

  std::string m_path;
};

} // namespace irscope
