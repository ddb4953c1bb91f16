// What a client sends, to an engine that has a quantized model open. A client
// may have its engine read, write and run files, so paths are replaced.

#include "model/wire/Extract_generated.h"
#include "model/wire/Run_generated.h"
#include "model/wire/Tensors_generated.h"
#include "tests/fuzz/Served.h"
#include "tests/fuzz/Target.h"
#include "tests/fuzz/Wire.h"

namespace irscope::fuzz {
namespace {

Subject &subject() {
  static Subject only;
  return only;
}

template <class Request>
void confinePath(wire::Message &message, const char *name) {
  if (std::optional<Request> request = message.as<Request>();
      request && !request->path.empty()) {
    request->path = scratchFolder() / name;
    message = wire::Message::of(*request);
  }
}

void confine(wire::SourceT &source) {
  constexpr const char *kPipelines[] = {"", "float", "int8",
                                        "cse,canonicalize"};
  for (std::string &file : source.files)
    file = IRSCOPE_SOURCE "/tests/data/dense-float.mlir";
  source.pipeline = kPipelines[source.pipeline.size() % std::size(kPipelines)];
  source.data = source.data.empty() ? "" : "random";
  source.optTool = source.debugInfo = source.editedText = "";
  auto mayBePath = [](const std::string &text) {
    return text.find_first_of("./") != std::string::npos;
  };
  std::erase_if(source.fixes, mayBePath);
  std::erase_if(source.options,
                [&](const auto &option) { return mayBePath(option->value); });
}

} // namespace

std::optional<std::string> mutate(std::string_view bytes, Dice &dice) {
  std::vector<uint64_t> ids{0, subject().snapshot.graphs.at(0)->id};
  for (const auto &op : subject().snapshot.ops)
    ids.push_back(op->id);
  return mutateMessage(bytes, dice, ids);
}

void testOne(std::string_view bytes) {
  for (wire::Message &request : messagesIn(bytes)) {
    confinePath<wire::ExportT>(request, "model.tflite");
    confinePath<wire::ExtractT>(request, "part.mlir");
    confinePath<wire::RunModelT>(request, "outputs.npz");
    confinePath<wire::SaveTensorT>(request, "tensor.npy");
    if (std::optional<wire::LoadT> load = request.as<wire::LoadT>()) {
      confine(*load->source);
      if (load->baseline)
        confine(*load->baseline);
      Served().ask(wire::Message::of(*load));
    } else if (!request.is<wire::RunProgramT>()) {
      subject().engine.ask(request);
    }
  }
}

} // namespace irscope::fuzz
