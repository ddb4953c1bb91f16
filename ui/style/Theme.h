#pragma once

#include <QColor>
#include <QFont>

#include <array>
#include <functional>

class QObject;

namespace irscope {

/// Every colour that more than one panel paints with.
struct Theme {
  bool isDark = false;
  QColor canvas{0xffffff};
  QColor panel{0xf6f7f9};
  QColor border{0xdde1e7};
  /// Of controls.
  QColor outline{0xcdd3dc};
  QColor hover{0xe9ecf1};
  QColor text{0x1c2330};
  QColor mutedText{0x505a6a};
  QColor faintText{0x687282};
  QColor accent{0x2a5fc4};
  QColor accentWash{0xdfe9fa};
  QColor added{0x00736a};
  QColor addedWash{0xd8eee8};
  QColor changed{0xc67f00};
  /// For words; `changed` is too light to read.
  QColor changedText{0x8f5a00};
  QColor changedWash{0xfcefd4};
  QColor removed{0xb92c2c};
  QColor removedWash{0xfae3e4};
  QColor quantized{0x843a9a};
  QColor quantizedWash{0xf3eafa};
  /// What a panel points at in the graph.
  QColor spot{0xb8195f};
  QColor spotWash{0xfde3ee};

  QColor edge{0x7d8899};
  /// The header of a collapsed group, and of a card with nothing to show.
  QColor group{0xe9edf4};
  QColor blank{0xf3f4f6};
  /// A card's title has whichever of these stands out from its header.
  QColor darkInk{0x1c2330};
  QColor lightInk{0xffffff};
  /// Headers, in the order of wire::Family. Within each of the three lists, a
  /// test keeps the colours apart for each kind of colour blindness.
  std::array<QColor, 14> families{
      0xf9fafb, 0x556174, 0x2f3848, 0x3861a8, 0x0b7a6b, 0xc4e9d4, 0xd7dde8,
      0xaad6f3, 0xe9eba0, 0xe3cdb0, 0xcbb3f7, 0x46308a, 0x7a5230, 0xe8a0c0};
  std::array<QColor, 8> categories{0x8fcdf0, 0xf0b53c, 0x3b2a70, 0x007e58,
                                   0xd996bd, 0xa8420a, 0x0061a7, 0xf5ee8a};
  /// From least to most.
  std::array<QColor, 5> heat{0xfdf0b8, 0xfbc064, 0xee8442, 0xb5364f, 0x54185e};
};

/// Read it when painting, and a widget follows every change of theme.
const Theme &theme();
const Theme &lightTheme();
const Theme &darkTheme();
/// Only for setThemeChoice() (Style.h), which also restyles the widgets.
void useTheme(const Theme &theme);
/// Calls `follow` after each change of theme, for as long as `context` lives.
void onThemeChange(QObject *context, std::function<void()> follow);
/// What a colour kept from either theme is called in the current one. Any other
/// colour stays as it is.
QColor inTheme(const QColor &kept);
/// Further from the canvas: darker in the light theme, lighter in the dark one.
QColor stronger(const QColor &color, int percent);
QColor weaker(const QColor &color, int percent);

/// While it lives, theme() is the light one on this thread, as exports want.
class ForPaper {
public:
  ForPaper();
  ForPaper(const ForPaper &) = delete;
  ~ForPaper();
};

/// Sizes are in pixels, so that layouts and exports agree on every screen.
/// Shaping is off, or Inter would respell "3x3" as "3×3" and "->" as an arrow.
QFont uiFont(int pixels = 13, QFont::Weight weight = QFont::Normal);
QFont codeFont(int pixels = 12);
/// Whether the text has letters that join or combine, as in Arabic.
bool needsShaping(QStringView text);
/// `font`, with shaping on exactly when the text needs it.
QFont shapedFor(QStringView text, QFont font);

} // namespace irscope
