#include "model/formats/tflite/TensorFlowOps.h"

#include "model/NameSwitch.h"
#include "model/dialect/tf/TfTypes.h"
#include "model/dialect/tfl/CoreOps.h"
#include "model/formats/graphdef/Attributes.h"
#include "model/formats/tflite/CustomOptions.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/TypeSwitch.h"

#include <flatbuffers/flexbuffers.h>

using namespace mlir;
using llvm::createStringError;
using llvm::Expected;

namespace irscope::tflite {
namespace {

constexpr int kLastDataType = 30;

/// The attributes that the tf dialect leaves out of an op, since its types say
/// them. Each is name=source: the type of operand N (iN), of the last operand
/// (last) or of result N (oN), or the number of operands (ni), of those before
/// the last (nb), or of results (no).
StringRef derivedAttributes(StringRef op) {
  return NameSwitch<StringRef>(op)
      .onAny({"LogicalAnd", "LogicalNot", "LogicalOr",
              "FakeQuantWithMinMaxArgs", "FakeQuantWithMinMaxVars",
              "FakeQuantWithMinMaxVarsPerChannel"},
             "")
      .onAny({"AddN", "Einsum", "Pack"}, "T=i0 N=ni")
      .onAny({"All", "Any"}, "Tidx=i1")
      .onAny({"BroadcastTo", "Max", "Mean", "Min", "Prod", "ReverseV2", "Sum"},
             "T=i0 Tidx=i1")
      .onAny({"ArgMax", "ArgMin"}, "T=i0 Tidx=i1 output_type=o0")
      .onAny({"Conv2DBackpropInput", "Select", "SelectV2"}, "T=i1")
      .onAny({"FusedBatchNormV2", "FusedBatchNormV3"}, "T=i0 U=i1")
      .onAny({"MirrorPad", "Pad", "PadV2"}, "T=i0 Tpaddings=i1")
      .onAny({"Shape", "Size"}, "T=i0 out_type=o0")
      .onAny({"Slice", "StridedSlice"}, "T=i0 Index=i1")
      .onAny({"TensorListGetItem", "TensorListStack"}, "element_dtype=o0")
      .onAny({"ComplexAbs", "Imag", "Real"}, "T=i0 Tout=o0")
      .onAny({"Gather", "GatherNd"}, "Tparams=i0 Tindices=i1")
      .onAny({"RFFT", "RFFT2D"}, "Treal=i0 Tcomplex=o0")
      .onAny({"SegmentSum", "TensorScatterAdd", "TensorScatterUpdate"},
             "T=i0 Tindices=i1")
      .onAny({"UnsortedSegmentMax", "UnsortedSegmentMin", "UnsortedSegmentProd",
              "UnsortedSegmentSum"},
             "T=i0 Tindices=i1 Tnumsegments=i2")
      .on("Bitcast", "T=i0 type=o0")
      .on("Conv3DBackpropInputV2", "T=i1 Tshape=i0")
      .on("Cumsum", "T=i0 Tidx=i1")
      .on("OneHot", "T=i2 TI=i0")
      .on("ReverseSequence", "T=i0 Tlen=i1")
      .on("ScatterNd", "T=i1 Tindices=i0")
      .on("SparseToDense", "T=i2 Tindices=i0")
      .on("TopKV2", "T=i0 Tk=i1 index_type=o1")
      .on("Unique", "T=i0 out_idx=o1")
      .on("XlaDynamicUpdateSlice", "T=i0 Tindices=i2")
      .on("BatchMatMulV3", "Ta=i0 Tb=i1 Tout=o0")
      .on("BatchToSpaceND", "T=i0 Tblock_shape=i1 Tcrops=i2")
      .on("Cast", "SrcT=i0 DstT=o0")
      .on("ConcatV2", "T=i0 N=nb Tidx=last")
      .on("ExpandDims", "T=i0 Tdim=i1")
      .on("Fill", "T=i1 index_type=i0")
      .on("GatherV2", "Tparams=i0 Tindices=i1 Taxis=i2")
      .on("PlaceholderWithDefault", "dtype=i0")
      .on("Range", "Tidx=i0")
      .on("Reshape", "T=i0 Tshape=i1")
      .on("SpaceToBatchND", "T=i0 Tblock_shape=i1 Tpaddings=i2")
      .on("Split", "T=i1 num_split=no")
      .on("SplitV", "T=i0 Tlen=i1 num_split=no")
      .on("Tile", "T=i0 Tmultiples=i1")
      .on("Transpose", "T=i0 Tperm=i1")
      .on("Unpack", "T=i0 num=no")
      .otherwise("T=i0");
}

void addDerived(Operation *op, NamedAttrList &attributes) {
  Builder builder(op);
  auto typeAt = [](TypeRange types, size_t index) -> Attribute {
    return index < types.size()
               ? TypeAttr::get(getElementTypeOrSelf(types[index]))
               : nullptr;
  };
  TypeRange inputs(op->getOperands()), outputs(op->getResults());
  StringRef name = op->getName().stripDialect();
  for (StringRef entry : llvm::split(derivedAttributes(name), ' ')) {
    auto [key, source] = entry.split('=');
    if (key.empty())
      continue;
    Attribute value =
        llvm::StringSwitch<Attribute>(source)
            .Case("ni", builder.getI64IntegerAttr(inputs.size()))
            .Case("nb", builder.getI64IntegerAttr(inputs.size() - 1))
            .Case("no", builder.getI64IntegerAttr(outputs.size()))
            .Case("last", typeAt(inputs, inputs.size() - 1))
            .Default(
                typeAt(source[0] == 'i' ? inputs : outputs, source[1] - '0'));
    if (value)
      attributes.set(key, value);
  }
  if (name == "IdentityN")
    attributes.set("T", builder.getTypeArrayAttr(
                            llvm::map_to_vector(inputs, [](Type type) {
                              return getElementTypeOrSelf(type);
                            })));
}

/// TensorFlow's number for the type; 0 if it has none.
int dataTypeOf(Type type) {
  for (int number = 1; number <= kLastDataType; ++number)
    if (graphdef::elementType(Builder(type.getContext()), number) == type)
      return number;
  return 0;
}

bool encode(Attribute attr, graphdef::Value &value) {
  bool fits = true;
  llvm::TypeSwitch<Attribute>(attr)
      .Case([&](BoolAttr flag) { value.set_b(flag.getValue()); })
      .Case([&](IntegerAttr number) {
        value.set_i(number.getValue().sextOrTrunc(64).getSExtValue());
      })
      .Case([&](FloatAttr number) { value.set_f(number.getValueAsDouble()); })
      .Case([&](StringAttr text) { value.set_s(text.str()); })
      .Case([&](TypeAttr type) {
        value.set_type(graphdef::Element(dataTypeOf(type.getValue())));
        fits = value.type() != 0;
      })
      .Case([&](tf::ShapeAttr shape) {
        value.mutable_shape()->set_unknown_rank(!shape.getRanked());
        for (int64_t size : shape.getShape())
          value.mutable_shape()->add_dim()->set_size(
              std::max<int64_t>(size, -1));
      })
      .Case([&](ArrayAttr array) {
        graphdef::List &list = *value.mutable_list();
        for (Attribute element : array) {
          graphdef::Value one;
          fits &= encode(element, one) && !one.has_list();
          if (one.has_b())
            list.add_b(one.b());
          else if (one.has_i())
            list.add_i(one.i());
          else if (one.has_f())
            list.add_f(one.f());
          else if (one.has_s())
            list.add_s(one.s());
          else if (one.has_type())
            list.add_type(one.type());
          else
            *list.add_shape() = one.shape();
        }
      })
      .Default([&](Attribute) { fits = false; });
  return fits;
}

Expected<Operation *> createWith(OpBuilder &builder, Operation *op,
                                 const Twine &code, StringRef options) {
  if (op->getNumRegions())
    return createStringError("a custom op cannot have regions");
  Operation *custom = tfl::CustomOp::create(
      builder, op->getLoc(), op->getResultTypes(), op->getOperands(),
      code.str(), tfl::ConstBytesAttr::get(op->getContext(), options));
  showOptions(custom, options);
  return custom;
}

} // namespace

NamedAttrList attributesOf(Operation *op) {
  NamedAttrList all(
      dyn_cast_or_null<DictionaryAttr>(op->getPropertiesAsAttribute()));
  for (NamedAttribute attribute : op->getDiscardableAttrs())
    if (!attribute.getName().strref().starts_with("irscope."))
      all.set(attribute.getName(), attribute.getValue());
  return all;
}

Expected<Operation *> createCustomOp(OpBuilder &builder, Operation *op) {
  Expected<std::string> options =
      encodeOptions(attributesOf(op).getDictionary(op->getContext()));
  if (!options)
    return options.takeError();
  return createWith(builder, op, op->getName().stripDialect(), *options);
}

Expected<Operation *> createFlexOp(OpBuilder &builder, Operation *op) {
  NamedAttrList attributes = attributesOf(op);
  if (op->isRegistered())
    addDerived(op, attributes);
  graphdef::Node node;
  node.set_op(op->getName().stripDialect().str());
  for (size_t i = 0; i < op->getNumOperands(); ++i)
    node.add_input("");
  for (NamedAttribute attribute : attributes) {
    // MLIR keeps these two fields of a node among its attributes.
    if (attribute.getName() == "device" || attribute.getName() == "name")
      continue;
    graphdef::NamedValue &entry = *node.add_attr();
    entry.set_key(attribute.getName().str());
    if (!encode(attribute.getValue(), *entry.mutable_value()))
      return createStringError("a Flex op cannot hold its " + entry.key());
  }
  flexbuffers::Builder options;
  options.Vector([&] {
    options.String(node.op());
    options.String(node.SerializeAsString());
  });
  options.Finish();
  return createWith(builder, op, "Flex" + node.op(),
                    llvm::toStringRef(options.GetBuffer()));
}

} // namespace irscope::tflite
