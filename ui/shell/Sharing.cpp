#include "ui/shell/Sharing.h"

#include "model/wire/Describe.h"
#include "model/wire/Extract_generated.h"
#include "ui/document/WriteFile.h"
#include "ui/graph/GraphPanel.h"
#include "ui/graph/Render.h"
#include "ui/page/Page.h"
#include "ui/shell/CommandLine.h"
#include "ui/shell/Panels.h"
#include "ui/style/TextLine.h"
#include "ui/workspace/Notebook.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QtConcurrentRun>

namespace irscope {

Sharing::Sharing(Document &document, Panels &panels)
    : QObject(&panels), m_document(document), m_panels(panels) {}

std::vector<uint64_t> Sharing::chosenOps() const {
  std::vector<uint64_t> ids = m_panels.graph()->selectedOps();
  graph::ScenePtr scene = m_panels.graph()->scene();
  if (scene && scene->view.filter.kind != graph::Filter::None)
    for (const graph::Card &card : scene->cards)
      for (const graph::Card &op : card.ops())
        ids.push_back(op.id);
  std::ranges::sort(ids);
  std::vector<uint64_t> ops;
  const wire::SnapshotT &snapshot = *m_document.frame()->after;
  for (const auto &op : snapshot.ops)
    if (std::ranges::binary_search(ids, op->id) &&
        !isBoundary(kindOf(snapshot, *op)))
      ops.push_back(op->id);
  return ops;
}

bool Sharing::hasOps() const { return !chosenOps().empty(); }

void Sharing::copyText(const QString &text, const QString &what) {
  QGuiApplication::clipboard()->setText(text);
  Q_EMIT copied(what);
}

void Sharing::copyIr() {
  auto toCopy = [this](QString what) {
    return [this, what](const auto &answer) {
      if (answer.value)
        copyText(QString::fromStdString(answer.value->text), what);
      else
        Q_EMIT m_document.failed(answer.diagnostic);
    };
  };
  wire::StepId step = m_document.frame()->step;
  if (std::vector<uint64_t> ops = chosenOps(); !ops.empty())
    m_document.engine().ask<wire::ExtractedT>(
        wire::ExtractT{.step = step, .ops = ops}, this,
        toCopy(counted(ops.size(), "op", "ops") + " as IR"));
  else
    m_document.engine().ask<wire::TextT>(
        wire::GetTextT{.step = step, .graph = m_document.graph()}, this,
        toCopy("the graph as IR"));
}

void Sharing::copyCommandLine() {
  copyText(commandLineOf(m_document, m_panels.panel(), m_panels.tab()),
           m_document.source().editedText.empty()
               ? "the command line"
               : "the command line, without your edit of the source: save that "
                 "to the file, or share a workspace");
}

void Sharing::saveReproducer(const QString &path) {
  // A context of its own, so that no later request takes its place.
  auto *request = new QObject(this);
  m_document.engine().ask<wire::ExtractedT>(
      wire::ExtractT{.step = m_document.frame()->step,
                     .ops = chosenOps(),
                     .path = path.toStdString()},
      request, [this, request, path](const auto &answer) {
        request->deleteLater();
        if (answer.value)
          Q_EMIT m_document.exported(path);
        else
          Q_EMIT m_document.failed(answer.diagnostic);
      });
}

template <class Result>
void Sharing::draw(const QString &format,
                   std::function<Result(QByteArray)> finish,
                   std::function<void(Result)> done) {
  graph::ScenePtr scene = m_panels.graph()->scene();
  m_pictures.addFuture(QtConcurrent::run([=, this] {
    try {
      if (!scene)
        throw Error("there is no graph to draw");
      QMetaObject::invokeMethod(
          this, [done, result = finish(renderScene(*scene, format))] {
            done(result);
          });
    } catch (const std::exception &error) {
      QMetaObject::invokeMethod(this, [this, why = std::string(error.what())] {
        Q_EMIT m_document.failed(
            {.severity = wire::Severity::Error, .message = why});
      });
    }
  }));
}

void Sharing::copyImage() {
  draw<QImage>(
      "png",
      [](const QByteArray &bytes) {
        QImage image = QImage::fromData(bytes);
        if (image.isNull())
          throw Error("the picture is too large for the clipboard");
        return image;
      },
      [this](const QImage &image) {
        QGuiApplication::clipboard()->setImage(image);
        Q_EMIT copied("the graph as an image");
      });
}

void Sharing::savePage(const QString &path) {
  auto request = std::make_shared<wire::LoadT>();
  request->source = std::make_unique<wire::SourceT>(m_document.source());
  for (const auto &result : m_document.timeline()->jobResults)
    request->jobResults.push_back(std::make_unique<wire::JobResultT>(*result));
  auto *engine = new EngineThread;
  engine->setParent(this);
  Q_EMIT began("Drawing every step for " + path + "…");
  engine->run<QString>(
      [=, step = m_document.step(),
       workspace = Notebook::of(m_document).contents()](Engine &own) {
        writeFile(path, renderPage(own, *request, step, workspace));
        return path;
      },
      this,
      [this, engine](const Answer<QString> &answer) {
        engine->deleteLater();
        if (answer.value)
          Q_EMIT m_document.exported(*answer.value);
        else
          Q_EMIT m_document.failed(answer.diagnostic);
      });
}

void Sharing::savePicture(const QString &path, const QString &format) {
  draw<QString>(
      format,
      [path](const QByteArray &bytes) {
        writeFile(path, bytes);
        return path;
      },
      [this](const QString &saved) { Q_EMIT m_document.exported(saved); });
}

} // namespace irscope
