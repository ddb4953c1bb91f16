#pragma once

#include "model/wire/Timeline_generated.h"
#include "passes/timeline/State.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/Error.h"

namespace irscope {

/// Foreign text as valid UTF-8, cut to the length of a message.
std::string printable(llvm::StringRef text);

/// An llvm::Error that knows its place.
class DiagnosticError : public llvm::ErrorInfo<DiagnosticError> {
public:
  static char ID; // NOLINT(readability-identifier-naming): LLVM's name.

  explicit DiagnosticError(wire::DiagnosticT diagnostic)
      : diagnostic(std::move(diagnostic)) {}

  void log(llvm::raw_ostream &out) const override;
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  wire::DiagnosticT diagnostic;
};

/// Collects a context's diagnostics, as data, for as long as it lives.
class DiagnosticLog {
public:
  /// Excerpts are read only from `files`, never from a path that the IR names.
  /// `editedText`, if any, stands for the first of them.
  DiagnosticLog(mlir::MLIRContext &context, llvm::ArrayRef<std::string> files,
                unsigned step, llvm::StringRef editedText = "");

  /// What was said, tied to the ops of `state` where they can be found.
  std::vector<wire::DiagnosticT> take(const State *state);
  /// The errors as one, about `file`.
  llvm::Error takeError(llvm::StringRef file, const State *state = nullptr);

private:
  void place(wire::DiagnosticT &diagnostic, mlir::Location location,
             bool withExcerpt) const;

  llvm::ArrayRef<std::string> m_files;
  llvm::StringRef m_editedText;
  unsigned m_step;
  std::vector<std::pair<mlir::Location, wire::DiagnosticT>> m_entries;
  mlir::ScopedDiagnosticHandler m_handler;
};

} // namespace irscope
