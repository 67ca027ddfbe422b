/* SUMMARY */
#ifndef GUARD
#define GUARD 1

#ifdef CPP
#include "Bitmap.h"
#if defined(__has_include)
#if __has_include("texfit_draw.h")
#include "texfit_draw.h"
#endif
#endif
#else
#include "texfit_draw.h"
#endif

#if defined(__IMXRT1062__) && !defined(PROGMEM) /* Teensy 4 copies other constants to RAM. */
#define PROGMEM __attribute__((section(".progmem")))
#endif
#ifdef AVR_FLASH
#if defined(__AVR__)
#include <avr/pgmspace.h>
#endif
#endif
#if USES_PROGMEM
#define TEXFIT_FLASH PROGMEM
#else
#define TEXFIT_FLASH
#endif

#if defined(__GNUC__)
__attribute__((aligned(4)))
#endif
static const uint8_t NAME_data[] TEXFIT_FLASH = {
BYTES};
#undef TEXFIT_FLASH

#ifdef CPP
const mac::Tilemap NAME = {
    /* pixelFormat */ MAC_FORMAT,
    /* transparentColor */ MAC_KEY,
    /* dataSize */ PIXELS_LENGTH,
    /* data */ NAME_data,
    /* tileWidth */ PIXELS_ACROSS,
    /* tileHeight */ PIXELS_DOWN,
    /* tileCount */ STORED_TILES,
    /* tileStride */ TILE_BYTES,
};

#if defined(TEXFIT_DRAW_H)
static const texfit_tilemap NAME_tiles = {
    NAME_data, PALETTE_START, MAP_START, KEY_VALUE,
    PIXELS_ACROSS, PIXELS_DOWN, COLUMN_COUNT, ROW_COUNT,
    C_FORMAT, C_FLAGS, CELL_BYTES,
};
#endif
#else
static const texfit_tilemap NAME_tiles = {
    NAME_data, PALETTE_START, MAP_START, KEY_VALUE,
    PIXELS_ACROSS, PIXELS_DOWN, COLUMN_COUNT, ROW_COUNT,
    C_FORMAT, C_FLAGS, CELL_BYTES,
};
#endif

#endif
