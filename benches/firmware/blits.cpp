// Draws sprite.h with texfit_draw.h, and with a loop over the accessors of the original Bitmap.cpp, and prints the
// instructions that each takes for a pixel. It runs under QEMU with `-icount shift=0`, where SysTick counts every 40.
#include <stdio.h>

#include "sprite.h"

using namespace mac;

enum { SIDE = 512, INSTRUCTIONS_PER_TICK = 40 };

// Not static, so that the compiler cannot leave out what is drawn.
uint16_t screen_565[SIDE * SIDE];
uint8_t screen_888[SIDE * SIDE * 3];

__attribute__((noipa)) static void accessors_565(const Tilemap &tiles) {
    const access8565 read = getAccessor8565(tiles.pixelFormat);
    const uint8_t step = pixelFormatByteWidth(tiles.pixelFormat);
    const bool has_alpha = pixelFormatHasAlpha(tiles.pixelFormat);
    const uint32_t width = tiles.tileWidth;
    const uint16_t key = step == 2 ? tiles.transparentColor : convert888to565(tiles.transparentColor);
    uint8_t *from = const_cast<uint8_t *>(tiles.data), a = 255;
    uint16_t colour;
    for (uint32_t y = 0; y < tiles.tileHeight; y++) {
        for (uint16_t *to = screen_565 + y * SIDE, *end = to + width; to < end; to++, from += step) {
            read(from, colour, a);
            if (has_alpha) {
                *to = alphaBlend8565(colour, *to, a);
            } else if (colour != key) {
                *to = colour;
            }
        }
    }
}

__attribute__((noipa)) static void accessors_888(const Tilemap &tiles) {
    const accessARGB read = getAccessorARGB(tiles.pixelFormat);
    const uint8_t step = pixelFormatByteWidth(tiles.pixelFormat);
    const bool has_alpha = pixelFormatHasAlpha(tiles.pixelFormat);
    const uint32_t width = tiles.tileWidth;
    uint8_t *from = const_cast<uint8_t *>(tiles.data), a = 255, r, g, b;
    for (uint32_t y = 0; y < tiles.tileHeight; y++) {
        for (uint8_t *to = screen_888 + y * SIDE * 3, *end = to + width * 3; to < end; to += 3, from += step) {
            read(from, a, r, g, b);
            if (has_alpha) {
                alphaBlendARGB(to[0], to[1], to[2], r, g, b, a, to[0], to[1], to[2]);
            } else if (g != 0 || r != 255 || b != 255) {
                to[0] = r, to[1] = g, to[2] = b;
            }
        }
    }
}

__attribute__((noipa)) static void blit(const texfit_frame &frame, const texfit_tilemap &tiles) {
    texfit_draw_image(&frame, &tiles, 0, 0);
}

template <typename Work> static double instructions(Work work) {
    volatile uint32_t *const systick = reinterpret_cast<uint32_t *>(0xE000E010);
    systick[1] = 0xFFFFFF;
    systick[0] = 5;
    const uint32_t start = systick[2];
    work();
    const uint32_t ticks = (start - systick[2]) & 0xFFFFFF;
    return double(ticks) * INSTRUCTIONS_PER_TICK / (sprite.tileWidth * sprite.tileHeight);
}

int main() {
    const double ours_565 = instructions([] { blit(texfit_frame_565(screen_565, SIDE, SIDE), sprite_tiles); });
    const double ours_888 = instructions([] { blit(texfit_frame_888(screen_888, SIDE, SIDE), sprite_tiles); });
    if (sprite.pixelFormat == PF_INDEXED) {
        printf("to 565: %.1f; to 888: %.1f\n", ours_565, ours_888);
        return 0;
    }
    const double theirs_565 = instructions([] { accessors_565(sprite); });
    const double theirs_888 = instructions([] { accessors_888(sprite); });
    printf("to 565: %.1f beside %.1f; to 888: %.1f beside %.1f\n", ours_565, theirs_565, ours_888, theirs_888);
}
