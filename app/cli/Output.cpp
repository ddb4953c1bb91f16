#include "app/cli/Output.h"

#include "model/wire/Describe.h"

#include <QJsonDocument>

#include <unistd.h>

namespace irscope {
namespace {

std::vector<std::pair<QByteArray, QByteArray>> pathNames;

QByteArray withPathsNamed(QByteArray text) {
  for (const auto &[path, name] : pathNames)
    text.replace(path, name);
  return text;
}

} // namespace

void printPathAs(const std::string &path, const std::string &name) {
  pathNames.emplace_back(path.c_str(), name.c_str());
}

std::string printable(std::string_view text) {
  std::string safe =
      withPathsNamed({text.data(), qsizetype(text.size())}).toStdString();
  std::ranges::replace_if(
      safe, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, '?');
  return safe;
}

void printLine(std::string_view line) { puts(printable(line).c_str()); }

void printTable(const std::vector<std::vector<std::string>> &rows) {
  auto widthOf = [](const std::string &cell) {
    return toJson(printable(cell)).size();
  };
  std::vector<qsizetype> widths;
  for (const auto &row : rows)
    for (size_t column = 0; column + 1 < row.size(); ++column) {
      widths.resize(std::max(widths.size(), column + 1));
      widths[column] = std::max(widths[column], widthOf(row[column]));
    }
  for (const auto &row : rows) {
    std::string line;
    for (size_t column = 0; column < row.size(); ++column) {
      line += row[column];
      if (column + 1 < row.size())
        line.append(widths[column] - widthOf(row[column]) + 2, ' ');
    }
    printLine(line.erase(line.find_last_not_of(' ') + 1));
  }
}

void printJson(const QJsonObject &object) {
  fputs(withPathsNamed(QJsonDocument(object).toJson()).constData(), stdout);
}

void printError(std::string_view message) {
  const char *lead = "irscope: ";
  for (auto line : std::views::split(message, '\n'))
    fprintf(stderr, "%s%s\n", std::exchange(lead, ""),
            printable({line.begin(), line.end()}).c_str());
}

void ProgressLine::operator()(const wire::ProgressT &progress) const {
  if (!isatty(STDERR_FILENO))
    return;
  std::string text = printable(progress.pass);
  if (progress.total)
    text += " " + std::to_string(progress.done) + "/" +
            std::to_string(progress.total);
  fprintf(stderr, "\r\033[K%.78s", text.c_str());
}

ProgressLine::~ProgressLine() {
  if (isatty(STDERR_FILENO))
    fputs("\r\033[K", stderr);
}

void quietQt() {
  static QtMessageHandler usual = qInstallMessageHandler(
      [](QtMsgType type, const QMessageLogContext &context,
         const QString &message) {
        if (!message.contains("XDG_RUNTIME_DIR") &&
            !message.contains("propagateSizeHints") &&
            !message.contains("Qt depends on a UTF-8 locale"))
          usual(type, context, message);
      });
}

QJsonObject toJson(const wire::SnapshotT &snapshot, const wire::OpT &op) {
  return {{"name", toJson(op.name)},
          {"kind", toJson(kindOf(snapshot, op).name)},
          {"index", op.position}};
}

} // namespace irscope
