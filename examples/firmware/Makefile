# From stripes.mlir to a run on an emulated Cortex-M7. It needs Debian's qemu-system-arm,
# gcc-arm-none-eabi and libnewlib-arm-none-eabi.
PYDPS ?= $(firstword $(wildcard ../../.venv/bin/pydps) pydps)
BUILD ?= build

.PHONY: run clean

run: $(BUILD)/firmware.elf
	qemu-system-arm -machine mps2-an500 -display none -semihosting -kernel $<

$(BUILD)/stripes.o: stripes.mlir
	$(PYDPS) compile $< --target cortex-m7 --memory-budget 2KiB -o $(BUILD)

# The header says which flags go with the object.
$(BUILD)/firmware.elf: main.c startup.c $(BUILD)/stripes.o board.ld
	arm-none-eabi-gcc $$(sed -n 's/.*Compiler flags: //p' $(BUILD)/stripes.h) -O2 -Wall -I$(BUILD) \
	  -nostartfiles --specs=rdimon.specs -T board.ld -Wl,--gc-sections $(filter-out %.ld,$^) -lm -o $@

clean:
	rm -rf $(BUILD)
