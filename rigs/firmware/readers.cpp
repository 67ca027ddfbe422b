// Uses Bitmap.h as firmware for tilemap_to_h.py does. For each pixel of each of `tilemaps`, which tilemaps.h lists, it
// prints R, G, B and A, once all four kinds of reader have agreed on them.
#include <stdio.h>
#include <stdlib.h>

#include "tilemaps.h"

using namespace mac;

#define CHECK(condition) ((condition) ? (void)0 : (printf("line %d failed\n", __LINE__), exit(1)))

static void print_pixel(PixelFormat format, const uint8_t *pixel, uint8_t place) {
    const uint8_t unchanged = format == PF_MONO ? place : 77;
    uint8_t r, g, b, a = place;
    const access8888 accessor = getAccessor8888(format);
    accessor(pixel, r, g, b, a);

    uint32_t argb = place;
    accessor(pixel, argb);
    CHECK(argb == (uint32_t(a) << 24 | convertRGBto888(r, g, b)));

    uint8_t red, green, blue, opacity = unchanged;
    getAccessorARGB(format)(pixel, opacity, red, green, blue);
    CHECK(red == r && green == g && blue == b && opacity == (pixelFormatHasAlpha(format) ? a : unchanged));

    uint16_t colour;
    getAccessor8565(format)(pixel, colour, opacity = unchanged);
    CHECK(colour == convertRGBto565(r, g, b) && opacity == (pixelFormatHasAlpha(format) ? a : unchanged));
    getAccessor5565(format)(pixel, colour, opacity = unchanged);
    CHECK(colour == convertRGBto565(r, g, b) && opacity == (pixelFormatHasAlpha(format) ? alpha5bit(a) : unchanged));
    printf("%02x%02x%02x%02x", r, g, b, a);
}

static void check_the_rest() {
    uint8_t r, g, b, a, yellow[] = {0xFF, 0xE0};
    get565as8888(yellow, r, g, b, a);
    CHECK(convertRGBto888(r, g, b) == RGB888_Yellow && a == 255);
    CHECK(!getAccessor8888(PF_INDEXED) && getAccessor8888(PF_565) != 0 && getAccessor5565(PF_UNKNOWN) == nullptr);
    CHECK(RGB565_Transparent == 0xF81F && RGB888_Transparent == 0xFF00FF && RGB565_Salmon == 0xFC0E);
    CHECK(convertHSVto888(120, 1, 1) == RGB888_Lime && convertHSVto565(360, 1, 1) == RGB565_Red);
    CHECK(convertHSVto888(30, 1, 1) == 0xFF7F00 && convertHSVto888(300, 0.5f, 1) == 0xFF7FFF);
    CHECK(convert565to888(0x11AA) == 0x103452 && convert1to565(1) == RGB565_White && convert8to565(0x80) == 0x8410);
    CHECK(convert8888to5565(0x9A123456, a) == 0x11AA && a == 0x13 && alpha8bit(2.0f) == 255 && alpha5bit(0.5f) == 15);

    CHECK(alphaBlend8888(0x123456, 0xABCDEF, 255) == 0x123456 && alphaBlend8888(0x123456, 0xABCDEF, 0) == 0xABCDEF);
    CHECK(alphaBlend8565(0x1234, 0xABCD, 255) == 0x1234 && alphaBlend5565(0x1234, 0xABCD, 0) == 0xABCD);
    CHECK(alphaBlendPrepared5565(colorPrepare565(RGB888_White), RGB565_Black, 16) == 0x7BEF);
    uint32_t red_blue, green;
    colorPrepare888(200, 100, 0, red_blue, green);
    CHECK(alphaBlendPrepared8888(red_blue, green, 0x0000C8, 64) == convertRGBto888(50, 25, 150));
    alphaBlendARGB(1, 2, 3, 4, 5, 6, 255, r, g, b);
    CHECK(convertRGBto888(r, g, b) == 0x040506);
}

int main() {
    check_the_rest();
    for (const Tilemap *tilemap : tilemaps) {
        for (uint32_t tile = 0; tile < tilemap->tileCount; tile++) {
            const uint8_t *row = tilemap->data + tilemap->tileStride * tile;
            for (uint32_t y = 0; y < tilemap->tileHeight; y++, row += tilemap->tileStride / tilemap->tileHeight) {
                for (uint32_t x = 0; x < tilemap->tileWidth; x++) {
                    const uint8_t width = pixelFormatByteWidth(tilemap->pixelFormat);
                    print_pixel(tilemap->pixelFormat, row + (width ? x * width : x / 8), uint8_t(x % 8));
                }
            }
        }
        printf("\n");
    }
}
