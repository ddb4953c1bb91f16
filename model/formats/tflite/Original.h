#pragma once

// What the reader keeps of a file so that the writer can give it back, and the
// fingerprints that tell the writer whether it still applies.

#include "model/dialect/common/Kept.h"
#include "model/formats/tflite/Builtins.h"

#include "mlir/IR/BuiltinOps.h"

namespace irscope::tflite {

constexpr uint32_t kSchemaVersion = 3;

// Names that the converter's MLIR uses too.
constexpr llvm::StringLiteral kDescription = "tfl.description";
constexpr llvm::StringLiteral kMetadata = "tfl.metadata";
constexpr llvm::StringLiteral kIsVariable = "tfl.is_variable";
constexpr llvm::StringLiteral kIndexPath = "tf_saved_model.index_path";
constexpr llvm::StringLiteral kLstmIntermediates[] = {
    "input_to_input_intermediate", "input_to_forget_intermediate",
    "input_to_cell_intermediate", "input_to_output_intermediate",
    "effective_hidden_scale_intermediate"};

/// On the module or an op: something newer than the schema, which cannot be
/// written back.
constexpr llvm::StringLiteral kUnknown = "tfl.unknown";
constexpr llvm::StringLiteral kIsNewer =
    " is newer than irscope, and would be lost in writing";

namespace original {
// On the module.
constexpr llvm::StringLiteral kFingerprint = "irscope.fingerprint";
constexpr llvm::StringLiteral kSchemaVersion = "irscope.schema_version";
/// [key, subgraph, tag, inputs, outputs] for each.
constexpr llvm::StringLiteral kSignatures = "irscope.signatures";
/// The key of a signature that the functions' attributes cannot express.
constexpr llvm::StringLiteral kIrregularSignature =
    "irscope.irregular_signature";
constexpr llvm::StringLiteral kRepeatedMetadata = "irscope.repeated_metadata";
constexpr llvm::StringLiteral kMetadataBuffers = "irscope.metadata_buffers";
/// [offset, bytes] for each part of the file that the model does not refer to.
constexpr llvm::StringLiteral kAppended = "irscope.appended";
/// The highest version of each operator, by its name.
constexpr llvm::StringLiteral kOperatorVersions = "irscope.operator_versions";

// On a function.
constexpr llvm::StringLiteral kName = "irscope.name";
using kept::kTensorOrder, kept::kUnusedTensors;
constexpr llvm::StringLiteral kTensorCount = "irscope.tensor_count";
constexpr llvm::StringLiteral kDebugIndex = "irscope.debug_index";

// On an op.
/// Tells apart tensors that have no data, so that no pass merges them.
constexpr llvm::StringLiteral kTensorIndex = "irscope.index";
using kept::kIntermediates;
/// The options table of a tfl.builtin, when it is not the operator's own.
constexpr llvm::StringLiteral kTable = "irscope.table";

// The facts of opFacts().
constexpr llvm::StringLiteral kVersion = "version";
constexpr llvm::StringLiteral kOptions = "options";
/// The operator had no options table, while the op had these attributes.
constexpr llvm::StringLiteral kHasNoOptions = "no_options";
/// The file had the op so, although the converter's limits for TFLite forbid
/// it.
constexpr llvm::StringLiteral kIsTolerated = "tolerated";
constexpr llvm::StringLiteral kInputCount = "inputs";
constexpr llvm::StringLiteral kMutatedInputs = "mutated_inputs";
constexpr llvm::StringLiteral kCustomFormat = "custom_format";
} // namespace original

/// Where the file's operator differed from what the writer would make of `op`.
/// Empty once the op's kind, types or required version have changed.
mlir::DictionaryAttr opFacts(mlir::Operation *op, const Builtin &builtin);
void keepOpFacts(mlir::Operation *op, const Builtin &builtin,
                 mlir::NamedAttrList facts);

/// The value of an integer attribute that may be missing.
int32_t numberOr(mlir::Attribute attr, int32_t otherwise);

/// The elements of an array attribute; none for anything else.
llvm::ArrayRef<mlir::Attribute> elementsOf(mlir::Attribute attr);

/// Null when the function has none, or it was elided.
mlir::DenseIntElementsAttr tensorOrder(mlir::Operation *function);
/// Visits a block's values in the order of kTensorOrder.
void forEachValue(mlir::Block &block,
                  llvm::function_ref<void(mlir::Value)> visit);

/// The attributes that the op's definition declares.
mlir::Attribute declaredAttrs(mlir::Operation *op);

/// The kernels of these operators insist on a bias.
bool needsBias(const Builtin &builtin);

struct Survey {
  /// Of the ops, their wiring, their shapes and storage types, and the
  /// signatures. While it holds, so do the file's tensor and op indices.
  int64_t fingerprint = 0;
  bool hasStats = false;
  /// The highest version that any op of each operator requires.
  llvm::DenseMap<const Builtin *, int32_t> versions;
};

Survey survey(mlir::ModuleOp module);

} // namespace irscope::tflite
