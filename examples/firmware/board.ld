/* The memory that QEMU's MPS2 and MPS3 boards have in common. */
MEMORY {
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 512K
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 512K
}

ENTRY(reset)

SECTIONS {
  .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > FLASH
  .ARM.exidx : { *(.ARM.exidx*) } > FLASH
  .data : { data_start = .; *(.data*) data_end = .; } > RAM AT > FLASH
  .bss : { bss_start = .; *(.bss* COMMON) bss_end = .; } > RAM
  data_image = LOADADDR(.data);
  end = ALIGN(8); /* The heap, which only printf uses. */
  stack_top = ORIGIN(RAM) + LENGTH(RAM);
}
