#include "ui/document/Edits.h"

#include "model/wire/Channel.h"

#include <QFileInfo>

namespace irscope {
namespace {

QString text(const std::string &utf8) { return QString::fromStdString(utf8); }

/// The first of `items` that is not among `others`, or null.
template <class Item>
const Item *firstNew(const std::vector<Item> &items,
                     const std::vector<Item> &others) {
  auto found = std::ranges::find_if(items, [&](const Item &item) {
    return !std::ranges::count(others, item);
  });
  return found == items.end() ? nullptr : &*found;
}

QString describeSource(const wire::SourceT &was, const wire::SourceT &is) {
  if (was.pipeline != is.pipeline)
    return is.pipeline.empty() ? "run no pipeline" : "run " + text(is.pipeline);
  if (was.data != is.data)
    return is.data.empty()       ? "use no data"
           : is.data == "random" ? "use random data"
                                 : "use " + QFileInfo(text(is.data)).fileName();
  if (const auto *name = firstNew(is.disabled, was.disabled))
    return "switch off " + text(*name);
  if (const auto *name = firstNew(was.disabled, is.disabled))
    return "switch on " + text(*name);
  if (const auto *site = firstNew(is.skips, was.skips))
    return "skip " + text(*site);
  if (const auto *site = firstNew(was.skips, is.skips))
    return "restore " + text(*site);
  if (const auto *fix = firstNew(is.fixes, was.fixes))
    return "try " + text(*fix);
  if (const auto *fix = firstNew(was.fixes, is.fixes))
    return "take back " + text(*fix);
  for (const auto &option : is.options)
    if (std::ranges::none_of(was.options,
                             [&](const auto &old) { return *old == *option; }))
      return "set " + text(option->name) + " to " + text(option->value);
  if (const auto *step = firstNew(is.tracedSteps, was.tracedSteps))
    return QString("record the patterns of step %1").arg(*step);
  if (was.integerIo != is.integerIo)
    return is.integerIo ? "use integer inputs and outputs"
                        : "use float inputs and outputs";
  if (was.editedText != is.editedText)
    return is.editedText.empty() ? "go back to the file" : "edit the source";
  if (was.chunk != is.chunk)
    return "show another chunk";
  return isSameSource(was, is) ? "" : "change the settings";
}

class Edit final : public QUndoCommand {
public:
  Edit(const QString &text, Settings before, Settings after,
       const Edits::Apply &apply)
      : QUndoCommand(text), m_before(std::move(before)),
        m_after(std::move(after)), m_apply(apply) {}

  void undo() override { m_apply(m_before); }
  void redo() override { m_apply(m_after); }

private:
  Settings m_before, m_after;
  const Edits::Apply &m_apply;
};

} // namespace

bool isSameSource(const wire::SourceT &a, const wire::SourceT &b) {
  wire::Message first = wire::Message::of(a), second = wire::Message::of(b);
  return std::ranges::equal(
      std::span(first.bytes.data(), first.bytes.size()),
      std::span(second.bytes.data(), second.bytes.size()));
}

QString describeEdit(const Settings &before, const Settings &after) {
  if (const auto *added = firstNew(after.breakpoints, before.breakpoints))
    return "break on " + text(added->text());
  if (before.breakpoints.size() > after.breakpoints.size() + 1)
    return "clear all breakpoints";
  if (const auto *gone = firstNew(before.breakpoints, after.breakpoints))
    return "clear the breakpoint on " + text(gone->text());
  return describeSource(before.source, after.source);
}

void Edits::make(Settings before, Settings after) {
  QString name = describeEdit(before, after);
  if (name.isEmpty())
    return;
  if (m_unconfirmed || !isSameSource(before.source, after.source))
    ++m_unconfirmed;
  m_stack.push(new Edit(name, std::move(before), std::move(after), m_apply));
}

void Edits::retract() {
  // An obsolete command is dropped without being undone.
  for (; m_unconfirmed > 0 && m_stack.canUndo(); --m_unconfirmed) {
    const_cast<QUndoCommand *>(m_stack.command(m_stack.index() - 1))
        ->setObsolete(true);
    m_stack.undo();
  }
  confirm();
}

void Edits::clear() {
  m_stack.clear();
  confirm();
}

} // namespace irscope
