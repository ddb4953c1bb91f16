#include "model/capture/Families.h"

#include "model/dialect/common/Names.h"

#include "llvm/Support/Regex.h"

namespace irscope {
namespace {

using wire::Family;

/// Matched against the mnemonic in lower case, without underscores. The first
/// row that matches wins.
constexpr std::pair<Family, const char *> kPatterns[] = {
    {Family::Custom, "^custom"},
    {Family::Quantization, "quant|^[qds]cast$|^dumptensor$|^stats|^densify$"},
    {Family::Convolution, "conv([123]d|$|olution|v2)"},
    {Family::Dense, "matmul|matvec|fullyconnected|einsum|^dot|embedding"},
    {Family::Recurrent, "lstm|rnn|svdf|gru"},
    {Family::Normalization, "norm(v.|alization)?$|^lrn$"},
    {Family::Activation,
     "relu|^(s|g)?elu$|logistic|sigmoid|^tanh$|swish|softmax|softplus"},
    {Family::Pooling, "pool|^mean$|^sum$|^reduce|^arg(max|min)$|^prod$"},
    {Family::Control, "call|while|^(stateless)?if|^for(all|each)?$|^case|"
                      "composite|switch|^(cond)?br$|"
                      "^merge$|^enter$|^exit$|^loopcond$|^nextiteration"},
    {Family::Shape,
     "shape|transpose|squeeze|expanddims|concat|split|pack$|slice|pad|gather|"
     "scatter|tile|resize|spaceto|tospace|broadcast|^fill$|^dim$|^empty$|"
     "^identity|reverse|^rank$|extract|insert"},
    {Family::Elementwise,
     "^(bias)?add|^sub|^mul|div|^pow|sqrt|square|^exp$|^log|^abs|^neg|^max|"
     "^min|equal|^less|^greater|select|^cast$|floor|ceil|round|^sin$|^cos$"}};

} // namespace

Family familyOf(mlir::Operation *op) {
  std::string mnemonic = op->getName().stripDialect().lower();
  // A call whose title says what it computes has the colour of that.
  if (mnemonic == "partitionedcall")
    mnemonic = llvm::StringRef(titleOf(op)).split(' ').first.lower();
  llvm::erase(mnemonic, '_');
  for (auto [family, pattern] : kPatterns)
    if (llvm::Regex(pattern).match(mnemonic))
      return family;
  if (op->hasTrait<mlir::OpTrait::Elementwise>())
    return Family::Elementwise;
  return op->getNumRegions() ? Family::Control : Family::Other;
}

} // namespace irscope
