// The types, readers, conversions and blends that firmware for tilemap_to_h.py uses. It is C++11, and needs no
// Bitmap.cpp. To draw whole tiles, texfit_draw.h is quicker, and knows every format.
#ifndef _MAC_BITMAPH_
#define _MAC_BITMAPH_ 1

#include <stdint.h>
#ifdef ARDUINO
#include <Arduino.h>
#endif
#ifdef AVR_FLASH
#ifdef __AVR__
#include <avr/pgmspace.h>
#endif
#endif

namespace mac {

typedef uint16_t color565;
typedef uint16_t color4444;
typedef uint32_t color8565;
typedef uint32_t color6666;
typedef uint32_t color888;
typedef uint32_t color8888;
typedef uint8_t colorGray;
typedef float alpha;

enum PixelFormat { PF_UNKNOWN, PF_565, PF_4444, PF_6666, PF_8565, PF_888, PF_8888, PF_INDEXED, PF_MONO, PF_GRAYSCALE };

typedef struct BitmapS {
    PixelFormat pixelFormat;
    uint32_t transparentColor;
    uint32_t dataSize;
    uint32_t width;
    uint32_t height;
    const uint8_t *data;
} Bitmap;

typedef struct TilemapS {
    PixelFormat pixelFormat;
    uint32_t transparentColor;
    uint32_t dataSize;
    const uint8_t *data;
    uint32_t tileWidth;
    uint32_t tileHeight;
    uint32_t tileCount;
    uint32_t tileStride; // In bytes.
} Tilemap;

NAMED_COLOURS

inline bool pixelFormatHasAlpha(PixelFormat format) {
    return format == PF_4444 || format == PF_6666 || format == PF_8565 || format == PF_8888;
}

// 0 for one bit a pixel.
inline uint8_t pixelFormatByteWidth(PixelFormat format) {
    static const uint8_t widths[] = {0, 2, 2, 3, 3, 3, 4, 1, 0, 1};
    return format <= PF_GRAYSCALE ? widths[format] : 0;
}

// ---- Conversions. They narrow by truncating, and widen by repeating the top bits. ----

namespace detail {
// The `bits` bits of `value` that start at `shift`, brought to 8.
inline uint8_t channel(uint32_t value, int shift, int bits) {
    const unsigned narrow = unsigned(value >> shift) & ((1u << bits) - 1);
    return uint8_t(narrow << (8 - bits) | narrow >> (2 * bits - 8));
}
} // namespace detail

inline color888 convertRGBto888(uint8_t r, uint8_t g, uint8_t b) { return uint32_t(r) << 16 | uint32_t(g) << 8 | b; }
inline color888 convert8to888(uint8_t grey) { return convertRGBto888(grey, grey, grey); }
inline color888 convert1to888(uint8_t bit) { return bit & 1 ? RGB888_White : RGB888_Black; }
inline color888 convert565to888(color565 color) {
    return convertRGBto888(detail::channel(color, 11, 5), detail::channel(color, 5, 6), detail::channel(color, 0, 5));
}

inline color565 convert888to565(color888 color) {
    return color565((color >> 8 & 0xF800) | (color >> 5 & 0x07E0) | (color >> 3 & 0x001F));
}
inline color565 convertRGBto565(uint8_t r, uint8_t g, uint8_t b) { return convert888to565(convertRGBto888(r, g, b)); }
inline color565 convert8to565(uint8_t grey) { return convert888to565(convert8to888(grey)); }
inline color565 convert1to565(uint8_t bit) { return convert888to565(convert1to888(bit)); }
inline color565 convert8888to8565(color8888 color, uint8_t &a) {
    a = uint8_t(color >> 24);
    return convert888to565(color);
}
inline color565 convert8888to5565(color8888 color, uint8_t &a) {
    a = uint8_t(color >> 27);
    return convert888to565(color);
}

inline void convert888toRGB(color888 color, uint8_t &r, uint8_t &g, uint8_t &b) {
    r = uint8_t(color >> 16);
    g = uint8_t(color >> 8);
    b = uint8_t(color);
}
inline void convert8888toRGB(color8888 color, uint8_t &a, uint8_t &r, uint8_t &g, uint8_t &b) {
    a = uint8_t(color >> 24);
    convert888toRGB(color, r, g, b);
}
inline void convert565toRGB(color565 color, uint8_t &r, uint8_t &g, uint8_t &b) {
    convert888toRGB(convert565to888(color), r, g, b);
}
inline void convert8toRGB(uint8_t grey, uint8_t &r, uint8_t &g, uint8_t &b) { r = g = b = grey; }
inline void convert1toRGB(uint8_t bit, uint8_t &r, uint8_t &g, uint8_t &b) { r = g = b = bit & 1 ? 255 : 0; }

inline alpha alphaClamp(alpha value) { return value > 1 ? 1 : value > 0 ? value : 0; }
inline uint8_t alpha8bit(alpha value) { return uint8_t(alphaClamp(value) * 255); }
inline uint8_t alpha5bit(alpha value) { return uint8_t(alphaClamp(value) * 31); }
inline uint8_t alpha5bit(uint8_t value) { return value >> 3; }

// Hue is in degrees from 0 to 360; saturation and value run from 0 to 1.
inline void convertHSVtoRGB(float hue, float saturation, float value, uint8_t &r, uint8_t &g, uint8_t &b) {
    // Each channel is full within 60 degrees of its own hue, and fades out over the next 60.
    const auto level = [=](float own_hue) {
        const float apart = hue > own_hue ? hue - own_hue : own_hue - hue;
        const float fade = alphaClamp((apart > 180 ? 360 - apart : apart) / 60 - 1);
        return alpha8bit(value * (1 - saturation * fade));
    };
    r = level(0);
    g = level(120);
    b = level(240);
}
inline color888 convertHSVto888(float hue, float saturation, float value) {
    uint8_t r, g, b;
    convertHSVtoRGB(hue, saturation, value, r, g, b);
    return convertRGBto888(r, g, b);
}
inline color565 convertHSVto565(float hue, float saturation, float value) {
    return convert888to565(convertHSVto888(hue, saturation, value));
}

// ---- Blends. The most alpha gives the foreground. ----

// Moves green to the top half, so that one multiplication serves all three channels.
inline uint32_t colorPrepare565(color565 color) { return (uint32_t(color) << 16 | color) & 0x07E0F81F; }
inline uint32_t colorPrepare565(color888 color) { return colorPrepare565(convert888to565(color)); }
inline uint32_t colorPrepare565(uint8_t r, uint8_t g, uint8_t b) { return colorPrepare565(convertRGBto565(r, g, b)); }

// Alpha runs from 0 to 31.
inline color565 alphaBlendPrepared5565(uint32_t preparedForeground, uint32_t background, uint8_t a) {
    const uint32_t share = a < 31 ? a : 32;
    const uint32_t mixed = (preparedForeground * share + colorPrepare565(color565(background)) * (32 - share)) >> 5;
    return color565((mixed >> 16 & 0x07E0) | (mixed & 0xF81F));
}
inline color565 alphaBlend5565(uint32_t foreground, uint32_t background, uint8_t a) {
    return alphaBlendPrepared5565(colorPrepare565(color565(foreground)), background, a);
}
inline color565 alphaBlend8565(uint32_t foreground, uint32_t background, uint8_t a) {
    return alphaBlend5565(foreground, background, alpha5bit(a));
}

inline void colorPrepare888(color888 color, uint32_t &redBlue, uint32_t &green) {
    redBlue = color & 0xFF00FF;
    green = color & 0x00FF00;
}
inline void colorPrepare888(uint8_t r, uint8_t g, uint8_t b, uint32_t &redBlue, uint32_t &green) {
    colorPrepare888(convertRGBto888(r, g, b), redBlue, green);
}
inline color888 alphaBlendPrepared8888(uint32_t redBlue, uint32_t green, color888 background, uint8_t a) {
    const uint32_t share = uint32_t(a) + (a >> 7), rest = 256 - share;
    return ((redBlue * share + (background & 0xFF00FF) * rest + 0x800080) >> 8 & 0xFF00FF) |
           ((green * share + (background & 0x00FF00) * rest + 0x008000) >> 8 & 0x00FF00);
}
inline color888 alphaBlend8888(color888 foreground, color888 background, uint8_t a) {
    return alphaBlendPrepared8888(foreground & 0xFF00FF, foreground & 0x00FF00, background, a);
}

// Here the second colour is the foreground.
inline void alphaBlendARGB(uint8_t r1, uint8_t g1, uint8_t b1, uint8_t r2, uint8_t g2, uint8_t b2, uint8_t a,
                           uint8_t &r, uint8_t &g, uint8_t &b) {
    convert888toRGB(alphaBlend8888(convertRGBto888(r2, g2, b2), convertRGBto888(r1, g1, b1), a), r, g, b);
}

// ---- Readers ----
//
// get<FORMAT>as<OUT> reads the big-endian pixel at `p`. FORMAT is 565, 4444, 6666, 8565, 888, 8888, 8 (grey) or 1.
// The 8888 forms give full alpha for a format that has none; the others leave `a` as it is. For one bit a pixel, `a`
// or `argb` must first hold the pixel's place in its byte, where 0 is the top bit.

namespace detail {
inline uint32_t number(const uint8_t *p, int bytes) {
    uint32_t value = 0;
    for (int byte = 0; byte < bytes; byte++) {
#ifdef AVR_FLASH
#ifdef __AVR__
        value = value << 8 | pgm_read_byte(p + byte); // The tilemaps were written with --progmem.
#else
        value = value << 8 | p[byte];
#endif
#else
        value = value << 8 | p[byte];
#endif
    }
    return value;
}

// A pixel whose four channels have `bits` bits each.
inline color8888 evenly(uint32_t value, int bits) {
    const color888 color =
        convertRGBto888(channel(value, 2 * bits, bits), channel(value, bits, bits), channel(value, 0, bits));
    return uint32_t(channel(value, 3 * bits, bits)) << 24 | color;
}

inline color8888 read(PixelFormat format, const uint8_t *p, uint32_t place) {
    const color8888 opaque = 0xFF000000;
    switch (format) {
    case PF_565:
        return opaque | convert565to888(color565(number(p, 2)));
    case PF_4444:
        return evenly(number(p, 2), 4);
    case PF_6666:
        return evenly(number(p, 3), 6);
    case PF_8565:
        return number(p, 1) << 24 | convert565to888(color565(number(p + 1, 2)));
    case PF_888:
        return opaque | number(p, 3);
    case PF_8888:
        return number(p, 4);
    case PF_MONO:
        return opaque | convert1to888(uint8_t(number(p, 1) >> (7 - place % 8)));
    default:
        return opaque | convert8to888(uint8_t(number(p, 1)));
    }
}

inline color565 read565(PixelFormat format, const uint8_t *p, uint8_t &a, int alphaBits) {
    const color8888 argb = read(format, p, format == PF_MONO ? a : 0);
    if (pixelFormatHasAlpha(format)) a = uint8_t(argb >> (32 - alphaBits));
    // Widening and narrowing again would give the same, more slowly.
    if (format == PF_565 || format == PF_8565) return color565(number(p + (format == PF_8565), 2));
    return convert888to565(argb);
}
} // namespace detail

#define MAC_READERS(name, format)                                                                                      \
    inline void get##name##as5565(const uint8_t *p, uint16_t &color, uint8_t &a) {                                     \
        color = detail::read565(format, p, a, 5);                                                                      \
    }                                                                                                                  \
    inline void get##name##as8565(const uint8_t *p, uint16_t &color, uint8_t &a) {                                     \
        color = detail::read565(format, p, a, 8);                                                                      \
    }                                                                                                                  \
    inline void get##name##asARGB(const uint8_t *p, uint8_t &a, uint8_t &r, uint8_t &g, uint8_t &b) {                  \
        const color8888 argb = detail::read(format, p, format == PF_MONO ? a : 0);                                     \
        if (pixelFormatHasAlpha(format)) a = uint8_t(argb >> 24);                                                      \
        convert888toRGB(argb, r, g, b);                                                                                \
    }                                                                                                                  \
    inline void get##name##as8888(const uint8_t *p, uint32_t &argb) {                                                  \
        argb = detail::read(format, p, format == PF_MONO ? argb : 0);                                                  \
    }                                                                                                                  \
    inline void get##name##as8888(const uint8_t *p, uint8_t &r, uint8_t &g, uint8_t &b, uint8_t &a) {                  \
        convert8888toRGB(detail::read(format, p, format == PF_MONO ? a : 0), a, r, g, b);                              \
    }
MAC_READERS(565, PF_565)
MAC_READERS(4444, PF_4444)
MAC_READERS(6666, PF_6666)
MAC_READERS(8565, PF_8565)
MAC_READERS(888, PF_888)
MAC_READERS(8888, PF_8888)
MAC_READERS(8, PF_GRAYSCALE)
MAC_READERS(1, PF_MONO)
#undef MAC_READERS

typedef void (*access5565)(const uint8_t *, uint16_t &, uint8_t &);
typedef void (*access8565)(const uint8_t *, uint16_t &, uint8_t &);
typedef void (*accessARGB)(const uint8_t *, uint8_t &, uint8_t &, uint8_t &, uint8_t &);

// Stands for a function pointer, and can be called in either shape of get<FORMAT>as8888.
class access8888 {
  public:
    typedef void (*Reader)(const uint8_t *, uint32_t &);

    access8888(Reader function = nullptr) : reader(function) {}
    operator Reader() const { return reader; }

    void operator()(const uint8_t *p, uint32_t &argb) const { reader(p, argb); }
    void operator()(const uint8_t *p, uint8_t &r, uint8_t &g, uint8_t &b, uint8_t &a) const {
        uint32_t argb = reader == Reader(get1as8888) ? a : 0;
        reader(p, argb);
        convert8888toRGB(argb, a, r, g, b);
    }

  private:
    Reader reader;
};

// The reader for a format. An indexed format has none: texfit_draw.h draws it.
#define MAC_ACCESSOR(out, Pointer)                                                                                     \
    inline access##out getAccessor##out(PixelFormat format) {                                                          \
        static const Pointer readers[] = {                                                                             \
            nullptr,       get565as##out,  get4444as##out, get6666as##out, get8565as##out,                             \
            get888as##out, get8888as##out, nullptr,        get1as##out,    get8as##out};                               \
        return format <= PF_GRAYSCALE ? readers[format] : nullptr;                                                     \
    }
MAC_ACCESSOR(5565, access5565)
MAC_ACCESSOR(8565, access8565)
MAC_ACCESSOR(ARGB, accessARGB)
MAC_ACCESSOR(8888, access8888::Reader)
#undef MAC_ACCESSOR

} // namespace mac

#endif
