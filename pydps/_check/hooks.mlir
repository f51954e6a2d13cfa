// What a watched program calls. The classes with `hooks` define the functions without a body.

// Before an allocation: its kind and its alignment.
func.func private @__pydps_expect(index, index)
// After it, so that no pass erases an allocation that is unused.
func.func private @__pydps_use(index)
// An address, and the alignment that the program says it has.
func.func private @__pydps_claim(index, index)

// A function with an alloca notes how many there are, and gives up its own when it returns.
func.func private @__pydps_enter() -> index
func.func private @__pydps_leave(index)

// Before a copy: the size and both strides of each axis, then its number and both addresses.
func.func private @__pydps_axis(index, index, index)
func.func private @__pydps_copy(index, index, index)

// For `memref.distinct_objects`: the size and stride of each axis of an operand, then its address
// and the bytes of an element, and after all operands the op's number.
func.func private @__pydps_extent(index, index)
func.func private @__pydps_object(index, index)
func.func private @__pydps_distinct(index)

// A DMA's number; the addresses of its source, target and tag; and its count, stride and elements
// per stride. A wait gives the address of the tag.
func.func private @__pydps_dma_start(index, index, index, index, index, index, index)
func.func private @__pydps_dma_wait(index)

// A loop notes how many tensor buffers exist. Each round then names those that it carries, and
// has the others of the earlier rounds freed.
func.func private @__pydps_count_temporaries() -> index
func.func private @__pydps_keep(index)
func.func private @__pydps_sweep(index)

// Takes an event, and answers with the finest detail that it wants to hear of next.
func.func private @__pydps_observe(index, index, index) -> index
memref.global "private" @__pydps_wanted_detail : memref<index> = dense<0>

// A call into Python takes microseconds, so this drops the events that nobody wants.
func.func private @__pydps_event(%detail: index, %kind: index, %subject: index, %size: index) {
  %cell = memref.get_global @__pydps_wanted_detail : memref<index>
  %wanted = memref.load %cell[] : memref<index>
  %is_wanted = arith.cmpi ule, %detail, %wanted : index
  scf.if %is_wanted {
    %next = func.call @__pydps_observe(%kind, %subject, %size) : (index, index, index) -> index
    memref.store %next, %cell[] : memref<index>
  }
  return
}
