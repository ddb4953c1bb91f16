#pragma once

#include "ui/workspace/Guide.h"

#include <QThreadPool>

namespace irscope {

class Recovery;

/// A document's workspace: its notes, and the file that they are saved in. No
/// call blocks on a model's bytes; failures go to Document::failed.
class Notebook final : public QObject {
  Q_OBJECT
public:
  static Notebook &of(Document &document);
  ~Notebook() override;

  /// `adjust` may change what was read, before it is shown.
  void open(const QString &path,
            const std::function<void(Workspace &)> &adjust = {});
  /// Then emits saved().
  void save(const QString &path);
  /// Also drops the copy that is kept against a crash.
  void discardChanges();
  /// Lets the tools and passes run that the last consentWanted() named.
  void consent();
  /// Empty unless it was opened from a file or saved in one.
  const QString &path() const { return m_path; }
  bool hasUnsavedNotes() const { return m_recovery != nullptr; }
  bool isSettled() const { return !m_guide.isUnderWay() && m_pending == 0; }
  /// With the place that is on show.
  Workspace contents() const;

  const std::string &title() const { return m_workspace.title; }
  void setTitle(const std::string &title);
  const std::vector<Note> &notes() const { return m_workspace.notes; }
  /// The note on show, or -1. Stepping away does not change it.
  int current() const { return m_current; }
  bool isAtNote() const;
  void goToNote(int index);
  /// For what is on show, after the current note.
  void addNote();

  // These are about the current note.
  void editNote(const std::string &title, const std::string &text);
  void pinNoteHere();
  void moveNote(int by);
  void removeNote();

  /// Set by the window.
  std::function<Look()> lookOnShow = [] { return Look(); };

Q_SIGNALS:
  /// Of the notes, the current one, the path or what is unsaved.
  void changed();
  void saved(const QString &path);
  void lookWanted(const irscope::Look &look);
  void consentWanted(const QString &toolOrPass);
  /// Other files were opened, and the unsaved notes are among the recent files.
  void setAside();

private:
  explicit Notebook(Document &document);

  Place here() const;
  void show(Place place);
  void adopt(const Place &place);
  void followStep();
  void followText();
  void startOver();
  void keepSafe();
  void fail(const std::string &message,
            wire::Severity severity = wire::Severity::Error);
  /// `work` runs on the writer's thread, and gives what to do on this one.
  void inBackground(std::function<std::function<void()>()> work);

  /// A workspace that is being opened; the present one stays until it is there.
  struct Incoming {
    Workspace workspace;
    QString path;
  };

  Document &m_document;
  Guide m_guide;
  Workspace m_workspace;
  QString m_path;
  int m_current = -1;
  std::optional<Incoming> m_incoming;
  /// The place that waits for consent, and what has been given it.
  std::optional<Place> m_withheld;
  std::vector<Setup> m_consented;
  std::shared_ptr<Recovery> m_recovery;
  /// These count the workspaces, and the edits of their notes.
  uint64_t m_edition = 0, m_revision = 0;
  int m_pending = 0;
  /// One thread, so that writes keep their order.
  QThreadPool m_writer;
};

} // namespace irscope
