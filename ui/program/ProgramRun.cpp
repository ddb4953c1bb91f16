#include "ui/program/ProgramRun.h"

#include "ui/document/Document.h"

namespace irscope {
namespace {

constexpr size_t kMostWaiting = 1 << 19, kMostAtOnce = 1 << 13;
constexpr int kPauseMilliseconds = 20;

} // namespace

/// Filled by the engine's thread, and emptied by the window's.
struct ProgramRun::Backlog {
  void add(const std::string &more) {
    std::lock_guard lock(m_mutex);
    m_bytes += more;
    if (m_bytes.size() > kMostWaiting) {
      m_bytes.erase(0, m_bytes.size() - kMostWaiting / 2);
      m_hasGap = true;
    }
  }

  std::string take() {
    std::lock_guard lock(m_mutex);
    std::string taken = m_bytes.substr(0, kMostAtOnce);
    m_bytes.erase(0, taken.size());
    return std::exchange(m_hasGap, false) ? "\n[… left out …]\n" + taken
                                          : taken;
  }

private:
  std::mutex m_mutex;
  std::string m_bytes;
  bool m_hasGap = false;
};

ProgramRun::ProgramRun(Document &document, const std::string &entry,
                       QObject *parent)
    : QObject(parent), m_backlog(std::make_shared<Backlog>()) {
  wire::RunProgramT request{.step = document.step(), .entry = entry};
  document.jobEngine(this).run<wire::ProgramReportT>(
      [request, backlog = m_backlog](Engine &engine) {
        return engine.call<wire::ProgramReportT>(
            request, [&](const wire::ProgressT &progress) {
              backlog->add(progress.output);
            });
      },
      this, [this](const auto &answer) { m_answer = answer; });
  connect(&m_timer, &QTimer::timeout, this, &ProgramRun::passOn);
  m_timer.start(kPauseMilliseconds);
}

void ProgramRun::passOn() {
  if (std::string bytes = m_backlog->take(); !bytes.empty()) {
    Q_EMIT printed(m_decoder(QByteArrayView(bytes)));
  } else if (m_answer) {
    m_timer.stop();
    Q_EMIT ended(*m_answer);
  }
}

} // namespace irscope
