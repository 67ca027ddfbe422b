/* Draws texfit's tilemaps: clipped, flipped, keyed and blended. It is C99, and needs no library and no heap.
 *
 *     uint16_t pixels[320 * 240];
 *     texfit_frame frame = texfit_frame_565(pixels, 320, 240);
 *     texfit_draw_image(&frame, &background_tiles, 0, 0);
 *     texfit_draw_tile(&frame, &hero_tiles, 7, x, y, TEXFIT_FLIP_ACROSS);
 *
 * To draw a line at a time, make a frame one pixel high, and set its `top` to each line before you draw the scene.
 * The crate texfit-pixel gives the same pixels. */
#ifndef TEXFIT_DRAW_H
#define TEXFIT_DRAW_H

#include <stddef.h>
#include <stdint.h>
#ifdef __AVR__
#include <avr/pgmspace.h>
#endif

/* A function that is copied into each caller, where its constant arguments remove most of it. With no
 * optimiser they would not, and the copies would not fit the flash or the stack. */
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define TEXFIT_SPECIALISED static inline __attribute__((always_inline))
#else
#define TEXFIT_SPECIALISED static inline
#endif

enum {
    TEXFIT_565,
    TEXFIT_4444,
    TEXFIT_6666,
    TEXFIT_8565,
    TEXFIT_888,
    TEXFIT_8888,
    TEXFIT_I1,
    TEXFIT_I2,
    TEXFIT_I4,
    TEXFIT_I8,
    TEXFIT_GREY,
    TEXFIT_MONO
};

/* The flags of a tilemap. */
enum { TEXFIT_KEYED = 1, TEXFIT_LITTLE_ENDIAN = 2, TEXFIT_BGR = 4, TEXFIT_PROGMEM = 8 };

enum { TEXFIT_FLIP_ACROSS = 1, TEXFIT_FLIP_DOWN = 2 };

/* A cell of a level, for texfit_draw_map. A tile past the last, such as TEXFIT_NO_TILE, draws nothing. */
#define TEXFIT_CELL(tile, flip) ((uint16_t)((unsigned)(tile) | (unsigned)(flip) << 14))
#define TEXFIT_NO_TILE 0x3FFFu

/* A sheet of equal tiles. They are numbered as they lay in the picture, from left to right and then down, whether or
 * not equal ones are stored once. */
typedef struct texfit_tilemap {
    const uint8_t *pixels;
    const uint8_t *palette; /* An 8888 pixel for each entry. */
    const uint8_t *map;     /* For each tile, little-endian: its stored tile times 4, plus its flip. */
    uint32_t key;
    uint16_t tile_width, tile_height;
    uint16_t columns, rows;
    uint8_t format, flags;
    uint8_t cell_bytes; /* Of each number in the map; 0 if there is none. */
} texfit_tilemap;

/* The visible part of a tile. It is always read forwards; a flip makes the steps through the frame negative. */
typedef struct texfit_span {
    const uint8_t *source;
    size_t source_stride;
    size_t first_column, width, height;
    uint8_t *to;
    ptrdiff_t step, row_step;
} texfit_span;

/* Pixels that stand for a rectangle of the screen, whose corner is at `left`, `top`. */
typedef struct texfit_frame {
    void *pixels;
    int32_t left, top, width, height;
    int32_t stride; /* In pixels. */
    uint8_t pixel_bytes;
    void (*draw)(const texfit_tilemap *, const texfit_span *);
} texfit_frame;

/* ---- Reading pixels ---- */

TEXFIT_SPECIALISED uint32_t texfit_byte(const uint8_t *at, unsigned flags) {
#ifdef __AVR__
    if (flags & TEXFIT_PROGMEM) return pgm_read_byte(at);
#endif
    (void)flags;
    return *at;
}

TEXFIT_SPECIALISED uint32_t texfit_number(const uint8_t *at, unsigned bytes, unsigned flags) {
    uint32_t value = 0;
    for (unsigned byte = 0; byte < bytes; byte++) {
        value |= texfit_byte(at + byte, flags) << 8 * (flags & TEXFIT_LITTLE_ENDIAN ? byte : bytes - 1 - byte);
    }
    return value;
}

TEXFIT_SPECIALISED unsigned texfit_bits(unsigned format) {
    static const uint8_t bits[] = {16, 16, 24, 24, 24, 32, 1, 2, 4, 8, 8, 1};
    return bits[format];
}

/* A pixel's channels, from its lowest bits up. */
enum { TEXFIT_BLUE, TEXFIT_GREEN, TEXFIT_RED, TEXFIT_ALPHA };

TEXFIT_SPECIALISED unsigned texfit_channel_bits(unsigned format, unsigned channel) {
    if (format == TEXFIT_565 || format == TEXFIT_8565)
        return channel == TEXFIT_ALPHA ? 8 : channel == TEXFIT_GREEN ? 6 : 5;
    return format == TEXFIT_4444 ? 4 : format == TEXFIT_6666 ? 6 : 8;
}

/* One channel of the pixel at `from`, in its own bits. Only the bytes that hold it are read. */
TEXFIT_SPECIALISED unsigned texfit_field(const uint8_t *from, unsigned format, unsigned flags, unsigned channel) {
    if (format == TEXFIT_GREY) return (unsigned)texfit_byte(from, flags);
    if (flags & TEXFIT_BGR && (channel == TEXFIT_RED || channel == TEXFIT_BLUE)) channel ^= TEXFIT_RED;
    const unsigned bits = texfit_channel_bits(format, channel), bytes = texfit_bits(format) / 8;
    const unsigned shift = channel * texfit_channel_bits(format, TEXFIT_BLUE) +
                           (channel > TEXFIT_GREEN && (format == TEXFIT_565 || format == TEXFIT_8565));
    const unsigned lowest = shift / 8, count = (shift + bits + 7) / 8 - lowest;
    const uint8_t *at = from + (flags & TEXFIT_LITTLE_ENDIAN ? lowest : bytes - lowest - count);
    return (unsigned)(texfit_number(at, count, flags) >> shift % 8) & ((1u << bits) - 1);
}

/* One channel in `wanted` bits. It is narrowed by cutting off its low bits, and widened by repeating its top ones. */
TEXFIT_SPECIALISED unsigned texfit_channel(const uint8_t *from, unsigned format, unsigned flags, unsigned channel,
                                           unsigned wanted) {
    const unsigned bits = texfit_channel_bits(format, channel), field = texfit_field(from, format, flags, channel);
    return bits >= wanted ? field >> (bits - wanted) : field * ((1u << bits) + 1) >> (2 * bits - wanted);
}

TEXFIT_SPECIALISED uint32_t texfit_rgb565(const uint8_t *from, unsigned format, unsigned flags) {
    if (!(flags & TEXFIT_BGR)) {
        const unsigned has_alpha_first = format == TEXFIT_8565 && !(flags & TEXFIT_LITTLE_ENDIAN);
        if (format == TEXFIT_565 || format == TEXFIT_8565) return texfit_number(from + has_alpha_first, 2, flags);
        if (format == TEXFIT_6666) {
            const uint32_t value = texfit_number(from, 3, flags);
            return (value >> 2 & 0xF800) | (value >> 1 & 0x07FF);
        }
    }
    return (texfit_channel(from, format, flags, TEXFIT_RED, 5) << 6 |
            texfit_channel(from, format, flags, TEXFIT_GREEN, 6))
               << 5 |
           texfit_channel(from, format, flags, TEXFIT_BLUE, 5);
}

/* ---- Writing pixels ---- */

TEXFIT_SPECIALISED void texfit_put_565(uint8_t *to, const uint8_t *from, unsigned format, unsigned flags,
                                       unsigned alpha) {
    /* With green moved to the top half, one multiplication serves all three channels. */
    const uint32_t apart = 0x07E0F81F, halves = 0x02008010;
    uint16_t *pixel = (uint16_t *)(void *)to;
    uint32_t colour = texfit_rgb565(from, format, flags);
    if (alpha != 255) {
        const uint32_t over = (colour << 16 | colour) & apart, under = ((uint32_t)*pixel << 16 | *pixel) & apart;
        colour = ((over - under) * ((alpha + 4) >> 3) + (under << 5) + halves) >> 5 & apart;
        colour |= colour >> 16;
    }
    *pixel = (uint16_t)colour;
}

TEXFIT_SPECIALISED uint8_t texfit_mix(unsigned over, unsigned under, unsigned alpha) {
    return (uint8_t)(alpha == 255 ? over : under + (((over - under) * (alpha + (alpha >> 7)) + 128) >> 8));
}

TEXFIT_SPECIALISED void texfit_put_888(uint8_t *to, const uint8_t *from, unsigned format, unsigned flags,
                                       unsigned alpha) {
    const unsigned red = texfit_channel(from, format, flags, TEXFIT_RED, 8);
    const unsigned green = texfit_channel(from, format, flags, TEXFIT_GREEN, 8);
    const unsigned blue = texfit_channel(from, format, flags, TEXFIT_BLUE, 8);
    to[0] = texfit_mix(red, to[0], alpha);
    to[1] = texfit_mix(green, to[1], alpha);
    to[2] = texfit_mix(blue, to[2], alpha);
}

TEXFIT_SPECIALISED void texfit_put(uint8_t *to, int is_565, const uint8_t *from, unsigned format, unsigned flags) {
    const int has_alpha = format != TEXFIT_565 && format != TEXFIT_888 && format != TEXFIT_GREY;
    const unsigned opaque = (1u << texfit_channel_bits(format, TEXFIT_ALPHA)) - 1;
    const unsigned stored = has_alpha ? texfit_field(from, format, flags, TEXFIT_ALPHA) : opaque;
    if (stored == opaque) {
        is_565 ? texfit_put_565(to, from, format, flags, 255) : texfit_put_888(to, from, format, flags, 255);
    } else if (stored != 0) {
        const unsigned alpha = texfit_channel(from, format, flags, TEXFIT_ALPHA, 8);
        is_565 ? texfit_put_565(to, from, format, flags, alpha) : texfit_put_888(to, from, format, flags, alpha);
    }
}

/* ---- Loops ---- */

/* Whether the pixel at `from` is the key, both read as little-endian numbers: processors load those as they are. */
TEXFIT_SPECIALISED int texfit_is_key(const uint8_t *from, unsigned bytes, unsigned flags, uint32_t key) {
    return (flags & TEXFIT_KEYED) && texfit_number(from, 2, flags | TEXFIT_LITTLE_ENDIAN) == (key & 0xFFFF) &&
           (bytes == 2 || texfit_byte(from + 2, flags) == key >> 16);
}

/* For the formats that have channels. Where a pixel is little work, taking them `in_pairs` saves much of the loop. */
TEXFIT_SPECIALISED void texfit_draw_packed(const texfit_span *span, int is_565, unsigned format, unsigned flags,
                                           uint32_t key, int in_pairs) {
    const unsigned bytes = texfit_bits(format) / 8;
    const ptrdiff_t step = span->step;
    if (!(flags & TEXFIT_LITTLE_ENDIAN))
        key = ((key & 0xFF) << 16 | (key & 0xFF00) | key >> 16) >> (bytes == 2 ? 8 : 0);
    for (size_t row = 0; row < span->height; row++) {
        const uint8_t *from = span->source + row * span->source_stride + span->first_column * bytes;
        const uint8_t *end = from + span->width * bytes;
        uint8_t *to = span->to + (ptrdiff_t)row * span->row_step;
        for (size_t pairs = in_pairs ? (span->width - 1) / 2 : 0; pairs > 0;
             pairs--, from += 2 * bytes, to += 2 * step) {
            if (!texfit_is_key(from, bytes, flags, key)) texfit_put(to, is_565, from, format, flags);
            if (!texfit_is_key(from + bytes, bytes, flags, key))
                texfit_put(to + step, is_565, from + bytes, format, flags);
        }
        for (;; to += step) {
            if (!texfit_is_key(from, bytes, flags, key)) texfit_put(to, is_565, from, format, flags);
            if ((from += bytes) == end) break;
        }
    }
}

/* For the formats of 8 bits or fewer. */
TEXFIT_SPECIALISED void texfit_draw_narrow(const texfit_tilemap *tiles, const texfit_span *span, int is_565,
                                           unsigned format, unsigned flags) {
    const unsigned bits = texfit_bits(format), in_byte = 8 / bits, mask = (1u << bits) - 1;
    const unsigned key = flags & TEXFIT_KEYED ? (unsigned)tiles->key : 256;
    const uint8_t *palette = tiles->palette;
    const ptrdiff_t step = span->step;
    for (size_t row = 0; row < span->height; row++) {
        const uint8_t *from = span->source + row * span->source_stride;
        uint8_t *to = span->to + (ptrdiff_t)row * span->row_step;
        for (size_t x = span->first_column, end = x + span->width;; to += step) {
            const unsigned byte = (unsigned)texfit_byte(from + x * bits / 8, flags);
            const unsigned value = byte >> (~x & (in_byte - 1)) * bits & mask;
            if (format <= TEXFIT_I8) {
                texfit_put(to, is_565, palette + 4 * value, TEXFIT_8888, flags);
            } else if (value != key) {
                const uint8_t grey = (uint8_t)(format == TEXFIT_MONO ? value * 255 : value);
                texfit_put(to, is_565, &grey, TEXFIT_GREY, 0);
            }
            if (++x == end) break;
        }
    }
}

TEXFIT_SPECIALISED void texfit_draw_format(const texfit_tilemap *tiles, const texfit_span *span, int is_565,
                                           unsigned format, unsigned flags, int in_pairs) {
    if (format >= TEXFIT_I1) {
        texfit_draw_narrow(tiles, span, is_565, format, flags);
    } else {
        texfit_draw_packed(span, is_565, format, flags, tiles->key, in_pairs);
    }
}

/* The usual formats and flags each get a loop of their own. The others share one, which is several times slower.
 * Define TEXFIT_SMALL to have only that one, as AVR does. */
TEXFIT_SPECIALISED void texfit_draw_span(const texfit_tilemap *tiles, const texfit_span *span, int is_565) {
#ifdef __AVR__
    const unsigned flags = tiles->flags;
#else
    const unsigned flags = tiles->flags & ~(unsigned)TEXFIT_PROGMEM;
#endif
#define TEXFIT_LOOP(format, flags)                                                                                     \
    case (format) << 4 | (flags):                                                                                      \
        texfit_draw_format(tiles, span, is_565, format, flags, (format) == TEXFIT_565 || (format) == TEXFIT_888);      \
        return
    switch ((unsigned)tiles->format << 4 | flags) {
#if !defined(__AVR__) && !defined(TEXFIT_SMALL)
        TEXFIT_LOOP(TEXFIT_565, 0);
        TEXFIT_LOOP(TEXFIT_565, TEXFIT_KEYED);
        TEXFIT_LOOP(TEXFIT_565, TEXFIT_LITTLE_ENDIAN);
        TEXFIT_LOOP(TEXFIT_565, TEXFIT_LITTLE_ENDIAN | TEXFIT_KEYED);
        TEXFIT_LOOP(TEXFIT_4444, 0);
        TEXFIT_LOOP(TEXFIT_6666, 0);
        TEXFIT_LOOP(TEXFIT_8565, 0);
        TEXFIT_LOOP(TEXFIT_888, 0);
        TEXFIT_LOOP(TEXFIT_888, TEXFIT_KEYED);
        TEXFIT_LOOP(TEXFIT_8888, 0);
        TEXFIT_LOOP(TEXFIT_I1, 0);
        TEXFIT_LOOP(TEXFIT_I2, 0);
        TEXFIT_LOOP(TEXFIT_I4, 0);
        TEXFIT_LOOP(TEXFIT_I8, 0);
#endif
    default:
        texfit_draw_format(tiles, span, is_565, tiles->format, flags, 0);
    }
#undef TEXFIT_LOOP
}

static inline void texfit_draw_span_565(const texfit_tilemap *tiles, const texfit_span *span) {
    texfit_draw_span(tiles, span, 1);
}

static inline void texfit_draw_span_888(const texfit_tilemap *tiles, const texfit_span *span) {
    texfit_draw_span(tiles, span, 0);
}

/* The part of something `length` long that starts at `start` and lies between 0 and `limit`, from its own start.
 * Returns whether there is any. */
static inline int texfit_visible(int32_t start, int32_t length, int32_t limit, int32_t *first, int32_t *end) {
    *first = start < 0 ? -start : 0;
    *end = limit - start < length ? limit - start : length;
    return *first < *end;
}

/* ---- What firmware calls. Positions must be within 2^30 of the frame. ---- */

/* RGB565 in the processor's byte order. */
static inline texfit_frame texfit_frame_565(uint16_t *pixels, int32_t width, int32_t height) {
    texfit_frame frame = {pixels, 0, 0, width, height, width, 2, texfit_draw_span_565};
    return frame;
}

/* Three bytes a pixel: red, green and blue. */
static inline texfit_frame texfit_frame_888(uint8_t *pixels, int32_t width, int32_t height) {
    texfit_frame frame = {pixels, 0, 0, width, height, width, 3, texfit_draw_span_888};
    return frame;
}

/* Draws one tile with its top left corner at `x`, `y` on the screen. An index past the last draws nothing. */
static inline void texfit_draw_tile(const texfit_frame *frame, const texfit_tilemap *tiles, uint32_t index, int32_t x,
                                    int32_t y, unsigned flip) {
    const int32_t width = tiles->tile_width, height = tiles->tile_height;
    int32_t left, right, top, bottom;
    x -= frame->left;
    y -= frame->top;
    if (index >= (uint32_t)tiles->columns * tiles->rows || !texfit_visible(x, width, frame->width, &left, &right) ||
        !texfit_visible(y, height, frame->height, &top, &bottom)) {
        return;
    }
    if (tiles->cell_bytes) {
        const uint8_t *at = tiles->map + index * tiles->cell_bytes;
        uint32_t cell = texfit_number(at, tiles->cell_bytes, tiles->flags | TEXFIT_LITTLE_ENDIAN);
        flip ^= (unsigned)(cell & 3);
        index = cell >> 2;
    }

    const int across = (flip & TEXFIT_FLIP_ACROSS) != 0, down = (flip & TEXFIT_FLIP_DOWN) != 0;
    const int32_t first_x = x + (across ? right - 1 : left), first_y = y + (down ? bottom - 1 : top);
    const uint32_t first_row = index * (uint32_t)height + (uint32_t)(down ? height - bottom : top);
    texfit_span span;
    span.source_stride = (size_t)(((uint32_t)width * texfit_bits(tiles->format) + 7) / 8);
    span.source = tiles->pixels + first_row * span.source_stride;
    span.first_column = (size_t)(across ? width - right : left);
    span.width = (size_t)(right - left);
    span.height = (size_t)(bottom - top);
    span.to = (uint8_t *)frame->pixels + (first_y * frame->stride + first_x) * frame->pixel_bytes;
    span.step = (across ? -1 : 1) * frame->pixel_bytes;
    span.row_step = (ptrdiff_t)((down ? -1 : 1) * frame->stride * frame->pixel_bytes);
    frame->draw(tiles, &span);
}

/* Draws a level, whose `cells` run in rows and are in RAM on AVR. With no cells, the tiles are drawn in their order. */
static inline void texfit_draw_map(const texfit_frame *frame, const texfit_tilemap *tiles, const uint16_t *cells,
                                   int32_t columns, int32_t rows, int32_t x, int32_t y) {
    const int32_t width = tiles->tile_width, height = tiles->tile_height;
    int32_t left, right, top, bottom;
    if (!texfit_visible(x - frame->left, columns * width, frame->width, &left, &right) ||
        !texfit_visible(y - frame->top, rows * height, frame->height, &top, &bottom)) {
        return;
    }
    for (int32_t row = top / height; row * height < bottom; row++) {
        for (int32_t column = left / width; column * width < right; column++) {
            const uint32_t cell = (uint32_t)(row * columns + column);
            const uint32_t index = cells ? cells[cell] & TEXFIT_NO_TILE : cell;
            texfit_draw_tile(frame, tiles, index, x + column * width, y + row * height, cells ? cells[cell] >> 14 : 0);
        }
    }
}

/* Draws the whole picture that `tiles` was cut from. */
static inline void texfit_draw_image(const texfit_frame *frame, const texfit_tilemap *tiles, int32_t x, int32_t y) {
    texfit_draw_map(frame, tiles, NULL, tiles->columns, tiles->rows, x, y);
}

#endif
