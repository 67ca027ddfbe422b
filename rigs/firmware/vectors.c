/* The start of a Cortex-M under QEMU's mps2-an385: its stack, and where it begins. */
extern void _start(void);

__attribute__((section(".vectors"), used)) static const struct {
    unsigned long stack;
    void (*reset)(void);
} vectors = {0x20400000, _start};
