#include "ui/style/Theme.h"

#include <QPointer>

#include <atomic>

namespace irscope {
namespace {

std::atomic<bool> isDark = false;
thread_local int papers = 0;

struct Follower {
  QPointer<QObject> context;
  std::function<void()> follow;
};

std::vector<Follower> &followers() {
  static std::vector<Follower> all;
  std::erase_if(all, [](const Follower &each) { return !each.context; });
  return all;
}

} // namespace

const Theme &lightTheme() {
  static const Theme light;
  return light;
}

const Theme &darkTheme() {
  static const Theme dark{.isDark = true,
                          .canvas{0x14171d},
                          .panel{0x1c2028},
                          .border{0x2f3541},
                          .outline{0x414958},
                          .hover{0x292f3a},
                          .text{0xe4e8ef},
                          .mutedText{0xaab3c2},
                          .faintText{0x8993a4},
                          .accent{0x6fa1f8},
                          .accentWash{0x21334f},
                          .added{0x5cd9c3},
                          .addedWash{0x153a36},
                          .changed{0xf5c044},
                          .changedText{0xf0c566},
                          .changedWash{0x382f18},
                          .removed{0xf7776a},
                          .removedWash{0x42201f},
                          .quantized{0xddb0f0},
                          .quantizedWash{0x30253f},
                          .spot{0xff8fbd},
                          .spotWash{0x452133},
                          .edge{0x7f8a9c},
                          .group{0x303847},
                          .blank{0x262b35},
                          .families{0x262a35, 0x616e86, 0x6c6556, 0x3c6bc4,
                                    0x098375, 0x124230, 0x4a5469, 0x303b58,
                                    0x4f5116, 0x46361b, 0x513a82, 0x6950d1,
                                    0x9a622e, 0x78364c}};
  return dark;
}

const Theme &theme() { return isDark && !papers ? darkTheme() : lightTheme(); }

void useTheme(const Theme &theme) {
  if (isDark.exchange(theme.isDark) == theme.isDark)
    return;
  // A copy, since a follower may add or delete others.
  for (const Follower &each : std::vector(followers()))
    if (each.context)
      each.follow();
}

void onThemeChange(QObject *context, std::function<void()> follow) {
  followers().push_back({context, std::move(follow)});
}

QColor inTheme(const QColor &kept) {
  const Theme &now = theme(), &other = now.isDark ? lightTheme() : darkTheme();
  for (auto role :
       {&Theme::text, &Theme::mutedText, &Theme::faintText, &Theme::accent,
        &Theme::added, &Theme::changed, &Theme::changedText, &Theme::removed,
        &Theme::quantized, &Theme::canvas, &Theme::outline})
    if (other.*role == kept)
      return now.*role;
  return kept;
}

QColor stronger(const QColor &color, int percent) {
  return theme().isDark ? color.lighter(percent) : color.darker(percent);
}

QColor weaker(const QColor &color, int percent) {
  return theme().isDark ? color.darker(percent) : color.lighter(percent);
}

ForPaper::ForPaper() { ++papers; }
ForPaper::~ForPaper() { --papers; }

QFont uiFont(int pixels, QFont::Weight weight) {
  QFont font("Inter");
  font.setStyleHint(QFont::SansSerif, QFont::PreferNoShaping);
  font.setPixelSize(pixels);
  font.setWeight(weight);
  return font;
}

QFont codeFont(int pixels) {
  QFont font("DejaVu Sans Mono");
  font.setStyleHint(QFont::Monospace);
  font.setPixelSize(pixels);
  return font;
}

bool needsShaping(QStringView text) {
  return std::ranges::any_of(text, [](QChar each) {
    return each.unicode() >= 0x300 &&
           (each.isMark() || each.isSurrogate() ||
            each.joiningType() != QChar::Joining_None);
  });
}

QFont shapedFor(QStringView text, QFont font) {
  font.setStyleStrategy(needsShaping(text) ? QFont::PreferDefault
                                           : QFont::PreferNoShaping);
  return font;
}

} // namespace irscope
