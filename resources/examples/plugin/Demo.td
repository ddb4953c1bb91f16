include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def DemoDialect : Dialect {
  let name = "demo";
  let summary = "An example of a dialect in a plugin";
  let cppNamespace = "::demo";
}

def ScaleOp : Op<DemoDialect, "scale",
                 [Pure, AllTypesMatch<["input", "result"]>]> {
  let summary = "Multiplies each element by a positive factor";
  let arguments = (ins TensorOf<[F32]>:$input, F64Attr:$factor);
  let results = (outs TensorOf<[F32]>:$result);
  let assemblyFormat = "$input `by` $factor attr-dict `:` type($input)";
  let hasVerifier = 1;
}
