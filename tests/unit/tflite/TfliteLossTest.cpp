// Whatever a file holds is kept or refused, and never dropped.

#include "model/capture/Capture.h"
#include "model/capture/Descriptions.h"
#include "model/formats/tflite/Archive.h"
#include "model/formats/tflite/Builtins.h"
#include "model/formats/tflite/Json.h"
#include "tests/unit/tflite/Bench.h"

#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringExtras.h"

#include <QtTest>
#include <flatbuffers/flexbuffers.h>
#include <flatbuffers/idl.h>

using namespace irscope;
using namespace irscope::test;
using llvm::StringRef;

namespace {

using Edit = std::vector<std::string>;

/// A file of a later schema: ours, with `more` after `known`.
std::string newerFile(const std::string &known, const std::string &more,
                      const Edit &edit) {
  std::string schema;
  for (std::string name : {"/Options.fbs", "/Schema.fbs"})
    schema +=
        (*llvm::MemoryBuffer::getFile(IRSCOPE_SCHEMA_DIR + name))->getBuffer();
  schema.replace(schema.find("include \""), 1, "//");
  schema.insert(schema.find(known) + known.size(), more);
  flatbuffers::Parser parser;
  if (!parser.Parse(schema.c_str()) ||
      !parser.ParseJson(addJsonWith(edit).c_str()))
    throw std::runtime_error(parser.error_);
  return {reinterpret_cast<char *>(parser.builder_.GetBufferPointer()),
          parser.builder_.GetSize()};
}

Module readJson(Bench &bench, StringRef text) {
  return readTfliteJson(*llvm::MemoryBuffer::getMemBufferCopy(text),
                        bench.context);
}

std::string writeJson(mlir::ModuleOp module) {
  std::string text;
  llvm::raw_string_ostream out(text);
  return succeeded(writeTfliteJson(module, out)) ? text : "";
}

/// Makes the module another graph than the one that was read.
void change(mlir::ModuleOp module) {
  mlir::Operation *op = &*module.lookupSymbol("main")->getRegion(0).op_begin();
  op = op->getNumOperands() ? op : op->getNextNode();
  op->setOperand(1, op->getOperand(0));
}

/// One empty file named "a", with offsets from the zip's own start.
std::string plainZip() {
  return llvm::fromHex("504B0304" + std::string(44, '0') + "0100000061" +
                       "504B0102" + std::string(48, '0') + "0100" +
                       std::string(32, '0') + "61" +
                       "504B050600000000010001002F0000001F0000000000");
}

/// The same, with every offset in a zip64 field.
std::string wideZip() {
  return llvm::fromHex(
      "504B0304" + std::string(44, '0') + "0100000061" + "504B0102" +
      std::string(48, '0') + "01000C00" + std::string(20, '0') +
      "FFFFFFFF61"
      "010008000000000000000000"
      "504B06062C000000000000002D002D000000000000000000"
      "010000000000000001000000000000003B000000000000001F00000000000000"
      "504B0607000000005A0000000000000001000000"
      "504B050600000000FFFFFFFFFFFFFFFFFFFFFFFF0000");
}

/// Between them: control flow, state, sparsity, strings, each kind of
/// quantization, signatures and control edges.
const char *const kSeeds[] = {
    R"({version: 3, operator_codes: [{builtin_code: WHILE}, {builtin_code: IF}, {builtin_code: LESS}],
    subgraphs: [{tensors: [{name: "x", type: INT32, shape: [1]}, {name: "y", type: INT32, shape: [1]},
        {type: BOOL, shape: [1], buffer: 1}, {name: "z", type: INT32, shape: [1]}],
      inputs: [0], outputs: [3], operators: [
        {inputs: [0], outputs: [1], builtin_options_type: WhileOptions,
         builtin_options: {cond_subgraph_index: 1, body_subgraph_index: 2}},
        {opcode_index: 1, inputs: [2, 1], outputs: [3], builtin_options_type: IfOptions,
         builtin_options: {then_subgraph_index: 2, else_subgraph_index: 2}}]},
      {tensors: [{type: INT32, shape: [1]}, {type: BOOL, shape: [1]}], inputs: [0], outputs: [1],
       operators: [{opcode_index: 2, inputs: [0, 0], outputs: [1]}]},
      {tensors: [{type: INT32, shape: [1]}], inputs: [0], outputs: [0]}],
    signature_defs: [{signature_key: "s", inputs: [{name: "a"}], outputs: [{name: "b", tensor_index: 3}]}],
    metadata: [{name: "model_control_dependencies", buffer: 2}],
    buffers: [{}, {data: [1]}, {data: [1, 3, 1, 0, 2, 0, 0]}]})",
    R"({version: 3, operator_codes: [{builtin_code: CONV_2D}, {builtin_code: SVDF},
        {builtin_code: CUSTOM, custom_code: "Mix"}],
    subgraphs: [{tensors: [
        {name: "x", type: INT8, shape: [1, 2, 2, 1], shape_signature: [-1, 2, 2, 1],
         quantization: {scale: [0.5], zero_point: [3]}},
        {type: INT8, shape: [2, 1, 1, 1], buffer: 1, quantization: {scale: [1, 2], zero_point: [0, 0]}},
        {type: INT8, shape: [1, 2, 2, 2], quantization: {scale: [4], zero_point: [0]}},
        {shape: [1, 2], is_variable: true}, {shape: [1, 2], quantization: {min: [0], max: [1]}},
        {type: INT8, shape: [2, 2], buffer: 1, sparsity: {traversal_order: [0, 1], dim_metadata: [{dense_size: 2},
          {format: SPARSE_CSR, array_segments_type: Uint8Vector, array_segments: {values: [0, 1, 2]},
           array_indices_type: Int32Vector, array_indices: {values: [1, 0]}}]}},
        {type: STRING, shape: [1], buffer: 2},
        {type: INT4, shape: [1, 4], buffer: 1, quantization: {details_type: BlockwiseQuantization,
          details: {scales: 8, zero_points: -1, block_size: 4}}},
        {type: FLOAT16, shape: [1, 1], buffer: 1}, {name: "y"}],
      inputs: [0], outputs: [9], operators: [
        {inputs: [0, 1, -1], outputs: [2], builtin_options_type: Conv2DOptions,
         builtin_options: {padding: VALID, stride_w: 1, stride_h: 1}},
        {opcode_index: 1, inputs: [2, 5, 5, -1, 3], outputs: [4], intermediates: [8],
         builtin_options_type: SVDFOptions, builtin_options: {rank: 1}},
        {opcode_index: 2, inputs: [4, 6, 7], outputs: [9], custom_options: [107, 0, 1, 3, 1, 1, 1, 2, 4, 2, 36, 1]}]}],
    buffers: [{}, {data: [33, 60]}, {data: [1, 0, 0, 0, 12, 0, 0, 0, 13, 0, 0, 0, 97]}]})"};

std::string mutated(std::string bytes, std::mt19937 &random) {
  for (int edits = 1 + random() % 3; edits > 0; --edits) {
    char &byte = bytes[random() % bytes.size()];
    int choices[] = {int(random()), int(random() % 8), -1,
                     byte ^ 1 << random() % 8};
    byte = choices[random() % std::size(choices)];
  }
  return random() % 16 ? bytes : bytes.substr(0, random() % bytes.size());
}

} // namespace

class TfliteLossTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void whatIsNewerIsShownButNotWritten_data() {
    QTest::addColumn<std::string>("file");
    auto row = [](const char *shown, const char *known, const char *more,
                  const Edit &edit) {
      QTest::newRow(shown) << newerFile(known, more, edit);
    };
    auto options = [](const std::string &table, const std::string &fields) {
      return Edit{"opcode_index: 0", "builtin_options_type: " + table +
                                         ", builtin_options: {" + fields + "}"};
    };
    auto tensor = [](const std::string &fields) {
      return Edit{"buffer: 1", "buffer: 1, " + fields};
    };
    row("operator 210", "STABLEHLO_CASE", ", NEW", {"ADD", "NEW"});
    row("value 127 of Operator.builtin_options_type",
        "BitwiseXorOptions, RightShiftOptions", ", New: AddOptions",
        options("New", ""));
    row("field 2 of AddOptions", "pot_scale_int16:bool = true;", "more:int;",
        options("AddOptions", "more: 1"));
    row("field 0 of PadOptions", "table PadOptions {", "more:int;",
        options("PadOptions", "more: 1"));
    row("value 6 of AddOptions.fused_activation_function", "SIGN_BIT", ", NEW",
        options("AddOptions", "fused_activation_function: NEW"));
    row("field 14 of Operator",
        "BuiltinOptions2; debug_metadata_index:int = -1;", "more:[int];",
        {"opcode_index: 0", "more: [1]"});
    row("field 4 of OperatorCode", "builtin_code:BuiltinOperator;", "more:int;",
        {"ADD", "ADD, more: 1"});
    row("value 23 of Tensor.type in tensor 'c'", "FLOAT8_E5M2", ", NEW",
        tensor("type: NEW"));
    row("field 11 of Tensor", "external_buffer:uint;", "more:string;",
        tensor("more: \"a\""));
    row("value 4 of QuantizationParameters.details_type",
        "BlockwiseQuantization, MultiAxisQuantization", ", Int32Vector",
        tensor("quantization: {details_type: Int32Vector, details: {}}"));
    row("value 2 of DimensionMetadata.format", "SPARSE_CSR", ", NEW",
        tensor("sparsity: {dim_metadata: [{format: NEW}]}"));
    row("field 3 of Buffer", "offset:ulong; size:ulong;", "more:int;",
        {"{data", "{more: 1, data"});
    row("field 2 of Metadata", "table Metadata { name:string; buffer:uint;",
        "more:int;", {"version: 3", "metadata: [{more: 1}]"});
    row("field 10 of Model", "external_buffers:[ExternalBuffer];", "more:int;",
        {"version: 3", "more: 1"});
  }

  void whatIsNewerIsShownButNotWritten() {
    QFETCH(std::string, file);
    std::string shown = QTest::currentDataTag();
    Bench bench;
    Module module = bench.read(file);
    QVERIFY2(module && succeeded(mlir::verify(*module)),
             bench.messages.c_str());
    IRSCOPE_VERIFY_HAS(bench.messages, shown);
    IRSCOPE_VERIFY_HAS(textOf(*module), "tfl.unknown = ");
    IRSCOPE_VERIFY_HAS(textOf(*module), shown);
    QVERIFY(bench.rewrite(file).empty());
    bench.messages.clear();
    QVERIFY(writeJson(*module).empty());
    IRSCOPE_VERIFY_HAS(bench.messages,
                       "cannot be written to a .tflite file: " + shown);
  }

  void anArchiveKeepsItsPlaceOrMovesWithItsOffsets() {
    for (const std::string &zip : {plainZip(), wideZip()}) {
      std::string model = fileOf(addJsonWith({})) + std::string(500, 0);
      std::string placed = tflite::movedArchive(zip, model.size());
      QVERIFY(placed != zip);
      QCOMPARE(tflite::movedArchive(placed, 0), zip);
      QCOMPARE(tflite::findArchive(model + placed), model.size());

      Bench bench;
      Module module = readJson(bench, writeJson(*bench.read(model + placed)));
      QCOMPARE(bench.rewrite(bench.write(*module)).substr(model.size()),
               placed);
      change(*module);
      std::string changed = bench.write(*module);
      size_t start = changed.size() - zip.size();
      QVERIFY(start < model.size());
      QCOMPARE(changed.substr(start), tflite::movedArchive(zip, start));
    }
  }

  void anyOtherBytesSurvive() {
    std::string inside = fileOf(addJsonWith({}));
    std::string outside =
        fileOf(addJsonWith(
            {"data: [0, 0, 128, 63, 0, 0, 0, 64]", "offset: 1000, size: 8"})) +
        "between";
    outside.resize(1008, 0);
    for (const std::string &tail : {std::string("signed"), "junk" + plainZip(),
                                    wideZip() + "junk", std::string(99, 0)})
      for (const std::string &model : {inside, outside}) {
        Bench bench;
        std::string written = bench.rewrite(model + tail);
        QVERIFY(written.ends_with(tail));
        QCOMPARE(StringRef(written).contains("between"), model == outside);
        QCOMPARE(bench.rewrite(written), written);
        QCOMPARE(bench.write(*readJson(bench, writeJson(*bench.read(written)))),
                 written);
      }
    QVERIFY(!Bench().read(inside).get()->hasAttr("irscope.appended"));
  }

  void bytesThatAnOpPointsAtDoNotMove() {
    flexbuffers::Builder options;
    options.Map([&] { options.Int("bytecode_offset", 2000); });
    options.Finish();
    std::string bytes;
    for (uint8_t byte : options.GetBuffer())
      bytes += std::to_string(byte) + ",";
    std::string file = fileOf(addJsonWith({"ADD", "CUSTOM", "opcode_index: 0",
                                           "custom_options: [" + bytes + "]"}));
    file.resize(2000, 0);
    Bench bench;
    Module module = bench.read(bench.rewrite(file + "program"));
    change(*module);
    QCOMPARE(bench.write(*module).substr(2000), "program");
    module.get()->setAttr(
        "tfl.description",
        mlir::StringAttr::get(&bench.context, std::string(3000, 'a')));
    QVERIFY(bench.write(*module).empty());
    IRSCOPE_VERIFY_HAS(bench.messages, "which would move");
  }

  void jsonKeepsEveryFloatAndName() {
    std::mt19937 random(1);
    std::string numbers = "-0.0, 1e-45, 3.4028235e38, inf, -inf, nan";
    for (int i = 0; i < 2000; ++i)
      if (float value = std::bit_cast<float>(uint32_t(random()));
          std::isfinite(value))
        numbers += QString::asprintf(", %.9g", value).toStdString();
    Bench bench;
    Module module = readJson(
        bench, addJsonWith({"buffer: 1",
                            "buffer: 1, quantization: {min: [" + numbers + "]}",
                            "\"y\"", "'\\xff\\u00e9\\\"\\n'"}));
    QVERIFY2(module, bench.messages.c_str());
    QCOMPARE(bench.write(*readJson(bench, writeJson(*module))),
             bench.write(*module));
  }

  void longArraysReadAsTheParserReadsThem() {
    std::string numbers = "7";
    for (int i = 1; i < 400; ++i)
      numbers += (i % 50 ? ", " : " ,\r\n\t") + std::to_string(i * 7 % 256);
    auto jsonWith = [&](const std::string &data) {
      return addJsonWith(
          {"[2], buffer", "[100], buffer", "\"y\"",
           "'data: [" + llvm::join(std::vector(70, std::string("1")), ",") +
               "]'",
           "data: [0, 0, 128, 63, 0, 0, 0, 64]", data});
    };
    for (const std::string &data :
         {"data: [" + numbers + "]", "/* ' */ \"data\" :[ " + numbers + " ]",
          "data: [" + numbers + ",]", "data: [0x" + numbers + "]"}) {
      Bench bench;
      Module module = readJson(bench, jsonWith(data));
      QVERIFY2(module, bench.messages.c_str());
      QCOMPARE(bench.write(*module),
               bench.write(*bench.read(fileOf(jsonWith(data)))));
    }
    for (const char *last : {"256", "-1"}) {
      Bench bench;
      QVERIFY(
          !readJson(bench, jsonWith("data: [" + numbers + ", " + last + "]")));
    }
  }

  void aBufferThatNothingUsesSurvives() {
    Bench bench;
    std::string file =
        fileOf(addJsonWith({"0, 64]", "0, 64]}, {data: [9, 8, 7]"}));
    IRSCOPE_VERIFY_HAS(jsonOf(bench.rewrite(file)), "data:[9,8,7]");
  }

  void badJsonIsExplained() {
    for (const auto &[text, message] :
         std::initializer_list<std::pair<std::string, const char *>>{
             {"{'format': 'layers-model'}", "unknown field: format"},
             {addJsonWith({}).substr(0, 90), "cannot read this JSON"},
             {addJsonWith({}) + "{}", "cannot read this JSON"},
             {addJsonWith({}) + std::string(1, 0), "is zero"},
             {"include \"Schema.fbs\"; {}", "expecting: {"},
             {"{}", "has no subgraph"},
             {addJsonWith(
                  {"data: [0, 0, 128, 63, 0, 0, 0, 64]", "offset: 8, size: 8"}),
              "lacks the data of buffer 1"}}) {
      Bench bench;
      QVERIFY2(!readJson(bench, text), text.c_str());
      IRSCOPE_VERIFY_HAS(bench.messages, message);
    }
  }

  void controlEdgesFollowTheirOps() {
    Bench bench;
    Module module = bench.read(fileOf(kSeeds[0]));
    mlir::Operation *loop = findOp(*module, "tfl.while");
    // A new first operator moves both ends of the edge.
    mlir::OpBuilder(loop).clone(*loop)->removeAttr("tfl.control_id");
    IRSCOPE_VERIFY_HAS(jsonOf(bench.write(*module)), "data:[1,3,1,2,4,0,0]");
  }

  void damageGivesAMessageOrAModel() {
    std::mt19937 random(1);
    int opened = 0;
    for (const char *seed : kSeeds) {
      std::string file = fileOf(seed) + wideZip();
      QVERIFY(!Bench().rewrite(file).empty());
      Bench bench;
      for (int round = 0;
           round < qMax(qEnvironmentVariableIntValue("IRSCOPE_ROUNDS"), 4000);
           ++round) {
        bench.messages.clear();
        Module module = round % 8 ? bench.read(mutated(file, random))
                                  : readJson(bench, mutated(seed, random));
        if (!module) {
          QVERIFY(!bench.messages.empty());
          continue;
        }
        ++opened;
        QVERIFY2(succeeded(mlir::verify(*module)), bench.messages.c_str());
        Lineages lineages;
        module->walk([&](mlir::Operation *op) {
          lineages.try_emplace(op, Lineage{lineages.size()});
        });
        Descriptions descriptions(/*readWeights=*/true);
        QVERIFY(!captureModule(*module, lineages, descriptions).graphs.empty());
        std::string written =
            round % 2 ? bench.write(*module) : writeJson(*module);
        if (written.empty())
          IRSCOPE_VERIFY_HAS(bench.messages, "cannot be written");
        else
          QVERIFY2(round % 2 ? bench.read(written) : readJson(bench, written),
                   bench.messages.c_str());
      }
    }
    QVERIFY(opened > 1000);
  }
};

QTEST_GUILESS_MAIN(TfliteLossTest)
#include "TfliteLossTest.moc"
