/* Draws each image of images.h with LVGL, over grey, and writes the screens to standard output as B, G, R, A. */
#include <stdio.h>

#include "images.h"
#include "lvgl.h"

enum { SIDE = 64 };

static void flush(lv_display_t *display, const lv_area_t *area, uint8_t *pixels) {
    (void)area;
    fwrite(pixels, 4, SIDE * SIDE, stdout);
    lv_display_flush_ready(display);
}

int main(void) {
    static uint32_t pixels[SIDE * SIDE];
    lv_init();
    lv_display_t *display = lv_display_create(SIDE, SIDE);
    lv_display_set_color_format(display, LV_COLOR_FORMAT_ARGB8888);
    lv_display_set_buffers(display, pixels, NULL, sizeof pixels, LV_DISPLAY_RENDER_MODE_FULL);
    lv_display_set_flush_cb(display, flush);
    lv_obj_set_style_bg_color(lv_screen_active(), lv_color_hex(0x808080), 0);
    lv_obj_t *image = lv_image_create(lv_screen_active());
    for (size_t number = 0; number < sizeof images / sizeof *images; number++) {
        lv_image_set_src(image, images[number].source);
        lv_image_set_rotation(image, images[number].tenths_of_a_degree);
        lv_refr_now(display);
    }
    return 0;
}
