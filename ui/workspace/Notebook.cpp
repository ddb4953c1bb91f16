#include "ui/workspace/Notebook.h"

#include "ui/document/Document.h"
#include "ui/workspace/Recovery.h"
#include "ui/workspace/WorkspaceFile.h"

#include <QFile>
#include <QUndoStack>

namespace irscope {

Notebook &Notebook::of(Document &document) {
  auto *existing = document.findChild<Notebook *>();
  return existing ? *existing : *new Notebook(document);
}

Notebook::Notebook(Document &document)
    : QObject(&document), m_document(document), m_guide(document) {
  m_writer.setMaxThreadCount(1);
  connect(&m_guide, &Guide::arrived, this, &Notebook::adopt);
  connect(&m_guide, &Guide::gaveUp, this, [this] {
    if (m_incoming && !m_incoming->workspace.missingPlugins().empty())
      fail(m_incoming->workspace.missingPlugins());
    m_incoming.reset();
    m_withheld.reset();
  });
  for (auto signal : {&Document::stepChanged, &Document::sourceChanged})
    connect(&document, signal, this, &Notebook::followStep);
  connect(&document, &Document::sourceChanged, this, &Notebook::followText);
  connect(&document, &Document::opened, this, [this] {
    std::vector files = withAbsolutePaths(m_document.source()).files;
    if (!m_guide.isUnderWay() &&
        std::ranges::none_of(m_workspace.setups(), [&](const Setup *setup) {
          return setup->source.files == files;
        }))
      startOver();
  });
}

Notebook::~Notebook() { m_writer.waitForDone(); }

void Notebook::fail(const std::string &message, wire::Severity severity) {
  Q_EMIT m_document.failed({.severity = severity, .message = message});
}

void Notebook::inBackground(std::function<std::function<void()>()> work) {
  ++m_pending;
  m_writer.start([this, work = std::move(work)] {
    std::function<void()> then;
    try {
      then = work();
    } catch (const std::exception &error) {
      then = [this, why = std::string(error.what())] { fail(why); };
    }
    QMetaObject::invokeMethod(this, [this, then] {
      --m_pending;
      if (then)
        then();
    });
  });
}

void Notebook::startOver() {
  if (auto recovery = std::exchange(m_recovery, nullptr)) {
    // Its lock is given up once its last write is done.
    inBackground([this, recovery]() mutable {
      recovery.reset();
      return [this] { Q_EMIT setAside(); };
    });
  }
  m_workspace = {};
  m_path.clear();
  m_current = -1;
  ++m_edition;
  Q_EMIT changed();
}

void Notebook::open(const QString &path,
                    const std::function<void(Workspace &)> &adjust) try {
  Workspace workspace = readWorkspace(path.toStdString());
  for (const std::string &file : workspace.place.setup.source.files)
    if (!QFile::exists(QString::fromStdString(file)))
      throw Error(path.toStdString() + ": its source " + file + " is missing");
  if (adjust)
    adjust(workspace);
  m_incoming = {workspace, QFileInfo(path).absoluteFilePath()};
  m_consented.clear();
  show(workspace.place);
} catch (const Error &error) {
  // Later, since the window may not be listening yet.
  inBackground([error]() -> std::function<void()> { throw error; });
}

void Notebook::show(Place place) {
  m_withheld.reset();
  const Setup &setup = place.setup;
  auto isSame = [&](const Setup &known) {
    return known.source.optTool == setup.source.optTool &&
           known.source.pipeline == setup.source.pipeline &&
           std::ranges::equal(known.options, setup.options, {},
                              &Setup::Option::value, &Setup::Option::value);
  };
  if (!setup.needsConsentFor().empty() &&
      std::ranges::none_of(m_consented, isSame)) {
    m_withheld = place;
    wire::SourceT &source = place.setup.source;
    source.optTool = source.pipeline = "";
    source.disabled = source.skips = source.fixes = {};
    source.integerIo = false;
    place.setup.options.clear();
    place = {.setup = place.setup, .look = place.look};
  }
  m_guide.goTo(std::move(place));
}

void Notebook::consent() {
  if (!m_withheld)
    return;
  m_consented.push_back(m_withheld->setup);
  show(*m_withheld);
}

void Notebook::adopt(const Place &place) {
  if (std::optional<Incoming> incoming = std::exchange(m_incoming, {})) {
    startOver();
    m_workspace = incoming->workspace;
    m_path = incoming->path;
    if (Recovery::holds(m_path)) {
      m_recovery = std::make_shared<Recovery>(m_path);
      m_path = QString::fromStdString(std::exchange(m_workspace.original, {}));
    }
    m_document.setBreakpoints(m_workspace.breakpoints);
    m_document.undoStack().clear();
    m_current = notes().empty() ? -1 : std::max<int>(m_workspace.note, 1) - 1;
    if (!m_workspace.note)
      followStep();
    inBackground([this, workspace = m_workspace] {
      QStringList stale;
      for (const std::string &sentence : workspace.staleSources())
        stale << QString::fromStdString(sentence);
      return [this, stale] {
        if (!stale.isEmpty())
          fail(stale.join('\n').toStdString(), wire::Severity::Warning);
      };
    });
  }
  Q_EMIT lookWanted(place.look);
  Q_EMIT changed();
  if (m_withheld)
    Q_EMIT consentWanted(
        QString::fromStdString(m_withheld->setup.needsConsentFor()));
}

Place Notebook::here() const {
  Place place = m_guide.here();
  place.look = lookOnShow();
  return place;
}

Workspace Notebook::contents() const {
  Workspace workspace = m_workspace;
  // What the user did not let run is still part of the workspace.
  workspace.place = m_withheld ? *m_withheld : here();
  workspace.note = m_current + 1;
  workspace.breakpoints = m_document.breakpoints();
  workspace.addPluginsInUse();
  return workspace;
}

void Notebook::save(const QString &path) {
  inBackground([this, path, revision = m_revision, edition = m_edition,
                workspace = contents()]() mutable {
    workspace.takeFingerprints();
    writeWorkspace(workspace, path.toStdString());
    return [=, this] {
      if (edition == m_edition) {
        m_workspace.place = workspace.place;
        m_workspace.fingerprints = workspace.fingerprints;
        m_path = QFileInfo(path).absoluteFilePath();
        if (revision == m_revision)
          discardChanges();
      }
      Q_EMIT saved(path);
    };
  });
}

void Notebook::discardChanges() {
  if (auto recovery = std::exchange(m_recovery, nullptr))
    inBackground([recovery] {
      QFile::remove(recovery->path());
      return nullptr;
    });
  Q_EMIT changed();
}

void Notebook::keepSafe() {
  ++m_revision;
  if (!m_recovery)
    m_recovery = std::make_shared<Recovery>();
  Workspace workspace = contents();
  m_workspace.place = workspace.place;
  workspace.original = m_path.toStdString();
  inBackground([workspace, recovery = m_recovery] {
    writeWorkspace(workspace, recovery->path().toStdString());
    return nullptr;
  });
  Q_EMIT changed();
}

bool Notebook::isAtNote() const {
  return m_current >= 0 &&
         (m_guide.isUnderWay() || m_guide.isAt(notes()[m_current].place));
}

void Notebook::followStep() {
  if (m_current < 0 || m_guide.isUnderWay())
    return;
  auto found = std::ranges::find_if(
      notes(), [this](const Note &note) { return m_guide.isAt(note.place); });
  // Someone who tries out other settings is still reading this note.
  if (!isAtNote() && found != notes().end() &&
      notes()[m_current].place.setup.isBarOptions(m_document.source()))
    m_current = found - notes().begin();
  Q_EMIT changed();
}

/// Text that was edited in the window is unsaved work, as notes are.
void Notebook::followText() {
  const wire::SourceT &kept = m_workspace.place.setup.source;
  wire::SourceT source = withAbsolutePaths(m_document.source());
  if (m_guide.isUnderWay() || !m_document.frame() ||
      source.editedText == kept.editedText)
    return;
  if (!source.editedText.empty())
    return keepSafe();
  if (source.files != kept.files || !m_recovery)
    return;
  keepSafe();
  if (notes().empty() && m_path.isEmpty())
    discardChanges();
}

void Notebook::goToNote(int index) {
  if (index < 0 || index >= notes().size() || m_incoming)
    return;
  m_current = index;
  show(notes()[index].place);
  Q_EMIT changed();
}

void Notebook::setTitle(const std::string &title) {
  if (std::exchange(m_workspace.title, title) != title)
    keepSafe();
}

void Notebook::addNote() {
  Note note{.place = here()};
  // The user set this up.
  m_consented.push_back(note.place.setup);
  m_workspace.notes.insert(notes().begin() + ++m_current, std::move(note));
  keepSafe();
}

void Notebook::editNote(const std::string &title, const std::string &text) {
  Note &note = m_workspace.notes.at(m_current);
  if (note.title == title && note.text == text)
    return;
  note.title = title;
  note.text = text;
  keepSafe();
}

void Notebook::pinNoteHere() {
  m_workspace.notes.at(m_current).place = here();
  m_consented.push_back(notes()[m_current].place.setup);
  keepSafe();
}

void Notebook::moveNote(int by) {
  std::swap(m_workspace.notes.at(m_current),
            m_workspace.notes.at(m_current + by));
  m_current += by;
  keepSafe();
}

void Notebook::removeNote() {
  m_workspace.notes.erase(notes().begin() + m_current);
  m_current = std::min<int>(m_current, notes().size() - 1);
  keepSafe();
}

} // namespace irscope
