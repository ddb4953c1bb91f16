#include "app/cli/Output.h"
#include "app/cli/Session.h"
#include "model/wire/Extract_generated.h"
#include "ui/document/Address.h"
#include "ui/document/WriteFile.h"
#include "ui/graph/Render.h"
#include "ui/page/Page.h"
#include "ui/workspace/WorkspaceFile.h"

#include <QFileInfo>
#include <QGuiApplication>

namespace irscope {
namespace {

int reportWritten(const Invocation &invocation) {
  if (invocation.json)
    printJson({{"output", toJson(invocation.output)}});
  return 0;
}

void writeReproducer(const Invocation &invocation, Session &session) {
  wire::ExtractT request{.step = session.step(), .path = invocation.output};
  SnapshotPtr snapshot = session.snapshot();
  for (const std::string &name : invocation.only) {
    auto found = findAddress(*snapshot, QString::fromStdString(name));
    if (!found)
      throw Error("no op is called '" + name + "'");
    request.ops.push_back(found->op);
  }
  session.engine().call<wire::ExtractedT>(request);
}

/// Why the passes left an op as it is, a line for each reason.
std::string refusalsOf(const Session &session, uint64_t op) {
  std::string lines;
  for (unsigned pass = 0; op && pass <= session.step().pass(); ++pass)
    for (const auto &refusal : session.timeline().steps[pass]->refusals)
      if (refusal->op == op && lines.find(refusal->reason) == std::string::npos)
        lines +=
            "\n  " + refusal->rewrite + " did not apply: " + refusal->reason;
  return lines;
}

void writeWhole(const Invocation &invocation, Session &session) try {
  session.engine().call<wire::DoneT>(
      wire::ExportT{.step = session.step(), .path = invocation.output});
} catch (const Fault &fault) {
  throw Error(fault.what() + refusalsOf(session, fault.diagnostic.op));
}

QByteArray drawStep(const Invocation &invocation, Session &session,
                    const QString &format) {
  bool overlay = invocation.view == "overlay" || invocation.from;
  Frame frame = *session.frame(invocation.from.value_or(
      overlay ? wire::stepBefore(session.step()) : session.step()));
  if (invocation.from)
    frame.comparison = Comparison::Pinned;
  const auto &graphs = frame.after->graphs;
  if (graphs.empty())
    throw Error("there is no graph to draw: the module has no ops");
  if (invocation.graph >= graphs.size())
    throw Error("there is no graph " + std::to_string(*invocation.graph));
  return renderGraph(frame, graphs[invocation.graph.value_or(0)]->id, overlay,
                     format, graph::noteFor(session.timeline(), frame));
}

QByteArray drawTimeline(const Invocation &invocation, Session &session) {
  wire::LoadT request;
  request.source = std::make_unique<wire::SourceT>(invocation.source);
  return renderPage(
      session.engine(), request, invocation.step.value_or(wire::StepId()),
      invocation.workspace.empty() ? Workspace()
                                   : readWorkspace(invocation.workspace),
      ProgressLine());
}

} // namespace

int convert(const Invocation &invocation, Session &session) {
  if (!invocation.only.empty())
    writeReproducer(invocation, session);
  else
    writeWhole(invocation, session);
  return reportWritten(invocation);
}

int render(const Invocation &invocation, Session &session) {
  // Fonts need an application object, but no display.
  qputenv("QT_QPA_PLATFORM", "offscreen");
  quietQt();
  int argc = 1;
  char name[] = "irscope", *argv[] = {name, nullptr};
  QGuiApplication application(argc, argv);

  QString path = QString::fromStdString(invocation.output);
  QString format = QFileInfo(path).suffix().toLower();
  QByteArray picture = format == "html" ? drawTimeline(invocation, session)
                                        : drawStep(invocation, session, format);
  writeFile(invocation.output, picture);
  return reportWritten(invocation);
}

} // namespace irscope
