#pragma once

#include <QFutureSynchronizer>
#include <QObject>

namespace irscope {

class Document;
class Panels;

/// Takes what is on show out of the window: to the clipboard, or to a file. The
/// outcome is copied(), or the document's exported() or failed().
class Sharing final : public QObject {
  Q_OBJECT
public:
  Sharing(Document &document, Panels &panels);

  /// The selected ops as a function of their own, or else the graph on show.
  void copyIr();
  void copyImage();
  void copyCommandLine();
  void savePicture(const QString &path, const QString &format);
  /// The whole timeline, as HTML.
  void savePage(const QString &path);
  bool hasOps() const;
  void saveReproducer(const QString &path);

Q_SIGNALS:
  void copied(const QString &what);
  /// Of work that takes a while.
  void began(const QString &what);

private:
  /// Calls `done` on the window's thread, unless the drawing fails.
  template <class Result>
  void draw(const QString &format, std::function<Result(QByteArray)> finish,
            std::function<void(Result)> done);
  /// Those that a filter leaves, or else the selected op or group.
  std::vector<uint64_t> chosenOps() const;
  void copyText(const QString &text, const QString &what);

  Document &m_document;
  Panels &m_panels;
  /// A picture is finished even when the window closes first.
  QFutureSynchronizer<void> m_pictures;
};

} // namespace irscope
