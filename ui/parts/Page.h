#pragma once

#include "ui/document/Document.h"
#include "ui/parts/Parts.h"

#include <QScrollArea>
#include <QTimer>

namespace irscope::inspection {

class Query;

/// One tab: a scrolling column that follows the document while it is visible.
class Page : public QScrollArea {
public:
  Page(Document &document, const QString &name);

  Document &document() const { return m_document; }
  virtual bool isSettled() const;

protected:
  virtual void refresh() = 0;
  /// Several causes in a row lead to one refresh.
  void refreshSoon();
  void append(QWidget *widget);

  void showEvent(QShowEvent *event) override;
  void hideEvent(QHideEvent *event) override;

private:
  friend Query;

  Document &m_document;
  QVBoxLayout *m_column;
  QTimer m_due;
  std::vector<Query *> m_queries;
};

/// A request that is asked again and again, of which only the last counts. The
/// old answer stays on show meanwhile, and fades only if the new one is slow.
class Query : public QObject {
public:
  explicit Query(Page &page);

  void fades(std::vector<Section *> sections);

  /// A reply that has samples left is asked for again, so `done` gets better
  /// and better ones. Other requests get their turn in between.
  template <class Reply, class Request>
  void ask(Request request, EngineThread::Done<Reply> done) {
    if constexpr (requires { request.patience; })
      request.patience = kPatience;
    send<Reply>(request, done);
    begin();
  }
  /// Ignores the answer that is on its way.
  void drop();
  bool isPending() const { return m_pending; }

private:
  static constexpr unsigned kPatience = 150;

  template <class Reply, class Request>
  void send(const Request &request, const EngineThread::Done<Reply> &done) {
    m_engine.ask<Reply>(request, this, [=, this](const Answer<Reply> &answer) {
      if (!isPending())
        return;
      drop();
      if constexpr (requires { answer.value->coverage; })
        m_pending = m_page.isVisible() && answer.value &&
                    answer.value->coverage && answer.value->coverage->left;
      if (m_pending)
        send<Reply>(request, done);
      done(answer);
    });
  }
  void begin();
  void setBusy(bool busy);

  Page &m_page;
  EngineThread &m_engine;
  std::vector<Section *> m_sections;
  QTimer m_slow;
  bool m_pending = false;
};

} // namespace irscope::inspection
