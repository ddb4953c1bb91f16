#include "ui/page/Page.h"

#include "model/wire/Describe.h"
#include "ui/page/Film.h"
#include "ui/timeline/Caption.h"

#include <QFile>
#include <QFileInfo>
#include <QJsonDocument>

// The macro must be used outside any namespace.
static void linkPageResources() { Q_INIT_RESOURCE(page); }

namespace irscope {
namespace {

/// A pass whose rewrites would have more cards between them than this is drawn
/// as one step.
constexpr size_t kMostCardsInPass = 100'000;

QString text(const std::string &utf8) { return graph::printable(utf8); }

QString fileName(const std::string &path) {
  return QFileInfo(QString::fromStdString(path)).fileName();
}

using Notes = std::multimap<uint64_t, const Note *>;

Notes notesAbout(const wire::SourceT &source, const wire::TimelineT &timeline,
                 const Workspace &workspace) {
  Notes notes;
  for (const Note &note : workspace.notes)
    if (auto step = findStep(timeline, note.place.step);
        step && note.place.setup.isBarOptions(source))
      notes.emplace(wire::orderOf(*step), &note);
  return notes;
}

std::vector<wire::StepId> stepsToDraw(const wire::TimelineT &timeline,
                                      wire::StepId start, const Notes &notes) {
  std::vector<wire::StepId> steps;
  for (unsigned pass = 0; pass < timeline.steps.size(); ++pass) {
    const wire::StepT &step = *timeline.steps[pass];
    size_t count = step.rewrites.size();
    for (unsigned number = 1;
         step.status == wire::Status::Done && number <= count + 1; ++number) {
      wire::StepId id(pass, number % (count + 1));
      if (id == start || notes.contains(wire::orderOf(id)) ||
          (id.rewrite() ? count * step.ops <= kMostCardsInPass
                        : pass == 0 || step.changed))
        steps.push_back(id);
    }
  }
  return steps;
}

/// That of the rewrite, else the first in which anything changed.
uint64_t graphToDraw(const Frame &frame, uint64_t subject) {
  const wire::SnapshotT &after = *frame.after;
  int op = wire::findOp(after, subject);
  if (op < 0)
    op = std::ranges::find_if(
             frame.diff.change,
             [](Change change) { return change != Change::None; }) -
         frame.diff.change.begin();
  if (op < after.ops.size())
    return wire::graphShowing(after, *after.ops[op], after.graphs[0]->id).id;
  return after.graphs.empty() ? 0 : after.graphs[0]->id;
}

QJsonArray boxOf(const QRectF &box) {
  QRect whole = box.toAlignedRect();
  return {whole.x(), whole.y(), whole.width(), whole.height()};
}

/// A file's folder may say who made the page, and where.
QString withoutFolders(QString words, const wire::SourceT &source) {
  for (const std::string &path : source.files)
    words.replace(QString::fromStdString(path), fileName(path));
  return words;
}

QJsonObject describe(const wire::TimelineT &timeline,
                     const wire::SourceT &source, const graph::Scene &scene,
                     const Frame &frame) {
  wire::StepId id = frame.step;
  const wire::StepT &step = *timeline.steps[id.pass()];
  QJsonArray caption;
  Spans spans = captionOf(timeline, frame);
  // With nothing to step to, the hint at its end names the window's keys.
  if (timeline.steps.size() == 1)
    spans.pop_back();
  for (const Span &span : spans)
    caption.append(QJsonArray{withoutFolders(span.text, source),
                              span.font.weight() > QFont::Normal});
  QJsonObject json{
      {"id", text(wire::stepText(id))},
      {"pass", int(id.pass())},
      {"position", positionText(timeline, id)},
      {"title", step.isFile ? fileName(step.pass) : text(step.pass)},
      {"ops", int(frame.after->opCount)},
      {"caption", caption},
      {"graph", QString::number(scene.graph, 16)},
      {"bounds", boxOf(scene.bounds)}};
  if (id.rewrite()) {
    const wire::RewriteT &rewrite = *step.rewrites[id.rewrite() - 1];
    json["rewrite"] = text(rewrite.name);
    json["label"] = text(rewrite.label);
  }
  if (!scene.focus.isNull() || !scene.changes.empty())
    json["focus"] =
        boxOf(scene.focus.isNull() ? scene.changes.front() : scene.focus);
  return json;
}

QByteArray resource(const QString &name) {
  QFile file(":/page/" + name);
  return file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
}

QByteArray pageOf(const QJsonObject &data) {
  linkPageResources();
  // So that no text can end the script that holds it.
  QByteArray json = QJsonDocument(data)
                        .toJson(QJsonDocument::Compact)
                        .replace('<', "\\u003c");
  return resource("page.html")
      .replace("@style", resource("page.css"))
      .replace("@script", resource("page.js"))
      .replace("@data", json);
}

} // namespace

QByteArray renderPage(Engine &engine, const wire::LoadT &request,
                      wire::StepId start, const Workspace &workspace,
                      const Engine::Report &report) {
  ForPaper light;
  FrameSource frames;
  const wire::SourceT &source = *request.source;
  const wire::TimelineT &timeline = *frames.load(engine, request, report);
  Notes notes = notesAbout(source, timeline, workspace);
  std::vector<wire::StepId> ids = stepsToDraw(timeline, start, notes);
  Film film;
  QJsonArray steps;
  graph::ScenePtr scene;
  for (wire::StepId id : ids) {
    if (report)
      report({.pass = "drawing",
              .done = uint32_t(steps.size()),
              .total = uint32_t(ids.size())});
    FramePtr frame = frames.frame(engine, id, wire::stepBefore(id));
    graph::RewriteNote note = graph::noteFor(timeline, *frame);
    scene = graph::makeScene(
        {frame, graphToDraw(*frame, note.subject), graph::Side::Overlay, note},
        scene.get());
    QJsonObject step = describe(timeline, source, *scene, *frame);
    step["drawing"] = film.add(*scene);
    QJsonArray own;
    for (auto [at, end] = notes.equal_range(wire::orderOf(id)); at != end; ++at)
      own.append(QJsonArray{QString::fromStdString(at->second->title),
                            QString::fromStdString(at->second->text)});
    step["notes"] = own;
    steps.append(step);
  }
  QJsonObject data = film.tables();
  QStringList files;
  for (const std::string &path : source.files)
    files << fileName(path);
  data["title"] =
      workspace.title.empty() ? files.join(", ") : text(workspace.title);
  data["origin"] = withoutFolders(text(timeline.origin), source);
  data["start"] = text(wire::stepText(start));
  data["steps"] = steps;
  return pageOf(data);
}

} // namespace irscope
