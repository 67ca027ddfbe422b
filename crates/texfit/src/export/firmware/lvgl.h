/* SUMMARY */
#ifndef GUARD
#define GUARD 1

#if defined(__has_include) && !defined(LV_LVGL_H_INCLUDE_SIMPLE)
#if __has_include("lvgl.h")
#define LV_LVGL_H_INCLUDE_SIMPLE
#endif
#endif
#ifdef LV_LVGL_H_INCLUDE_SIMPLE
#include "lvgl.h"
#else
#include "lvgl/lvgl.h"
#endif

#ifdef __cplusplus
extern "C" const lv_image_dsc_t NAME;
#else
extern const lv_image_dsc_t NAME;
#endif

#endif
