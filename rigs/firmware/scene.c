/* Draws the scene in scene.h four times, and prints each screen as a line of hexadecimal bytes: to 565 and to 888,
 * first into a frame and then a line at a time. scene.h has WIDTH, HEIGHT, `level` and `steps`. */
#include <stdio.h>
#include <string.h>

#include "texfit_draw.h"

typedef struct {
    const texfit_tilemap *tiles;
    enum { TILE, IMAGE, LEVEL } what;
    uint32_t index;
    int32_t x, y;
    unsigned flip;
} step;

#include "scene.h"

static void draw_scene(const texfit_frame *frame) {
    for (const step *next = steps; next < steps + sizeof steps / sizeof *steps; next++) {
        if (next->what == TILE) texfit_draw_tile(frame, next->tiles, next->index, next->x, next->y, next->flip);
        if (next->what == IMAGE) texfit_draw_image(frame, next->tiles, next->x, next->y);
        if (next->what == LEVEL) texfit_draw_map(frame, next->tiles, level, 3, 2, next->x, next->y);
    }
}

static void print_screen(texfit_frame frame) {
    const size_t bytes = (size_t)(frame.width * frame.height) * frame.pixel_bytes;
    for (frame.top = 0; frame.top < HEIGHT; frame.top += frame.height) {
        memset(frame.pixels, 0x5A, bytes);
        draw_scene(&frame);
        for (size_t byte = 0; byte < bytes; byte++) printf("%02x", ((const uint8_t *)frame.pixels)[byte]);
    }
    printf("\n");
}

int main(void) {
    static uint16_t pixels_565[WIDTH * HEIGHT];
    static uint8_t pixels_888[WIDTH * HEIGHT * 3];
    print_screen(texfit_frame_565(pixels_565, WIDTH, HEIGHT));
    print_screen(texfit_frame_565(pixels_565, WIDTH, 1));
    print_screen(texfit_frame_888(pixels_888, WIDTH, HEIGHT));
    print_screen(texfit_frame_888(pixels_888, WIDTH, 1));
    return 0;
}
