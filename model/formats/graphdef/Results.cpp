#include "model/formats/graphdef/Results.h"

#include "model/Error.h"
#include "model/NameSwitch.h"
#include "model/dialect/tf/TfTypes.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"

namespace irscope::graphdef {
namespace {

constexpr int64_t kMaxResults = 1 << 16;

/// The results of the ops that break the usual rule, each as name:type or
/// name:type*count. A type is an attribute's name or TensorFlow's number for
/// it, with '|' before the one to use when an attribute is left out.
std::optional<llvm::StringRef> signatureOf(llvm::StringRef op) {
  return NameSwitch<std::optional<llvm::StringRef>>(op)
      .onAny({"Assert", "AssignAddVariableOp", "AssignSubVariableOp",
              "AssignVariableOp", "InitializeTableV2", "LookupTableImportV2",
              "ControlTrigger", "DisableCopyOnRead", "DumpTensor",
              "MergeV2Checkpoints", "NoOp", "PrintV2", "ResourceScatterAdd",
              "ResourceScatterUpdate", "Save", "SaveSlices", "SaveV2",
              "TensorArrayCloseV3"},
             "")
      .onAny({"All", "Any", "Equal", "Greater", "GreaterEqual", "IsFinite",
              "IsInf", "IsNan", "IsVariableInitialized", "VarIsInitializedOp",
              "Less", "LessEqual", "NotEqual", "ToBool"},
             ":10")
      .onAny({"ArgMax", "ArgMin"}, ":output_type|9")
      .onAny({"Shape", "Size", "VariableShape"}, ":out_type|3")
      .onAny({"NonMaxSuppressionV2", "NonMaxSuppressionV3", "Bucketize", "Rank",
              "TensorArraySizeV3", "TensorListLength"},
             ":3")
      .onAny({"CropAndResize", "ResizeArea", "ResizeBicubic", "ResizeBilinear",
              "TensorArrayScatterV3", "TensorArraySplitV3",
              "TensorArrayWriteV3"},
             ":1")
      .onAny({"Split", "SplitV"}, ":T*num_split")
      .onAny({"HashTableV2", "VarHandleOp"}, ":20")
      .onAny({"EmptyTensorList", "TensorListFromTensor", "TensorListPushBack",
              "TensorListReserve", "TensorListResize", "TensorListScatterV2",
              "TensorListScatterIntoExistingList", "TensorListSetItem"},
             ":21")
      .onAny({"TensorListGather", "TensorListGetItem", "TensorListStack"},
             ":element_dtype")
      .onAny({"Merge", "RefMerge"}, "output:T value_index:3")
      .onAny({"Switch", "RefSwitch"}, "output_false:T output_true:T")
      .onAny({"ComplexAbs", "Imag", "Real"}, ":Tout|1")
      .onAny({"RFFT", "RFFT2D"}, ":Tcomplex|8")
      .onAny({"SoftmaxCrossEntropyWithLogits",
              "SparseSoftmaxCrossEntropyWithLogits"},
             "loss:T backprop:T")
      .on("SparseMatMul", ":1")
      .on("ApproxTopK", "values:T indices:3")
      .on("Bitcast", ":type")
      .on("BroadcastGradientArgs", "r0:T|3 r1:T|3")
      .on("CombinedNonMaxSuppression",
          "nmsed_boxes:1 nmsed_scores:1 nmsed_classes:1 valid_detections:3")
      .on("Complex", ":Tout|8")
      .on("DynamicPartition", ":T*num_partitions")
      .on("FusedBatchNorm", "y:T batch_mean:T batch_variance:T "
                            "reserve_space_1:T reserve_space_2:T")
      .on("FusedBatchNormV2", "y:T batch_mean:U batch_variance:U "
                              "reserve_space_1:U reserve_space_2:U")
      .on("FusedBatchNormV3",
          "y:T batch_mean:U batch_variance:U reserve_space_1:U "
          "reserve_space_2:U reserve_space_3:U")
      .on("MaxPoolWithArgmax", "output:T argmax:Targmax|9")
      .on("Multinomial", ":output_dtype|9")
      .on("NonMaxSuppressionV4", "selected_indices:3 valid_outputs:3")
      .on("NonMaxSuppressionV5",
          "selected_indices:3 selected_scores:T|1 valid_outputs:3")
      .on("Range", ":Tidx|3")
      .on("ShapeN", ":out_type|3*N")
      .on("TensorArrayConcatV3", "value:dtype lengths:9")
      .on("TensorArrayV3", "handle:20 flow:1")
      .on("TensorListConcatV2", "tensor:element_dtype lengths:9")
      .on("TensorListElementShape", ":shape_type")
      .on("TensorListPopBack", "output_handle:21 tensor:element_dtype")
      .on("TopKV2", "values:T indices:index_type|3")
      .on("Unique", "y:T idx:out_idx|3")
      .on("UniqueWithCounts", "y:T idx:out_idx|3 count:out_idx|3")
      .on("Unpack", ":T*num")
      .on("Where", ":9")
      .on("XlaConvV2", ":preferred_element_type")
      .otherwise({});
}

mlir::Type typeNamed(mlir::Builder builder, const Node &node,
                     llvm::StringRef choices) {
  for (llvm::StringRef choice : llvm::split(choices, '|')) {
    if (int dtype = 0; llvm::to_integer(choice, dtype))
      return elementType(builder, dtype);
    if (const Value *value = findValue(node.attr(), choice))
      return elementType(builder, value->type());
  }
  throw Error("lacks the attribute " + choices.str());
}

size_t checkedCount(int64_t count) {
  if (count < 0 || count > kMaxResults)
    throw Error("would have " + std::to_string(count) + " results");
  return count;
}

const Value *usualTypeOf(const Node &node) {
  for (llvm::StringRef key : {"Tout", "out_type", "output_type", "DstT",
                              "dtype", "dtypes", "T", "Tparams"})
    if (const Value *value = findValue(node.attr(), key))
      return value;
  return nullptr;
}

llvm::SmallVector<Result, 1> describedResults(mlir::Builder builder,
                                              const Node &node,
                                              const Signature &kind) {
  llvm::SmallVector<Result, 1> results;
  for (const Signature::Argument &result : kind.output_arg())
    if (result.type_list_attr().empty())
      results.append(
          countNamed(node, result.number_attr()),
          {result.name(), result.type()
                              ? elementType(builder, result.type())
                              : typeNamed(builder, node, result.type_attr())});
    else if (const Value *list =
                 findValue(node.attr(), result.type_list_attr()))
      for (int dtype : list->list().type())
        results.push_back({result.name(), elementType(builder, dtype)});
  return results;
}

} // namespace

size_t countNamed(const Node &node, llvm::StringRef key) {
  if (key.empty())
    return 1;
  const Value *value = findValue(node.attr(), key);
  if (!value)
    throw Error("lacks the attribute " + key.str());
  return checkedCount(value->i());
}

bool givesNothing(const Node &node) { return signatureOf(node.op()) == ""; }

mlir::Type withContents(mlir::Builder builder, const Node &node,
                        mlir::Type element) {
  if (!llvm::isa<tf::ResourceType, tf::VariantType>(element))
    return element;
  if (const Value *shape = findValue(node.attr(), "shape");
      shape && node.op() == "VarHandleOp")
    return tf::ResourceType::get(
        builder.getContext(),
        tensorType(shape->shape(), typeNamed(builder, node, "dtype")));
  if (const Value *dtype = findValue(node.attr(), "element_dtype");
      dtype && llvm::isa<tf::VariantType>(element))
    return tf::VariantType::get(builder.getContext(),
                                mlir::TensorType(mlir::UnrankedTensorType::get(
                                    elementType(builder, dtype->type()))));
  return element;
}

llvm::SmallVector<Result, 1> resultsOf(mlir::Builder builder, const Node &node,
                                       const Signature *kind,
                                       mlir::ValueRange operands, size_t used) {
  if (kind)
    return describedResults(builder, node, *kind);
  llvm::SmallVector<Result, 1> results;
  if (auto signature = signatureOf(node.op())) {
    for (llvm::StringRef rest = *signature, entry; !rest.empty();) {
      std::tie(entry, rest) = rest.split(' ');
      auto [name, types] = entry.split(':');
      auto [type, count] = types.split('*');
      results.append(countNamed(node, count),
                     {name, typeNamed(builder, node, type)});
    }
    return results;
  }

  const Value *type = usualTypeOf(node);
  if (type && type->has_list()) {
    for (int dtype : type->list().type())
      results.push_back({"", elementType(builder, dtype)});
    if (const Value *names = findValue(node.attr(), kResultNames))
      for (auto [result, name] : llvm::zip(results, names->list().s()))
        result.name = name;
    return results;
  }
  mlir::Type element = type               ? elementType(builder, type->type())
                       : operands.empty() ? builder.getF32Type()
                                          : getElementTypeOrSelf(operands[0]);
  if (const Value *shapes = findValue(node.attr(), "_output_shapes"))
    used = std::max<size_t>(used, shapes->list().shape_size());
  bool hasOne = mlir::OperationName("tf." + node.op(), builder.getContext())
                    .hasTrait<mlir::OpTrait::OneResult>();
  results.append(hasOne ? 1 : checkedCount(std::max<size_t>(used, 1)),
                 {"", element});
  return results;
}

} // namespace irscope::graphdef
