// usage: MakeWireSeeds requests|replies OUT
// Asks an engine each kind of request, and saves one side of the exchange.

#include "tests/fuzz/Served.h"
#include "tests/fuzz/Target.h"
#include "tests/fuzz/Wire.h"

#include <fstream>

using namespace irscope;
using fuzz::Node;

namespace {

constexpr size_t kLargestSeed = 1 << 14;
constexpr const char *kRequests[] = {
    "GetSnapshot",     "GetText",        "Export",           "Extract",
    "GetCourse",       "RunModel",       "GetTensorSummary", "GetSlice",
    "SaveTensor",      "GetQuantReport", "GetSparsity",      "GetScaleOrigin",
    "GetWorkedOutput", "Explain",        "FindLoss",         "GetChannelErrors",
    "CompareOutputs",  "Bisect"};
constexpr const char *kModels[] = {
    "tests/data/dense-float.mlir", "tests/data/doubling-loop.mlir",
    "tests/data/requantize.mlir", "resources/lessons/models/matvec_dense.mlir"};

/// A request about that tensor of the last step, as far as it has such fields.
wire::Message requestOf(const flatbuffers::StructDef &kind,
                        const fuzz::Subject &subject, wire::Port port) {
  Node request = Node::tableOf(kind);
  auto set = [&]<class T>(const char *field, T value) {
    if (kind.fields.Lookup(field))
      request[field].set<T>({value});
  };
  set("step", subject.last);
  set("pass", subject.last.pass());
  set("port", port);
  set("tensor", port);
  set("ops", port.op());
  set("graph", subject.snapshot.graphs[0]->id);
  set("samples", 1u);
  if (kind.fields.Lookup("path"))
    request["path"].bytes = fuzz::scratchFolder() / "out.mlir";
  return fuzz::messageOf(request);
}

} // namespace

int main(int argc, char **argv) {
  if (argc != 3)
    fuzz::fault("usage: MakeWireSeeds requests|replies OUT");
  bool wantsRequests = std::string_view(argv[1]) == "requests";
  int count = 0;
  auto save = [&](const wire::Message &message) {
    if (message.bytes.size() <= kLargestSeed)
      std::ofstream(std::filesystem::path(argv[2]) / std::to_string(count++))
          << fuzz::bytesOf(message);
  };

  fuzz::Subject subject;
  const wire::OpT &layer =
      **std::ranges::max_element(subject.snapshot.ops, {}, [](const auto &op) {
        return op->operands.size();
      });
  for (const char *name : kRequests)
    for (wire::Port port :
         {wire::Port(layer.id, 0, true), wire::Port(layer.id, 1, false)}) {
      wire::Message request =
          requestOf(fuzz::wireSchema().table(name), subject, port);
      if (wantsRequests)
        save(request);
      else
        save(subject.engine.ask(request));
    }

  if (wantsRequests) {
    Node load = Node::tableOf(fuzz::wireSchema().table("Load"));
    load["source"]["files"].items.emplace_back();
    load["source"]["data"].bytes = "random";
    for (const char *pipeline : {"", "1", "22", "333"}) {
      load["source"]["pipeline"].bytes = pipeline;
      save(fuzz::messageOf(load));
    }
    return 0;
  }
  for (const char *model : kModels) {
    save(subject.engine.load(model, "cse,canonicalize,tfl-optimize"));
    save(subject.engine.ask(wire::Message::of(wire::GetSnapshotT())));
  }
}
