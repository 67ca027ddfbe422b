/* SUMMARY */
#include "NAME.h"

#ifndef LV_ATTRIBUTE_MEM_ALIGN
#define LV_ATTRIBUTE_MEM_ALIGN
#endif

#if defined(__IMXRT1062__) /* Teensy 4 copies other constants to RAM. */
__attribute__((section(".progmem")))
#endif
#if defined(__GNUC__)
__attribute__((aligned(4)))
#endif
static const LV_ATTRIBUTE_MEM_ALIGN LV_ATTRIBUTE_LARGE_CONST uint8_t NAME_data[] = {
BYTES};

const lv_image_dsc_t NAME = {
    .header = {
        .magic = LV_IMAGE_HEADER_MAGIC,
        .cf = LVGL_FORMAT,
        .w = PIXELS_ACROSS,
        .h = PIXELS_DOWN,
        .stride = ROW_BYTES,
    },
    .data_size = sizeof(NAME_data),
    .data = NAME_data,
};
